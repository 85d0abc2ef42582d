import ast
import json
import os
import random
import subprocess

import pytest

from tests.support.processes import require_program
from tests.support.projects import contract
from tests.support.routers import EXTENSIONS, Router
from yanxi.handlers.support import SUPPORT_BY_LANGUAGE, require_skeleton
from yanxi.languages.built_in import BUILT_IN
from yanxi.model.errors import UserError

LANGUAGES = [language for language in EXTENSIONS if language != "perl"]
WITH_HANDLERS = [language for language in BUILT_IN if language.name in SUPPORT_BY_LANGUAGE]
AWKWARD = 'Ends """ and */ and \\, with `${x}`,\nraise SystemExit\u2028\ufeff\0 and 支付 "'


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_skeleton_has_no_findings_and_runs_whatever_its_description(project, language):
    answer = project.call("module_bootstrap", name="billing", language=language, description=AWKWARD)
    assert "no findings" in answer
    assert not project.diagnostics()
    assert {"INDEX.md", "AIexplain/modules/billing/billing.md"} <= project.snapshot().keys()
    assert Router(project.root, language).run("billing") == (0, {"ok": True})


def test_any_description_stays_a_docstring(project):
    chance = random.Random(5)
    for number in range(25):
        description = "".join(chance.choices('"""\'\\\\nx{}#é', k=chance.randint(1, 12)))
        project.call("module_create", name=f"m{number}", description=description)
        tree = ast.parse(project.read(f"source/modules/m{number}/m{number}.py"))
        assert ast.get_docstring(tree) == description and len(tree.body) == 2


def test_generated_go_is_formatted_and_passes_vet(project):
    project.call("module_bootstrap", name="http", language="go", description="Shares a standard name.")
    for command in ([require_program("gofmt"), "-l", "."], [require_program("go"), "vet", "./..."]):
        done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
        assert (done.returncode, done.stdout + done.stderr) == (0, "")


@pytest.mark.parametrize("language", WITH_HANDLERS, ids=lambda language: language.name)
@pytest.mark.parametrize("is_handler", [True, False])
def test_a_stub_defines_the_entry(language, is_handler):
    source = "package a\n" * (language.name == "go") + require_skeleton(language).stub(
        "deep.log_in", is_handler
    )
    facts = language.extract(source, language.extensions[0])
    assert not facts.problem and facts.definitions[0].name in language.spellings("log_in")


@pytest.mark.parametrize(
    ("name", "language", "cause"),
    [
        ("billing", "go", "already exists"),
        ("Billing", "python", "already exists"),
        ("notes", "python", "module_adopt"),
        ("../out", "python", "plain name"),
        ("a/b", "python", "plain name"),
        ("a\\b", "python", "plain name"),
        ("", "python", "plain name"),
        ("class", "python", "reserved"),
        ("func", "go", "reserved"),
        ("export", "typescript", "reserved"),
        ("my-module", "python", "letters"),
        ("x²", "python", "letters"),
        ("9lives", "javascript", "letters"),
        ("test_billing", "python", "test file"),
        ("files_windows", "go", "only for windows"),
        ("NUL", "python", "Windows"),
        ("build", "python", "gitignore"),
    ],
)
def test_a_bad_name_is_refused_and_nothing_changes(project, name, language, cause):
    project.put(".gitignore", "build/\n")
    project.put("source/modules/notes/notes.txt", "mine")
    project.call("module_create", name="billing")
    before = project.snapshot()
    with pytest.raises(UserError, match=cause):
        project.call("module_create", name=name, language=language)
    assert project.snapshot() == before
    assert sorted(os.listdir(project.root / "source/modules")) == ["billing", "notes"]


@pytest.mark.parametrize("linked", ["source/modules", "source/modules/billing", "source/main", "AIexplain"])
def test_no_link_leads_a_write_outside(project, tmp_path, linked):
    outside = tmp_path / "outside"
    outside.mkdir()
    project.put(".yanxi/project.json", "{}")
    (project.root / linked).parent.mkdir(parents=True, exist_ok=True)
    (project.root / linked).symlink_to(outside)
    with pytest.raises(UserError, match="outside the project"):
        project.call("module_bootstrap", name="billing")
    assert not os.listdir(outside) and project.snapshot().keys() == {".yanxi/project.json"}


def test_a_module_goes_where_the_project_keeps_them_in_their_language(project):
    project.put(".yanxi/project.json", '{"modules": ["packages/*"]}')
    project.put("packages/cart/module.json", contract("cart", language="javascript"))
    project.put("packages/cart/index.js", "exports.add = () => 1;\n")
    project.call("module_bootstrap", name="gift-cards", description="Sells vouchers.")
    assert "module.exports" in project.read("packages/gift-cards/gift-cards.js")
    assert "package.json" not in project.snapshot() and not project.diagnostics()
    assert Router(project.root, "javascript").run("gift-cards") == (0, {"ok": True})


def test_a_folder_that_no_glob_matches_is_added_to_the_settings(project):
    project.put(".yanxi/project.json", '\ufeff{\r\n\t"modules": ["app"],\r\n\t"mine": 1\r\n}\r\n')
    project.call("module_create", name="billing")
    text = project.read(".yanxi/project.json")
    assert text == '\ufeff{\r\n\t"modules": ["app", "source/modules/billing"],\r\n\t"mine": 1\r\n}\r\n'


def test_bootstrap_takes_everything_back_when_another_module_blocks_the_wiring(project):
    project.put("source/modules/cart/module.json", contract("cart", interface={"entries": {"gone": {}}}))
    project.put("source/modules/cart/cart.py", "")
    before = project.snapshot()
    answer = project.call("module_bootstrap", name="billing", language="go")
    assert answer.startswith("Nothing was created: 1 error in `cart`") and "entry-missing" in answer
    assert project.snapshot() == before and os.listdir(project.root / "source/modules") == ["cart"]


def test_the_subcommands(project):
    made = project.run("create", "billing", "--language", "py", "--format", "json", "--no-daemon")
    assert json.loads(made.stdout)["folder"] == "source/modules/billing"
    assert project.run("wire", "--no-daemon").returncode == 0
    assert project.run("create", "billing", "--no-daemon").returncode == 2
    project.put("source/modules/billing/billing.py", "")
    assert project.run("wire", "--no-daemon").returncode == 1
