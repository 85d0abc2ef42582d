"""Hover, definition, references and code lenses."""

from lsprotocol import types

from tests.support.editor import editor
from yanxi.knowledge.markdown import prose

STOCK, STOCK_CONTRACT = "source/modules/stock/stock.py", "source/modules/stock/module.json"
ORDERS, ORDERS_CONTRACT = "source/modules/orders/orders.py", "source/modules/orders/module.json"

THREE_LANGUAGES = """
    --- source/modules/auth/module.json
    @contract language="go" interface={"entries": {"log_in": {}}, "provides": {"Store": {"methods": ["load"]}}}
    --- source/modules/auth/auth.go
    package auth

    type Store struct{}

    func (s Store) Load() {}

    // LogIn checks a password.
    func LogIn() {}
    --- source/modules/web/module.json
    @contract language="typescript" dependencies=["auth"] interface={"calls": {"auth": {"log_in": {}}}}
    --- source/modules/web/web.ts
    export function page() {}
    --- source/modules/admin/module.json
    @contract interface={"middleware": {"before": ["auth.log_in"]}, "uses": {"auth.Store": {"methods": ["load"]}}}
    --- source/modules/admin/admin.py
    x = 1
"""  # noqa: E501


def hover(client, path, around):
    found = client.at(types.TEXT_DOCUMENT_HOVER, path, around)
    return found and found.contents.value


def definition(client, path, around):
    return client.spots(client.at(types.TEXT_DOCUMENT_DEFINITION, path, around))


def references(client, path, around, declaration=False):
    context = types.ReferenceContext(declaration)
    return client.spots(client.at(types.TEXT_DOCUMENT_REFERENCES, path, around, context=context))


def lenses(client, path):
    parameters = types.CodeLensParams(types.TextDocumentIdentifier(client.uri(path)))
    found = client.request(types.TEXT_DOCUMENT_CODE_LENS, parameters)
    resolved = [lens if lens.command else client.request(types.CODE_LENS_RESOLVE, lens) for lens in found]
    return {(client.marked(path, lens.range), lens.command.title): lens.command for lens in resolved}


def test_hover_shows_the_card_across_modules_and_nothing_within_one(client):
    card = hover(client, ORDERS, "held = res|erve")
    for part in (
        "**stock** · 1.0.0 · active",
        "def reserve(request)",
        "Hold goods",
        "{sku: string, quantity: integer}",
    ):
        assert part in card
    assert card == hover(client, ORDERS, "release, res|erve") == hover(client, ORDERS_CONTRACT, '"res|erve"')
    module = hover(client, ORDERS, "modules.st|ock")
    assert "Entries: `release`, `reserve`" in module
    assert "Used by: `orders`" in module
    assert module == hover(client, ORDERS_CONTRACT, '"st|ock"]')
    for path, around in (
        (STOCK, "if _ON|_HAND"),
        (STOCK, "def res|erve"),
        (ORDERS, "he|ld"),
        (ORDERS_CONTRACT, "ver|sion"),
    ):
        assert hover(client, path, around) is None


def test_hover_reads_unsaved_text_and_keeps_it_text(shop, client):
    client.open(
        STOCK_CONTRACT, shop.read(STOCK_CONTRACT).replace("Hold goods", "[go](command:x) <img src=x>")
    )
    assert prose("[go](command:x) <img src=x>") in hover(client, ORDERS, "held = res|erve")
    with editor(shop.root) as other:
        assert "Hold goods" in hover(other, ORDERS, "held = res|erve")


def test_definition_goes_both_ways(client):
    assert definition(client, STOCK_CONTRACT, '"res|erve"') == [(STOCK, "reserve")]
    assert definition(client, ORDERS_CONTRACT, '"res|erve"') == [(STOCK, "reserve")]
    assert definition(client, ORDERS_CONTRACT, '"st|ock"]') == [(STOCK_CONTRACT, '"stock"')]
    assert definition(client, STOCK_CONTRACT, '"st|ock"') == [(STOCK, "")]
    assert definition(client, STOCK, "def res|erve") == [(STOCK_CONTRACT, '"reserve"')]
    assert definition(client, ORDERS, "held = res|erve") == [(STOCK_CONTRACT, '"reserve"')]
    assert definition(client, ORDERS, "modules.st|ock") == [(STOCK_CONTRACT, '"stock"')]
    assert definition(client, STOCK, "if _ON|_HAND") == []


