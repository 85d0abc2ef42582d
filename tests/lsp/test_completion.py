import json
import random

import pytest
from lsprotocol import types

from tests.support.editor import editor
from yanxi_lsp.json_cursor import ITEM, cursor_at

CONTRACT = "source/modules/orders/module.json"
HEAD = '{"name": "orders", "note": "🍵茶", '


def complete(client, text):
    client.open(CONTRACT, text.replace("|", ""))
    found = client.at(types.TEXT_DOCUMENT_COMPLETION, CONTRACT, text)
    return {item.label: item for item in found.items} if found else {}


def test_each_place_offers_its_own_names(shop, client):
    shop.replace(
        "source/modules/stock/module.json",
        '"calls"',
        '"provides": {"Shelf": {"methods": ["release"]}}, "calls"',
    )
    shop.replace(
        "source/modules/orders/orders.py", "def place", "class Basket:\n    def add(self): ...\ndef place"
    )
    for typed, offered in {
        '"dependencies": ["mailer", "|", "stock"]}': ["catalog", "payments", "pricing"],
        '"dependencies": ["PRI|': ["pricing"],
        '"interface": {"calls": {"sto|": {}}}}': ["stock"],
        '"interface": {"calls": {"stock": {"release": {}, |': ["reserve"],
        '"interface": {"calls": {"nothing": {"|': [],
        '"interface": {"entries": {"|': ["Basket", "place"],
        '"interface": {"entries": {"place": {"description": "|': [],
        '"interface": {"uses": {"|': ["stock.Shelf"],
        '"interface": {"uses": {"stock.Shelf": {"methods": ["|': ["release"],
        '"interface": {"provides": {"|': ["Basket"],
        '"interface": {"provides": {"Basket": {"methods": [|]': ["add", "place"],
        '"interface": {"middleware": {"before": ["stock.|': ["stock.release", "stock.reserve"],
        '"interface": {"middleware": {"after": ["char|': ["payments.charge"],
        '"lifecycle": {"setup": |': ["place"],
        '"transport": {"http": {"routes": {"pl|': ["place"],
        '"language": "ty|"': ["typescript"],
        '"dependencies": ["stock"|]': [],
        '"|': [],
    }.items():
        assert list(complete(client, HEAD + typed)) == offered, typed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_completion_leaves_one_quoted_name(shop, encoding):
    with editor(shop.root, encoding) as client:
        for typed in ("|", '"|"', '"st|oXX"', '"st|', "st|", " | "):
            item = complete(client, f'{HEAD}"dependencies": [{typed}\r\n]}}')["stock"]
            assert "shelves" in item.detail
            client.edit(CONTRACT, [item.text_edit])
            assert json.loads(client.text(CONTRACT))["dependencies"] == ["stock"]


def test_the_cursor_is_found_in_any_document_cut_off_anywhere():
    chance = random.Random(6)

    def noise(depth):
        if depth == 0 or chance.random() < 0.3:
            return chance.choice([1.5, None, "", '"]}', "\\", "a: [", "茶"])
        members = [noise(depth - 1) for _ in range(chance.randrange(3))]
        return members if chance.random() < 0.5 else {f"k{{{n}": each for n, each in enumerate(members)}

    for _ in range(300):
        is_key, trail = chance.random() < 0.5, ()
        value = {"before": noise(2), "MARK": noise(2)} if is_key else "MARK"
        for level in range(chance.randrange(1, 5)):
            in_list = chance.random() < 0.5
            value = (
                [noise(2), value, noise(2)] if in_list else {"a": noise(2), f"k{level}": value, "z": noise(2)}
            )
            trail = (ITEM if in_list else f"k{level}", *trail)
        text = json.dumps(value, indent=chance.choice([None, 2]))
        offset = text.index("MARK") + 2
        cursor = cursor_at(text[: chance.randint(offset, len(text))], offset)
        assert (cursor.trail, cursor.is_key, cursor.typed) == (trail, is_key, "MA")
        cursor_at(text[chance.randrange(len(text)) :], chance.randrange(len(text)))
    assert cursor_at("[" * 10_000, 10_000) is None


def test_a_yanxi_json_is_completed_and_another_tools_module_json_is_not(shop, client):
    renamed = CONTRACT.replace("module.json", "yanxi.json")
    (shop.root / CONTRACT).rename(shop.root / renamed)
    shop.put(CONTRACT, '{"id": "dice"}')
    text = HEAD + '"dependencies": ["sto|"]}'
    assert complete(client, text) == {}
    client.open(renamed, text.replace("|", ""))
    assert [item.label for item in client.at(types.TEXT_DOCUMENT_COMPLETION, renamed, text).items] == [
        "stock"
    ]
