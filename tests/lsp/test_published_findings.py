"""What reaches the editor's list of problems, and where it points."""

import random
import sys
from collections import Counter
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.uris import to_fs_path

from tests.support.editor import editor
from tests.support.processes import wait_for
from tests.support.projects import Project
from yanxi.model.findings import SEVERITIES, Diagnostic
from yanxi.model.positions import Span, offset_of, span_between
from yanxi_lsp.columns import Columns
from yanxi_lsp.editor_diagnostics import MOST_IN_A_FILE
from yanxi_lsp.findings_budget import MOST_IN_UNOPENED_FILES, FindingsBudget

ORDERS, ORDERS_CONTRACT = "source/modules/orders/orders.py", "source/modules/orders/module.json"
MISSING = "from source.modules.stock.stock import zzz\n"


def test_a_finding_has_a_rule_page_a_tag_and_its_other_end(shop, client):
    shop.replace("source/modules/mailer/module.json", '"active"', '"deprecated"')
    shop.replace(ORDERS_CONTRACT, '["mailer"', '["catalog", "mailer"')
    (deprecated,) = client.expect(ORDERS, "dependency-deprecated")
    (unused,) = client.expect(ORDERS_CONTRACT, "dependency-unused")
    assert [*deprecated.tags, *unused.tags] == [
        types.DiagnosticTag.Deprecated,
        types.DiagnosticTag.Unnecessary,
    ]
    related = [each.location for each in deprecated.related_information]
    assert client.spots(related) == [("source/modules/mailer/module.json", '"deprecated"')]
    page = Path(to_fs_path(unused.code_description.href)).read_text()
    assert page.startswith("# dependency-unused\n\nStage 2")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_columns_are_right_after_wide_characters_through_a_linked_root(shop, tmp_path, encoding):
    link, path = tmp_path / "my [shop] 茶 100%", "scripts/a [b] #1.py"
    link.symlink_to(shop.root)
    shop.put(
        path, '\ufeffx = "🍵茶\f\u2028"; ' + MISSING.replace("zzz", "zzz, reserve").replace("\n", "\r\n")
    )
    with editor(link, encoding) as client:
        (found,) = client.expect(path, "symbol-missing")
        assert client.marked(path, found.range) == "zzz"
        assert client.marked(path, client.at(types.TEXT_DOCUMENT_HOVER, path, "res|erve").range) == "reserve"
        target = client.at(types.TEXT_DOCUMENT_DEFINITION, path, "res|erve")
        assert client.spots(target) == [("source/modules/stock/module.json", '"reserve"')]
        client.open(path, "x = 1\n")
        client.expect(path)


def test_columns_follow_a_character_that_only_grows_wider(client):
    for character in "a🍵a":
        (client.type if client.buffers else client.open)(ORDERS, f'"{character}"; {MISSING}')
        wait_for(
            lambda: (
                "zzz"
                in [client.marked(ORDERS, d.range) for d in client.diagnostics.get(client.uri(ORDERS), ())]
            )
        )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf_8_hides_no_finding(shop, client):
    for path in ("scripts/caf\udce9.py", "scripts/z.py"):
        shop.put(path, MISSING)
        client.expect(path, "symbol-missing")


def test_the_editors_own_spelling_of_a_uri_is_echoed(shop, client):
    shop.put("scripts/[a].py", MISSING)
    client.expect("scripts/[a].py", "symbol-missing")
    spelt = f"{shop.root.as_uri()}/scripts/[a].py"
    opened = types.DidOpenTextDocumentParams(types.TextDocumentItem(spelt, "python", 0, MISSING))
    client.notify(types.TEXT_DOCUMENT_DID_OPEN, opened)
    client.expect("scripts/[a].py")
    wait_for(lambda: client.diagnostics.get(spelt))


def test_a_project_outside_the_folders_is_followed_while_a_file_of_it_is_open(client, tmp_path):
    path = (
        Project(tmp_path / "other").write("--- source/modules/a/a.py\nx = 1").root / "source/modules/a/a.py"
    )
    client.open(path)
    client.expect(path, "contract-missing")
    client.close(path)
    client.expect(path)
    client.expect_status(modules=6, errors=0)


def test_thousands_of_findings_do_not_flood_the_editor(shop):
    for number in range(30):
        shop.put(f"scripts/s{number:02}.py", MISSING + "zzz()\n" * 149)
    with editor(shop.root) as client:
        client.expect_status(errors=4500)
        client.expect_message("those of 20 files are left out")
        assert sum(map(len, client.diagnostics.values())) == MOST_IN_UNOPENED_FILES + 10
        assert "50 errors" in client.diagnostics[client.uri("scripts/s00.py")][-1].message
        assert len(client.request("yanxi/findings", {})) == 4500
        client.open("scripts/s29.py")
        wait_for(lambda: len(client.codes("scripts/s29.py")) == MOST_IN_A_FILE + 1)
        shop.put("scripts/z.py", MISSING)
        client.expect("scripts/z.py", "symbol-missing")
        for number in range(29):
            shop.put(f"scripts/s{number:02}.py", MISSING)
        for number in range(29):
            client.expect(f"scripts/s{number:02}.py", "symbol-missing")
        assert len(client.messages) == 1


def test_the_budget_keeps_the_editor_within_its_limit_and_in_step():
    chance, budget = random.Random(6), FindingsBudget()
    truth, in_editor, opened = {}, {}, set()
    for _ in range(400):
        latest = {}
        for path in chance.sample([f"{number}.py" for number in range(40)], chance.randrange(4)):
            made = Diagnostic(path, Span(1, 1, 1, 1), "convention", chance.choice(SEVERITIES), None, "")
            latest[path] = (made,) * chance.choice([0, 1, 30, 150])
        opened ^= {f"{chance.randrange(5)}.py"}
        truth |= latest
        in_editor |= {path: budget.shown(path) for path in budget.update(latest, opened)}
        assert +budget.counts == Counter(found.severity for group in truth.values() for found in group)
        assert all(
            in_editor.get(path, ()) == (() if path in budget.withheld else truth[path]) for path in truth
        )
        assert budget.withheld.isdisjoint(opened)
        sizes = {path: min(len(found), MOST_IN_A_FILE) for path, found in in_editor.items()}
        assert (
            sum(sizes[path] for path in sizes.keys() - {f"{n}.py" for n in range(5)})
            <= MOST_IN_UNOPENED_FILES
        )
        assert not budget.withheld or sum(map(len, truth.values())) > MOST_IN_UNOPENED_FILES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_survive_the_round_trip(encoding):
    chance = random.Random(6)
    for _ in range(300):
        text = "".join(chance.choices("a🍵茶é\n\f\u2028", k=chance.randrange(20)))
        offset = chance.randint(0, len(text))
        span = span_between(text, offset, offset)
        columns = Columns(chance.choice(["", "\ufeff"]) + text, encoding)
        assert offset_of(text, *columns.place(columns.range(span).start)) == offset