def test_references_go_both_ways(client):
    in_contracts = [(STOCK_CONTRACT, '"reserve"'), (ORDERS_CONTRACT, '"reserve"')]
    in_code = [(ORDERS, "reserve")] * 2
    assert references(client, STOCK, "def res|erve") == in_contracts
    assert references(client, STOCK_CONTRACT, '"res|erve"') == [in_contracts[1], *in_code]
    assert references(client, STOCK_CONTRACT, '"res|erve"', True) == [
        *in_contracts,
        (STOCK, "reserve"),
        *in_code,
    ]
    assert references(client, STOCK_CONTRACT, '"st|ock"') == [
        *[(ORDERS_CONTRACT, '"stock"')] * 2,
        (ORDERS, "source.modules.stock.stock"),
    ]


def test_contracts_join_languages(project):
    project.write(THREE_LANGUAGES)
    go, auth, web, admin = (
        f"source/modules/{path}"
        for path in ("auth/auth.go", "auth/module.json", "web/module.json", "admin/module.json")
    )
    with editor(project.root) as client:
        assert definition(client, web, "log|_in") == definition(client, admin, "log|_in") == [(go, "LogIn")]
        assert definition(client, admin, "auth.St|ore") == [(go, "Store")]
        assert definition(client, admin, '"lo|ad') == [(go, "Load")]
        assert "checks a password" in hover(client, web, "log|_in")
        assert references(client, go, "func Log|In") == [
            (auth, '"log_in"'),
            (admin, '"auth.log_in"'),
            (web, '"log_in"'),
        ]
        assert list(lenses(client, go)) == [("LogIn", "2 callers")]


def test_lenses_count_callers_and_run_tests(shop, client):
    found = lenses(client, STOCK)
    assert set(found) == {("release", "1 caller"), ("reserve", "1 caller"), ("reserve", "Run tests")}
    shown = found["reserve", "1 caller"]
    uri, position, (caller,) = shown.arguments
    assert (shown.command, uri, position["line"]) == ("yanxi.showReferences", client.uri(STOCK), 7)
    assert (caller["uri"], caller["range"]["start"]) == (client.uri(ORDERS), {"line": 11, "character": 11})
    client.open(ORDERS, shop.read(ORDERS) + "\nrelease('a', 1)\n")
    assert ('"release"', "2 callers") in lenses(client, STOCK_CONTRACT)
    client.execute(found["reserve", "Run tests"])
    assert client.expect_message("stock: valid").type == types.MessageType.Info


def test_files_that_are_not_ours_get_no_answer(shop, client, tmp_path):
    for path in (
        "README.md",
        "source/modules/stock/test_cases.json",
        "source/modules/new/module.json",
        tmp_path / "a.py",
    ):
        client.open(path, '{"name": "stock"}')
        assert hover(client, path, "st|ock") is None
        assert definition(client, path, "st|ock") == []
        assert client.at(types.TEXT_DOCUMENT_COMPLETION, path, "st|ock") is None
    assert not client.messages


def test_an_editor_is_quoted_no_source_while_exclude_cannot_be_read(shop, client):
    def shown():
        card = client.at("textDocument/hover", ORDERS, "held = res|erve")
        choices = client.at("textDocument/completion", ORDERS_CONTRACT, '"res|erve"')
        return [str(answer) for answer in (card, choices, client.request("yanxi/modules", {}))]

    assert all("def reserve(request)" in answer for answer in shown())
    shop.put(".yanxi/project.json", '{"exclude": ["stock.py"],}')
    assert not any("def reserve(request)" in answer for answer in shown())
