import json
import shlex

import pytest

from tests.support.projects import Project
from tests.support.shop import commit_all, edit, require_count, write_shop


@pytest.fixture
def shop(project):
    write_shop(project).git("switch", "-c", "feature")
    return project


def checked(project, *arguments, **options):
    done = project.run("check", "--format", "json", *arguments, **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["diagnostics"]


def codes_of(found):
    return sorted(each["code"] for each in found)


def test_the_merge_base_is_used_and_nobody_else_sees_it(shop):
    require_count(shop)
    commit_all(shop)
    shop.git("switch", "main")
    edit(shop, "version", "0.1.0")
    edit(shop, "interface.entries._Store", {})
    commit_all(shop)
    shop.git("switch", "feature")
    done = shop.run("check", "--base", "main")
    assert done.returncode == 1
    assert f"baseline: the merge base with main ({shop.git('rev-parse', 'HEAD~')[:7]})" in done.stdout
    assert codes_of(checked(shop, "--base", "main")) == ["breaking-change", "downstream-break"]
    assert checked(shop) == []
    assert shop.git("status", "--porcelain") == ""


def test_new_accepts_old_debt_that_moved_and_refuses_more(shop, private_home):
    shop.put(".gitignore", ".yanxi/\n")
    shop.put(".yanxi/project.json", '{"rules": {"symbol-missing": "warning"}}')
    shop.put("source/modules/orders/old.py", "from source.modules.stock.stock import gone\n" + "x = 1\n" * 9)
    commit_all(shop)
    shop.git("branch", "-f", "main")
    shop.git("mv", "source/modules/orders/old.py", "source/modules/orders/older.py")
    shop.replace("source/modules/orders/older.py", "from", "\n\nfrom")
    assert checked(shop, "--base", "main", "--new") == []
    shop.put("source/modules/orders/fresh.py", "from source.modules.stock.stock import gone\n")
    assert [each["path"] for each in checked(shop, "--base", "main", "--new")] == [
        "source/modules/orders/fresh.py"
    ]


def test_each_new_edge_within_a_cycle_is_new(project):
    def depend(**uses):
        for name, others in uses.items():
            imports = "".join(f"import source.modules.{other}.{other}\n" for other in others)
            project.write(
                f"--- source/modules/{name}/module.json\n@contract dependencies={json.dumps(list(others))}"
            )
            project.put(f"source/modules/{name}/{name}.py", imports + "x = 1\n")

    depend(a="b", b="ac", c="d", d="a")
    project.git("init")
    commit_all(project)
    depend(b="c")
    assert checked(project, "--base", "main", "--new") == []
    depend(b="acd")
    (found,) = checked(project, "--base", "main", "--new")
    assert (found["code"], found["data"]["new_edges"]) == ("dependency-cycle", [["b", "d"]])


def test_ci_uses_the_pull_request_or_says_that_nothing_was_compared(shop):
    require_count(shop)
    commit_all(shop)
    done = shop.run("check", env={"CI": "true", "GITHUB_BASE_REF": ""})
    assert (done.returncode, "nothing was compared" in done.stdout) == (0, True)
    assert "breaking-change" in codes_of(checked(shop, env={"CI": "true", "GITHUB_BASE_REF": "main"}))


def test_azure_is_known_for_ci_though_it_does_not_say_so(shop):
    assert "nothing was compared" in shop.run("check", "--no-daemon", env={"TF_BUILD": "True"}).stdout


def test_a_shallow_clone_is_given_a_fetch_command_that_works(shop, tmp_path):
    require_count(shop)
    commit_all(shop)
    shop.git("clone", "--depth", "1", shop.root.as_uri(), "../clone")
    clone, in_ci = Project(tmp_path / "clone"), {"CI": "true", "GITHUB_BASE_REF": "main"}
    done = clone.run("check", env=in_ci)
    assert done.returncode == 2
    command = shlex.split(next(part for part in done.stderr.split("`") if part.startswith("git fetch")))
    clone.git(*command[1:])
    assert "breaking-change" in codes_of(checked(clone, env=in_ci))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--new"], "needs `--base"),
        (["--base=--output=x"], "no commit"),
        (["--base", "apart"], "no merge base"),
    ],
)
def test_refusals(shop, arguments, said):
    tree = shop.git("rev-parse", "HEAD^{tree}").strip()
    shop.git("branch", "apart", shop.git("commit-tree", "-m", "Apart", tree).strip())
    done = shop.run("check", *arguments)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
    assert shop.git("status", "--porcelain") == ""
