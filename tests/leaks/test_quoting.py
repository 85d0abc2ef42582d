"""What searches, cards, lessons and packets may quote."""

import pytest

from tests.support.handlers import add_module
from tests.support.processes import wait_for
from tests.support.projects import Project
from yanxi.knowledge.memory import read_notes
from yanxi.model.errors import UserError

SETTINGS = ".yanxi/project.json"
PACKET = ".yanxi/review/packet.md"
FILES = """
    --- .yanxi/project.json
    {"modules": ["app"], "exclude": ["a_private.py"]}
    --- app/module.json
    @contract
    --- app/main_part.py
    def run(): ...
    --- app/a_private.py
    "Uses swordfish."
    from app.main_part import absent  # swordfish
    def login(password="swordfish"): ...
"""
KEY_LINES = [f"hush{number}" + "Ab3/" * 14 for number in range(12)] + ["hush=="]
KEY = "\n".join(["-----BEGIN RSA PRIVATE KEY-----", *KEY_LINES, "-----END RSA PRIVATE KEY-----\n"])


@pytest.fixture
def committed(project):
    project.write(FILES).put("deploy/server.txt", KEY)
    project.put("app/settings.py", 'TOKEN = "hush"\n')
    project.git("init")
    project.git("add", "-A")
    project.git("commit", "-m", "Start")
    return project


def packet(project):
    project.call("review_packet")
    return project.read(PACKET)


@pytest.mark.parametrize(
    ("source", "lesson"),
    [
        ("def add(request): raise OSError(URL)", "test-failed: `add`, case 1"),
        ("def add(request): return {'sum': URL}", "test-failed: `add`, case 1"),
        ("def add(request): print(URL, flush=True); os._exit(1)", "test-failed: `add`, case 1"),
        ("def add(request): ...\nraise OSError(URL)", "test-failed: the module could not be built or loaded"),
    ],
)
def test_a_lesson_names_the_rule_entry_and_case_and_nothing_from_the_run(
    project, monkeypatch, source, lesson
):
    monkeypatch.setenv("DATABASE_URL", "postgres://app:swordfish@db")
    source = f"import os\nURL = os.environ['DATABASE_URL']\n{source}\n"
    cases = [{"entry": "add", "input": {}, "expected": {"sum": 1}}]
    add_module(project, source, {"add": {"input_schema": {"type": "object"}}}, cases)
    project.call("memory_init")
    assert "swordfish" in project.call("module_validate", module="calc")
    notes = read_notes(project.read("project-memory/lessons-learned.md"))
    assert [note.text for note in notes] == [f"`calc` failed {lesson}"]
    assert "swordfish" not in project.call("module_read", module="calc")


def test_untracked_files_other_than_source_contracts_and_docs_are_only_named(committed):
    named = [".envrc", ".aws/credentials", "secrets.yaml", "main.tfstate", "dump.sql", "notes.txt", "db.ini"]
    for path in named:
        committed.put(path, "hush\n")
    quoted = {"app/secrets.py": "# one", "docs/secrets.md": "two", "app/test_cases.json": '{"three": 3}'}
    for path, text in quoted.items():
        committed.put(path, text)
    text = packet(committed)
    assert "hush" not in text
    assert all(f"### `{path}`" in text for path in named)
    assert all(f"+{line}" in text for line in quoted.values())
    committed.git("add", "-N", "dump.sql")
    assert "+hush" in packet(committed)


def test_a_packet_withholds_tracked_files_that_are_excluded_newly_ignored_or_hold_a_key(committed):
    committed.replace("app/a_private.py", "login", "log_in")
    committed.replace("deploy/server.txt", "hush6", "hush7")
    committed.put(".gitignore", "settings.py\n")
    committed.git("rm", "--cached", "app/settings.py")
    committed.put("app/signing.py", f'KEY = """{KEY}"""\n')
    text = packet(committed)
    assert "hush" not in text and "swordfish" not in text
    for reason in ("matches `exclude`", "git ignores it", "holds a private key"):
        assert reason in text


