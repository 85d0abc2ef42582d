"""A failure at any one write of a tool leaves the project byte for byte as it was."""

import pytest

from tests.support.failures import fail_each_write
from tests.support.routers import PERL_TEMPLATE

PROJECT = """
    --- source/modules/rates/module.json
    @contract interface={"input_schema": {}}
    --- source/modules/rates/rates.py
    from legacy.tax import due
    def handler(request): return {}
    --- source/main/main.py
    print("mine")
    --- legacy/tax.py
    def due(): pass
    --- unused/deep/old.py
    def old(): pass
    --- .yanxi/lang-templates/perl.json
    {}
"""
CALLS = {
    "create": ("module_create", {"name": "cart", "language": "go"}, "Created"),
    "bootstrap": ("module_bootstrap", {"name": "cart", "language": "typescript"}, "main.ts"),
    "wire": ("module_wire", {}, "kept as"),
    "in place": ("module_adopt_commit", {"module_name": "tax", "source_dir": "legacy"}, "now declares"),
    "adapted": (
        "module_adopt_commit",
        {"module_name": "fresh", "source_dir": "unused", "adapted_source": "def new(): pass\n"},
        "original is now at",
    ),
    "template": ("save_lang_template", {"language": "perl", "template_json": PERL_TEMPLATE}, "kept as"),
}


@pytest.mark.parametrize(("tool", "arguments", "outcome"), CALLS.values(), ids=CALLS)
def test_each_write_may_fail(project, tool, arguments, outcome):
    project.write(PROJECT)
    assert outcome in fail_each_write(project, lambda: project.call(tool, **arguments))
