"""Regenerating a draw.io file that a person has worked on."""

import base64
import shutil
import zlib
from contextlib import contextmanager
from itertools import combinations
from urllib.parse import quote
from xml.etree import ElementTree

import pytest

from yanxi.knowledge.diagram.layout import Box
from yanxi.model.errors import UserError

PATH = "design.drawio"
NOTE = '<mxCell id="note" vertex="1" parent="1"><mxGeometry y="900" width="80" height="30"/></mxCell>'
LINK = '<mxCell id="link" edge="1" parent="1" source="note" target="yanxi:node:mailer"><mxGeometry/></mxCell>'


def draw(shop, **arguments):
    return shop.call("module_diagram", path=PATH, **arguments)


def page(shop):
    return ElementTree.fromstring(shop.read(PATH))


@contextmanager
def editing(shop):
    draw(shop)
    file = page(shop)
    yield file
    shop.put(PATH, ElementTree.tostring(file))


def part(file, name, below=""):
    return file.find(f".//*[@id='yanxi:node:{name}']{below}")


def box(file, name):
    return Box(*(float(part(file, name, "//mxGeometry").get(key)) for key in Box._fields))


def test_regenerating_changes_nothing(shop):
    draw(
        shop,
        nodes=[{"name": "db", "kind": "database"}],
        edges=[{"from": "stock", "to": "db", "label": "SQL"}],
    )
    before = shop.snapshot()
    draw(shop)
    assert shop.snapshot() == before


def test_edits_stay_while_the_rest_follows_the_code(shop):
    with editing(shop) as file:
        part(file, "stock", "//mxGeometry").attrib |= {"x": "1500", "y": "40"}
        part(file, "catalog", "/mxCell").attrib["style"] += "shadow=1;"
        part(file, "mailer").attrib |= {"label": "Post room", "link": "runbook.md"}
        file.find(".//root").extend(map(ElementTree.fromstring, (NOTE, LINK)))
        ElementTree.SubElement(file, "diagram", id="mine").text = "untouched"
    shop.put("source/modules/catalog/back.py", "import source.modules.stock.stock\n")
    for _ in range(2):
        assert "trash" not in draw(shop)
        file = page(shop)
        assert box(file, "stock")[:2] == (1500, 40)
        assert {"shadow=1", "fillColor=#fee2e2"} < set(
            part(file, "catalog", "/mxCell").get("style").split(";")
        )
        assert (part(file, "mailer").get("label"), part(file, "mailer").get("link")) == (
            "Post room",
            "runbook.md",
        )
        assert file.find(".//*[@id='link']").get("target") == "yanxi:node:mailer"
        assert file.findtext("diagram[@id='mine']") == "untouched"
        assert file.find(".//*[@id='yanxi:edge:catalog:stock']//mxGeometry")[:] == []


def test_boxes_make_way_for_one_that_was_moved(shop):
    with editing(shop) as file:
        part(file, "stock", "//mxGeometry").attrib |= part(file, "mailer", "//mxGeometry").attrib
    draw(shop)
    boxes = [box(page(shop), folder.name) for folder in (shop.root / "source/modules").iterdir()]
    assert box(page(shop), "stock") == box(file, "stock")
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_deleted_module_goes_and_what_was_attached_to_it_stays(shop):
    with editing(shop) as file:
        part(file, "mailer").set("label", "Post room")
        file.find(".//root").extend(map(ElementTree.fromstring, (NOTE, LINK)))
    shutil.rmtree(shop.root / "source/modules/mailer")
    assert "Post room" in shop.read(draw(shop).split()[-1])
    assert "yanxi:node:mailer" not in shop.read(PATH)
    assert page(shop).find(".//*[@id='link']//mxPoint").get("as") == "targetPoint"


def test_an_added_node_stays_until_it_is_deleted_in_the_editor(shop):
    draw(shop, nodes=[{"name": "db"}], edges=[{"from": "stock", "to": "db"}])
    with editing(shop) as file:
        file.find(".//root").remove(part(file, "db"))
    draw(shop)
    assert ":db" not in shop.read(PATH)


def test_additions_outside_a_focus_are_not_lost(shop):
    draw(shop, nodes=[{"name": "db"}])
    assert "yanxi:node:db" in shop.read(draw(shop, focus="catalog").split()[-1])


def test_a_compressed_page_with_a_bom_and_crlf_is_read(shop):
    with editing(shop) as file:
        part(file, "stock", "//mxGeometry").set("x", "1500")
        packed = zlib.compress(quote(ElementTree.tostring(file[0][0])).encode(), wbits=-15)
        file[0][:], file[0].text = [], base64.b64encode(packed).decode()
    shop.put(PATH, "\ufeff" + shop.read(PATH).replace("\n", "\r\n"))
    draw(shop)
    assert box(page(shop), "stock").x == 1500


def test_someone_elses_drawing_gains_a_page(shop):
    shop.put(PATH, f"<mxGraphModel><root>{NOTE}</root></mxGraphModel>")
    draw(shop)
    theirs, ours = page(shop)
    assert [cell.get("id") for cell in theirs.iter("mxCell")] == ["note"] and part(ours, "stock") is not None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<mxfile>\n<<<<<<< HEAD", "line 2"),
        ("<project/>", "not `mxfile`"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><mxfile/>', "DOCTYPE"),
        ("<mxfile>" + "<a>" * 60 + "</a>" * 60 + "</mxfile>", "nests"),
        ('<mxfile><diagram id="yanxi-architecture">abcd</diagram></mxfile>', "cannot be read"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(shop, content, cause):
    shop.put(PATH, content)
    with pytest.raises(UserError, match=cause):
        draw(shop)
    assert shop.read(PATH) == content