def test_no_search_quotes_credentials_or_a_private_key(project):
    project.write(FILES)
    for path in ("server.pem", "secrets.yaml", "prod.tfvars", "aws/credentials", "secrets/db.txt"):
        project.put(path, "signing hush\n")
    one_line = KEY.replace("\n", "\\n")
    project.put("account.json", f'{{"signing": "{one_line}", "id": "hush"}}')
    project.put("README.md", f"# Signing\n{KEY}")
    project.put("app/keys.py", f'SIGNING = "{one_line}"\nOTHER = """\n{KEY}"""\ndef after_the_key(): ...\n')
    (project.root / "linked.txt").symlink_to("server.pem")
    for tool in ("module_search", "module_search_loose"):
        for query in ("signing", "hush", "hush3", "private key"):
            assert "hush" not in project.call(tool, query=query, top_k=100)
        assert "app/keys.py:19 def after_the_key" in project.call(tool, query="after_the_key")
    assert "hush" not in project.call("code_graph", symbol="SIGNING")
    answer = project.call("module_read", module="app")
    assert "after_the_key" in answer and "hush" not in answer


def test_code_that_only_names_a_key_s_header_is_quoted(committed):
    committed.put("app/parse.py", 'def is_key(text):\n    return "-----BEGIN PRIVATE KEY-----" in text\n')
    assert "+def is_key" in packet(committed)


def test_a_loose_search_below_a_project_s_root_honours_its_exclude(project):
    project.write(FILES)
    assert project.call("module_search_loose", query="swordfish", project_dir="app") == "No matches."
    project.put(SETTINGS, "{}")
    assert "a_private.py" in project.call("module_search_loose", query="swordfish", project_dir="app")
    project.put(SETTINGS, "{,}")
    with pytest.raises(UserError, match="no source is quoted"):
        project.call("module_search_loose", query="swordfish", project_dir="app")


@pytest.mark.parametrize(
    "exclude",
    ['"exclude": ["a_private.py"],', '"exclude": "a_private.py"', '"exlude": ["a_private.py"]'],
)
def test_nothing_is_quoted_while_exclude_cannot_be_read(project, exclude):
    project.write(FILES.replace(" app/", " source/modules/app/").replace("from app.", "from ."))
    project.git("init")
    project.git("commit", "--allow-empty", "-m", "Start")
    project.put(SETTINGS, f"{{{exclude}}}")
    for tool, arguments in {
        "module_search": {"query": "swordfish"},
        "module_search_loose": {"query": "swordfish"},
        "module_read": {"module": "app"},
        "code_graph": {"symbol": "login"},
        "module_discover": {},
        "module_sync": {"module": "app", "dry_run": True},
        "module_wire": {},
        "review_packet": {},
        "aiexplain_generate": {},
    }.items():
        with pytest.raises(UserError, match=r"project\.json"):
            project.call(tool, **arguments)
    printed = project.run("check", "--no-daemon").stdout
    assert SETTINGS in printed and "swordfish" not in printed


def test_no_docstring_reaches_a_contract_while_an_ignore_file_cannot_be_read(project):
    project.put("app/secret.py", '"Uses swordfish."\n')
    project.put(".gitignore", "x" * 5000)
    done = project.run("init", "--no-daemon")
    assert done.returncode == 2 and "no source is quoted until .gitignore" in done.stderr


def test_a_fault_in_another_setting_stops_no_search(project):
    project.write(FILES).put(SETTINGS, '{"modules": ["app"], "exclude": ["a_private.py"], "layers": 3}')
    assert project.call("module_search", query="swordfish") == "No matches."


def test_cards_wait_until_the_settings_are_corrected(tmp_path):
    project = Project(tmp_path / "held").write(FILES.replace(" app/", " source/modules/app/"))
    project.put(SETTINGS, '{"exclude": ["a_private.py"],}')
    project.run("start")
    wait_for(lambda: "writing cards failed" in project.run("status").stdout, seconds=20)
    assert not (project.root / "AIexplain").exists()
    project.put(SETTINGS, '{"exclude": ["a_private.py"]}')
    wait_for((project.root / "AIexplain/modules/app/interface.md").exists)
    assert "swordfish" not in project.read("AIexplain/modules/app/interface.md")
