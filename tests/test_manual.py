import re
from pathlib import Path

from yanxi.cli.manual import pages

TOP = Path(__file__).parents[1]


def test_the_generated_pages_are_current():
    assert {name: (TOP / "docs" / name).read_text("utf-8") for name in pages()} == pages()


def test_every_link_leads_to_a_file():
    for page in [TOP / "README.md", *TOP.glob("docs/**/*.md")]:
        for target in re.findall(r"\]\((?!\w+:)([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
