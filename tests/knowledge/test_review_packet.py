import random
import re

import pytest

from yanxi.model.errors import UserError
from yanxi.tools.checking import past_findings
from yanxi.tools.reviewing.patches import patches_since

PACKET = ".yanxi/review/packet.md"
PROJECT = """
--- .yanxi/project.json
{"modules": ["stock", "orders"]}
--- project-memory/conventions.md
- Amounts are whole cents [2027-01-02]
--- stock/module.json
@contract interface={"entries": {"reserve": {}, "count": {}, "release": {}}}
--- stock/stock.py
def reserve():
    return 1

def count():
    return 2

def release():
    return 3
--- orders/module.json
@contract dependencies=["stock"]
--- orders/orders.py
from stock import stock
def place():
    stock.reserve()
    stock.count()
    stock.release()
    stock.old_debt()
"""


@pytest.fixture
def committed(project):
    project.write(PROJECT).git("init")
    commit(project)
    return project


def commit(project):
    project.git("add", "-A")
    project.git("commit", "-m", "Change")


def packet(project, **arguments):
    assert project.call("review_packet", **arguments).split("\n")[0] == str(project.root / PACKET)
    _, *parts = re.split(r"^## (.*)\n", project.read(PACKET), flags=re.M)
    return dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))


def test_a_packet_holds_all_that_a_reviewer_needs_and_git_ignores_it(committed):
    committed.replace("stock/stock.py", "return 1", "return 10")
    committed.replace("stock/stock.py", "\ndef release():\n    return 3\n", "")
    committed.write("""
        --- stock/module.json
        @contract version="1.1.0" interface={"entries": {"reserve": {}, "count": {}}}
        --- orders/新 file.py
        FENCE = "```"
    """)
    status = committed.git("status", "--porcelain")
    parts = packet(committed, goal="Reserve ten")
    assert committed.git("status", "--porcelain") == status
    assert "Reserve ten" in parts["Goal"]
    assert "version 1.0.0 -> 1.1.0" in parts["Contract changes"]
    assert "breaking: the entry `release` was removed" in parts["Contract changes"]
    assert "orders/orders.py:5 symbol-missing" in parts["New findings"]
    assert "old_debt" not in parts["New findings"]
    assert "`stock/stock.py:reserve`: 1 caller\n  - `orders/orders.py:3 place`" in parts["Callers affected"]
    assert parts["Conventions"] == "- Amounts are whole cents"
    assert "-    return 1\n+    return 10" in parts["Diff"]
    assert (
        '````diff\n--- /dev/null\n+++ b/orders/新 file.py\n@@ -0,0 +1,1 @@\n+FENCE = "```"\n````'
        in parts["Diff"]
    )


def test_the_uses_of_what_was_removed_are_listed(committed):
    committed.write("""
        --- stock/cart.py
        class Cart:
            def total(self): ...
            def unused(self, a): ...
        --- stock/tax.py
        RATE = 1
        --- orders/pay.py
        from stock.cart import Cart
        from stock.tax import RATE
        def pay(cart: Cart): return cart.total()
        def guess(cart): return cart.total()
    """)
    commit(committed)
    committed.put("stock/cart.py", "class Cart:\n    def gross(self): ...\n")
    committed.replace("stock/stock.py", "\ndef release():\n    return 3\n", "")
    committed.git("rm", "stock/tax.py")
    assert packet(committed)["Callers affected"].split("\n")[:8] == [
        "- `stock/tax.py`, which is gone: 1 import left",
        "  - `orders/pay.py:2`",
        "- `stock/cart.py:Cart.total`, renamed to `gross`: 1 use, 1 guess left",
        "  - `orders/pay.py:3 pay`",
        "  - `orders/pay.py:4 guess (guess)`",
        "- `stock/stock.py:release`, removed: 1 use left",
        "  - `orders/orders.py:5 place`",
        "- no use is seen any more of `stock/cart.py:Cart.unused` (removed)",
    ]
    committed.replace("orders/pay.py", "total", "gross")
    assert "`stock/cart.py:Cart.total` (renamed to `gross`)" in packet(committed)["Callers affected"]


def test_committed_work_needs_an_earlier_base(committed):
    committed.git("switch", "-c", "work")
    committed.replace("stock/stock.py", "return 2", "return 20")
    commit(committed)
    with pytest.raises(UserError, match="nothing differs"):
        committed.call("review_packet")
    parts = packet(committed, base="main")
    assert parts["Callers affected"] == "- `stock/stock.py:count`: 1 caller\n  - `orders/orders.py:4 place`"
    assert parts["New findings"] == parts["Contract changes"] == "None."
    with pytest.raises(UserError, match="no commit `nowhere`"):
        committed.call("review_packet", base="nowhere")


def test_outside_git_it_says_so(project):
    with pytest.raises(UserError, match="needs a git repository"):
        project.write(PROJECT).call("review_packet")


