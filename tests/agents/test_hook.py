import pytest

from tests.support.hooks import Conversation
from tests.support.processes import stop_daemons

STOCK = "source/modules/stock/stock.py"
ORDERS = "source/modules/orders/orders.py"
OLD_FAULT = "source/modules/stock/old.py"
BAD_IMPORT = "from source.modules.catalog.catalog import absent\n"


def test_new_errors_are_told_once_and_old_ones_never(shop):
    shop.put(OLD_FAULT, BAD_IMPORT)
    claude = Conversation(shop)
    assert claude.send("SessionStart") is None
    assert claude.after_shell() == ""
    shop.replace(STOCK, "def reserve", "def hold")
    told = claude.after_shell("PostToolUseFailure")
    assert f"{ORDERS}:" in told and "symbol-missing" in told and OLD_FAULT not in told
    shop.put(ORDERS, "\n\n" + shop.read(ORDERS))
    assert claude.after_shell() == ""
    shop.replace(STOCK, "def hold", "def reserve")
    assert claude.after_shell() == ""
    assert claude.send("Stop") is None
    shop.replace(STOCK, "def reserve", "def hold")
    assert "symbol-missing" in claude.after_shell()


def test_warnings_of_a_likely_break_are_told_and_do_not_block(shop):
    shop.put("cart.py", "class Cart:\n    def net_total(self): ...\nasync def load(): ...\n")
    shop.put("pay.py", "def pay(cart):\n    return cart.net_total()\n")
    shop.git("init")
    shop.git("add", ".")
    shop.git("commit", "-m", "Start")
    claude = Conversation(shop)
    claude.send("SessionStart")
    shop.replace("cart.py", "net_total", "gross")
    told = claude.after_shell()
    assert "1 new warning in" in told and "pay.py:2 name-removed" in told
    shop.replace("cart.py", "gross", "gross_total")
    shop.replace("source/modules/orders/module.json", '["mailer"', '["catalog", "mailer"')
    assert claude.after_shell() == ""
    assert "dependency-unused" in [finding.code for finding in shop.diagnostics()]
    shop.put("start.py", "from cart import load\nasync def start():\n    load()\n")
    assert "start.py:3 await-missing" in claude.after_shell()
    assert claude.send("Stop") is None
    shop.put("pay.py", "def pay(cart:\n")
    shop.put(OLD_FAULT, BAD_IMPORT)
    assert "pay.py:1 " in claude.after_shell()


def test_stop_blocks_once_and_only_the_agent_that_caused_the_error(shop, private_home):
    writer, reviewer = Conversation(shop, "writer"), Conversation(shop, "reviewer")
    writer.send("SessionStart")
    reviewer.send("SessionStart")
    shop.put(OLD_FAULT, BAD_IMPORT)
    assert OLD_FAULT in writer.after_shell()
    reviewer.send("PreToolUse", tool_name="Bash")
    assert OLD_FAULT in reviewer.after_shell()
    assert reviewer.send("Stop") is None
    stop_daemons(private_home)
    assert writer.send("Stop", stop_hook_active=True) is None
    blocked = writer.send("Stop")
    assert blocked["decision"] == "block" and f"{OLD_FAULT}:1 symbol-missing" in blocked["reason"]
    assert writer.send("Stop") is None


def test_it_works_with_no_daemon_no_earlier_event_and_a_damaged_record(shop, private_home):
    claude = Conversation(shop, "../../a\ud800", ["--no-daemon"])
    shop.put(OLD_FAULT, BAD_IMPORT)
    assert OLD_FAULT in claude.after_shell()
    for record in (private_home / "conversations").iterdir():
        record.write_bytes(b"\xff{")
    assert OLD_FAULT in claude.after_shell()


def test_a_flood_of_errors_is_cut_and_counted(shop):
    shop.put(OLD_FAULT, "".join(BAD_IMPORT.replace("absent", f"absent{n}") for n in range(300)))
    told = Conversation(shop).after_shell()
    assert "300 new errors" in told and len(told) <= 8000


def test_it_follows_the_event_and_is_silent_outside_a_project(shop, tmp_path):
    shop.put(OLD_FAULT, BAD_IMPORT)
    claude = Conversation(shop)
    assert claude.send("PostToolUse", cwd=str(tmp_path), tool_name="Bash") is None
    assert claude.send("Notification") is None
    edit = {"file_path": str(shop.root / OLD_FAULT)}
    assert OLD_FAULT in str(claude.send("PostToolUse", cwd=str(tmp_path), tool_name="Write", tool_input=edit))


@pytest.mark.parametrize(("options", "stdin"), [((), ""), ((), "[]"), (("--nonsense",), "{}")])
def test_a_failure_never_refuses_the_agents_action(shop, options, stdin):
    done = shop.run("hook", *options, stdin=stdin)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("yanxi: ") and "internal" not in done.stderr
