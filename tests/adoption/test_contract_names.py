"""A contract is `yanxi.json` where `module.json` would shadow an import or is another tool's."""

import json
import subprocess

import pytest

from tests.support.adoption import adopt
from tests.support.processes import require_program
from tests.support.projects import contract

FOREIGN = '{"id": "dice-roller", "title": "Dice", "version": "2"}\n'
NODE_PROGRAM = """
    --- package.json
    {"name": "app"}
    --- src/main.js
    console.log(require("./module").greet());
    --- src/module/index.js
    exports.greet = () => "hello";
"""


def run_node(project):
    command = [require_program("node"), "src/main.js"]
    return subprocess.run(command, cwd=project.root, capture_output=True, text=True)


def contract_names(project, folder):
    return [name for name in ("module.json", "yanxi.json") if (project.root / folder / name).exists()]


def test_a_node_program_still_runs_after_init(project):
    project.write(NODE_PROGRAM)
    assert run_node(project).stdout == "hello\n"
    done = project.run("init", "--no-daemon")
    assert run_node(project).stdout == "hello\n"
    assert "src/yanxi.json" in done.stdout and "would shadow" in done.stdout
    assert {finding.code for finding in project.diagnostics()} == {"vague-description"}
    assert "Nothing to write" in project.run("init", "--no-daemon").stdout


def test_a_node_program_still_runs_after_adoption_in_place(project):
    project.write(NODE_PROGRAM).put(".yanxi/project.json", "{}")
    assert "main.js, module/index.js" in project.call("module_adopt", dir="src")
    project.call("module_adopt_commit", module_name="app", source_dir="src")
    assert run_node(project).stdout == "hello\n"
    assert contract_names(project, "src") == ["yanxi.json"]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("module.ts", "yanxi.json"),
        ("Module.tsx", "yanxi.json"),
        ("module.cjs", "yanxi.json"),
        ("module.vue", "yanxi.json"),
        ("module.ios.js", "yanxi.json"),
        ("module/index.ts", "yanxi.json"),
        ("module.js", "module.json"),
        ("app.module.ts", "module.json"),
        ("module.test.ts", "module.json"),
        ("module/helpers.ts", "module.json"),
    ],
)
def test_the_name_depends_on_what_an_import_of_module_could_mean(project, path, name):
    project.put("src/index.ts", "export const one = 1;\n")
    project.put(f"src/{path}", "\n")
    adopt(project, "src")
    assert contract_names(project, "src") == [name]


@pytest.mark.parametrize(("language", "name"), [("typescript", "yanxi.json"), ("python", "module.json")])
def test_creating_a_module_named_module(project, language, name):
    project.put(".yanxi/project.json", "{}")
    assert name in project.call("module_create", name="module", language=language)
    assert contract_names(project, "source/modules/module") == [name]


def test_another_tools_file_is_left_alone(project):
    project.write("""
        --- .yanxi/project.json
        {"modules": ["packs/*"]}
        --- packs/dice/index.js
        exports.roll = () => 4;  <<< contract-missing
    """)
    project.put("packs/dice/module.json", FOREIGN)
    project.put("packs/pictures/module.json", FOREIGN)
    [finding] = project.check()
    assert "no yanxi.json" in finding.message and "another tool's" in finding.message
    adopt(project)
    assert project.read("packs/dice/module.json") == FOREIGN
    assert json.loads(project.read("packs/dice/yanxi.json"))["name"] == "dice"
    assert [finding.code for finding in project.diagnostics()] == ["vague-description"]


def test_an_existing_contract_that_shadows_an_import_is_reported_until_it_is_renamed(project):
    project.write(NODE_PROGRAM)
    [finding] = project.check("""
        --- .yanxi/project.json
        {"modules": ["src"]}
        --- src/module.json
        @contract name="app" language="javascript"
        --- src/main.js
        console.log(require("./module").greet());  <<< import-shadowed
        require("./module/index.js");
        require("module");
    """)
    assert "rename the contract to yanxi.json" in finding.message
    assert "greet is not a function" in run_node(project).stderr
    (project.root / "src/module.json").rename(project.root / "src/yanxi.json")
    assert project.diagnostics() == ()
    assert run_node(project).stdout == "hello\n"


def test_only_imports_that_run_are_shadowed(project):
    project.check("""
        --- source/modules/app/module.json
        @contract language="typescript"
        --- source/modules/app/module.ts
        export class Root {}
        --- source/modules/app/index.ts
        import { Root } from "./module";  <<< import-shadowed
        import type { Root as Type } from "./module";
        import { Root as Compiled } from "./module.js";
    """)


def test_of_two_contracts_yanxi_json_is_read_and_the_other_is_an_error(project):
    project.put("source/modules/a/a.py", "def run(): ...\n")
    project.put("source/modules/a/yanxi.json", contract("chosen"))
    project.put("source/modules/a/module.json", contract("stale"))
    [finding] = project.diagnostics()
    assert (finding.path, finding.code) == ("source/modules/a/module.json", "contract-invalid")
    assert finding.module == "chosen"


def test_a_renamed_contract_keeps_its_baseline_and_is_synced(project):
    project.write("""
        --- source/modules/a/module.json
        @contract interface={"entries": {"run": {}, "stop": {}}}
        --- source/modules/a/a.py
        def run(): ...
        def stop(): ...
    """)
    project.git("init")
    project.git("add", ".")
    project.git("commit", "-m", "First")
    project.git("mv", "source/modules/a/module.json", "source/modules/a/yanxi.json")
    assert project.diagnostics() == ()

    project.put("source/modules/a/a.py", "def run(): ...\n")
    assert "version 1.0.0 -> 2.0.0" in project.call("module_sync", module="a")
    assert contract_names(project, "source/modules/a") == ["yanxi.json"]

    project.git("commit", "-am", "Second")
    project.git("rm", "-r", "source/modules/a")
    assert [(d.path, d.code) for d in project.diagnostics()] == [
        ("source/modules/a/yanxi.json", "breaking-change")
    ]