def test_links_binary_and_huge_files_are_named_without_their_content(committed, tmp_path):
    (tmp_path / "outside.txt").write_text("not for reviewers")
    (committed.root / "link.txt").symlink_to(tmp_path / "outside.txt")
    committed.put("image.bin", b"\0\1")
    committed.put("huge.txt", "line\n" * 50_000)
    diff = packet(committed)["Diff"]
    assert diff.count("Left out") == 3
    assert "not for reviewers" not in diff


def test_notes_that_a_reviewer_added_are_kept(committed):
    committed.put("new.txt", "new\n")
    packet(committed)
    committed.put(PACKET, committed.read(PACKET) + "Looks fine.\n")
    copy = committed.call("review_packet").rpartition(" ")[2]
    assert committed.read(copy).endswith("Looks fine.\n")


def test_every_kind_of_change_keeps_its_path(committed):
    for name in ("a b.txt", 'say "hi".txt', "gone.txt", "moved.txt"):
        committed.put(name, f"{name}\n-- one\n")
    committed.put("bin ary", b"\0\1")
    commit(committed)
    committed.put("a b.txt", "++ b/other\n")
    committed.put('say "hi".txt', "changed\n")
    committed.put("bin ary", b"\0\2")
    committed.git("rm", "gone.txt")
    committed.git("mv", "moved.txt", "moved here.txt")
    found = [patch.path for patch in patches_since(committed.root, "HEAD")]
    assert found == ["a b.txt", "bin ary", "gone.txt", "moved here.txt", 'say "hi".txt']


def test_changed_lines_are_those_of_random_edits(committed):
    chance, original = random.Random(3), [f"line {number}\n" for number in range(60)]
    committed.put("text.txt", "".join(original))
    commit(committed)
    for _ in range(10):
        lines, expected = [], set()
        for number, line in enumerate(original):
            edit = chance.choice(["replace", "add", "remove"]) if number % 10 == 5 else "keep"
            lines += {"keep": [line], "replace": [f"new {line}"], "add": [line, f"new {line}"], "remove": []}[
                edit
            ]
            expected |= set() if edit == "keep" else {len(lines)}
        committed.put("text.txt", "".join(lines))
        assert patches_since(committed.root, "HEAD")[0].lines == expected


def test_a_project_in_a_subfolder_sees_only_its_own_changes(project):
    project.write(PROJECT).git("init", "..")
    for setting in ("diff.noprefix", "diff.suppressBlankEmpty", "log.follow"):
        project.git("config", setting, "true")
    project.put("../beside.txt", "old\n")
    commit(project)
    project.put("../beside.txt", "new\n")
    project.replace("stock/stock.py", "return 3", "return 30")
    parts = packet(project)
    assert parts["Callers affected"].startswith("- `stock/stock.py:release`: 1 caller")
    assert "beside" not in parts["Diff"]
    assert "1 commit +" in project.call("module_report")


def test_files_of_credentials_are_named_without_their_content(committed):
    committed.put("deploy/prod.env", "TOKEN=hush-before\n")
    commit(committed)
    private = [".env", ".env.local", "deploy/id_rsa", "deploy/prod.env", "Server.PEM"]
    for path in private:
        committed.put(path, "TOKEN=hush\n")
    committed.put(".env.example", "TOKEN=fill-in\n")
    committed.git("add", ".env.example")
    diff = packet(committed)["Diff"]
    assert "hush" not in diff and "fill-in" in diff
    assert all(f"`{path}`" in diff for path in private)


def test_a_base_that_is_its_own_merge_base_goes_by_its_name(committed):
    committed.replace("stock/stock.py", "return 1", "return 10")
    assert "1 file changed since HEAD (" in packet(committed)["Scope"]
    commit(committed)
    assert "1 file changed since HEAD~ (" in packet(committed, base="HEAD~")["Scope"]


def test_a_large_base_is_checked_in_a_child_and_only_once(committed, monkeypatch):
    for number in range(200):
        committed.put(f"orders/part{number}.py", "")
    commit(committed)
    committed.put("orders/part0.py", "from stock.stock import gone\n")
    monkeypatch.setattr(past_findings, "database_at", lambda *_: pytest.fail("the daemon did the work"))
    new = packet(committed)["New findings"]
    assert "gone" in new and "old_debt" not in new
    monkeypatch.setattr(past_findings, "call_in_child", lambda *_: pytest.fail("the base was checked again"))
    assert packet(committed)["New findings"] == new


def test_the_base_is_checked_again_when_it_or_untracked_settings_change(committed):
    committed.git("rm", "--cached", ".yanxi/project.json")
    committed.put(".gitignore", ".yanxi/\n")
    committed.put("orders/extra.py", "from stock.stock import gone\n")
    assert "gone" in packet(committed)["New findings"]
    commit(committed)
    committed.put("notes.txt", "A change.\n")
    committed.put(".yanxi/project.json", '{"modules": ["stock", "orders"], "exclude": ["extra.py"]}')
    assert packet(committed)["New findings"] == "None."
    committed.put(".yanxi/project.json", '{"modules": ["stock", "orders"]}')
    assert packet(committed)["New findings"] == "None."
