import pytest

from tests.support.failures import fail_each_write
from tests.support.projects import contract
from yanxi.knowledge.memory import read_decisions, read_notes

LESSONS = "project-memory/lessons-learned.md"
SHOP = """
    --- source/modules/stock/module.json
    @contract
    --- source/modules/stock/stock.py
    def reserve(): ...
    --- source/modules/orders/module.json
    @contract
    --- source/modules/orders/orders.py
    from source.modules.stock.stock import reserve
"""


def test_a_failed_validation_records_each_fault_once_and_only_where_there_is_a_memory(project):
    project.write(SHOP).call("module_validate", module="orders")
    assert not (project.root / "project-memory").exists()
    project.call("memory_init")
    project.diagnostics()
    assert read_notes(project.read(LESSONS)) == []
    for _ in range(2):
        project.call("module_validate", module="orders")
        project.replace("source/modules/orders/orders.py", "from", "\nfrom")
    lesson = "`orders` failed dependency-undeclared: `orders` imports `stock`"
    assert [note.text for note in read_notes(project.read(LESSONS))] == [lesson]
    assert lesson in project.call("module_read", module="orders")
    assert lesson not in project.call("module_read", module="stock")


def test_a_card_shows_the_lessons_that_name_its_module(project):
    project.write(SHOP).put(LESSONS, "- Stock goes stale [2027-01-02]\n- Restock often\n- 修改stock要小心\n")
    fail_each_write(project, lambda: project.call("aiexplain_generate"))
    assert project.read("AIexplain/modules/stock/stock.md").endswith(
        "- 修改stock要小心\n- Stock goes stale\n"
    )
    assert "Lessons" not in project.read("AIexplain/modules/orders/orders.md")


@pytest.mark.parametrize("wordiness", [1, 60])
def test_the_map_of_50_modules_has_the_latest_lessons_and_fits(project, wordiness):
    names = [f"customer_billing_{number:02}" for number in range(50)]
    keys = ("summary", "tech_stack", "architecture", "status", "start_here")
    project.put(".yanxi/project.json", contract("shop", **dict.fromkeys(keys, "Some words. " * wordiness)))
    for index, name in enumerate(names):
        project.put(f"source/modules/{name}/module.json", contract(name, dependencies=names[:index][-3:]))
        project.put(f"source/modules/{name}/{name}.py", "def run(): ...\n")
    project.put(LESSONS, "".join(f"- Lesson {n} {'is long ' * wordiness}[2027-01-02]\n" for n in range(30)))
    shown = project.call("module_discover")
    assert len(shown) <= 2800
    assert all(name in shown for name in names)
    assert [n for n in range(30) if f"Lesson {n} " in shown] == [27, 28, 29]


def test_notes_are_read_in_every_spelling_but_not_from_examples():
    text = "\ufeff- a [2027-01-02]\r\n\r\n  * b\r3. c [2027/1/2 10:00]\n"
    text += "<!--\n- no\n-->\n```\n- no\n```\n- - -\n+ A.\n"
    assert read_notes(text) == [("a", "2027-01-02"), ("b", ""), ("c", "2027/1/2")]


@pytest.mark.parametrize(
    "record",
    [
        "## ADR-NEW: Queue\n\n| Field | Value |\n|---|---|\n| Status | accepted |\n| Module | mail |",
        "### adr-new\uff1aQueue\r\n| 字段 | 内容 |\r\n|:--|--|\r\n| **状态** | accepted |\r\n|关联模块|mail",
        "## ADR-NEW Queue\n- **Status:** accepted\n- 关联模块\uff1amail",
    ],
)
def test_decisions_are_read_in_every_spelling(record):
    assert read_decisions(record) == [("ADR-NEW", "Queue", {"Status": "accepted", "Module": "mail"})]
