import re
from pathlib import Path

from yanxi.cli.manual import pages

TOP = Path(__file__).parents[1]


def test_the_generated_pages_are_current():
    assert {name: (TOP / "docs" / name).read_text("utf-8") for name in pages()} == pages()


def test_every_link_leads_to_a_file_and_its_heading():
    for page in [TOP / "README.md", *TOP.glob("docs/**/*.md")]:
        for path, anchor in re.findall(r"\]\((?!\w+:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors_of(target), f"{page.name}: {path}#{anchor}"


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
