"""Finds Yanxi's page in a draw.io file, which may hold other pages and may be compressed."""

import base64
import zlib
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from yanxi.knowledge.diagram.drawio import ID_PREFIX, LAYER
from yanxi.model.errors import UserError

MOST_BYTES = 20_000_000
_DEEPEST = 50
_PAGE = "yanxi-architecture"


class _DoctypeRejectingBuilder(ElementTree.TreeBuilder):
    def doctype(self, name: str, public_id: str, system_id: str) -> None:
        raise ValueError("it has a DOCTYPE")


def open_page(path: str, content: bytes | None) -> tuple[Element, Element]:
    """The whole file and the `root` of Yanxi's page, each made where there is none."""
    try:
        file = _parsed(content) if content and content.strip() else Element("mxfile", host="yanxi")
        if file.tag == "mxGraphModel":
            model = file
            file = Element("mxfile", host="yanxi")
            is_ours = any(cell.get("id", "").startswith(ID_PREFIX) for cell in model.iter())
            SubElement(file, "diagram", id=_PAGE if is_ours else "page-1", name="Page-1").append(model)
        if file.tag != "mxfile":
            raise ValueError(f"it holds `{file.tag[:40]}`, not `mxfile`")
        page = file.find(f"diagram[@id='{_PAGE}']")
        if page is None:
            page = SubElement(file, "diagram", id=_PAGE, name="Architecture")
        if packed := (page.text or "").strip():
            inflated = zlib.decompressobj(-15).decompress(base64.b64decode(packed), MOST_BYTES + 1)
            page.text = None
            page.append(_parsed(unquote_to_bytes(inflated)))
    except (ElementTree.ParseError, ValueError, LookupError, zlib.error) as error:
        raise UserError(
            f"{path} cannot be read as a draw.io file ({error}); mend or delete it, or give another `path`"
        ) from None
    root = page.find("mxGraphModel/root")
    if root is None:
        root = SubElement(SubElement(page, "mxGraphModel", grid="1", page="0", background="#ffffff"), "root")
    present = {cell.get("id") for cell in root}
    base = [Element("mxCell", id="0"), Element("mxCell", id=LAYER, parent="0")]
    for index, cell in enumerate(base):
        if cell.get("id") not in present:
            root.insert(index, cell)
    return file, root


def file_text(file: Element) -> str:
    ElementTree.indent(file)
    return ElementTree.tostring(file, encoding="unicode") + "\n"


def _parsed(content: bytes) -> Element:
    if len(content) > MOST_BYTES:
        raise ValueError(f"it is over {MOST_BYTES:,} bytes")
    parser = ElementTree.XMLParser(target=_DoctypeRejectingBuilder(insert_comments=True))
    top = ElementTree.fromstring(content.lstrip(), parser)
    level = [top]
    for _ in range(_DEEPEST):
        level = [child for element in level for child in element]
    if level:
        raise ValueError(f"it nests deeper than {_DEEPEST}")
    return top
