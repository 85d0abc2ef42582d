"""What a Python name means, seen through `symbol-missing` and `import-unresolved`."""

import pytest

from yanxi.semantics.uses import externals

SHOP = """
--- .yanxi/project.json
{"modules": ["shop"]}
--- shop/module.json
@contract
--- shop/__init__.py
from .stock import reserve
--- shop/stock.py
def reserve(): ...
class Shelf: size = 0
_hidden = 1
"""

CASES = {
    "imports and uses": """
        --- app.py
        from shop.stock import reserv, Shelf  <<< symbol-missing(reserv)
        import shop.stock as s, shop.stock
        from shop import stock
        reserv()  <<< symbol-missing(reserv)
        s.gone()  <<< symbol-missing(gone)
        x = "汉字😀", shop.stock.gone  <<< symbol-missing(gone)
        (stock
            .gone)  <<< symbol-missing(gone)
        stock.__file__, shop.reserve
        Shelf().gone(), Shelf.gone  <<< member-missing(gone) member-missing(gone)
    """,
    "re-exports": """
        --- shop/api.py
        from .stock import gone as renamed  <<< symbol-missing(gone)
        --- app.py
        from shop.api import renamed  <<< symbol-missing(renamed)
    """,
    "stars": """
        --- shop/api.py
        from .stock import *
        --- shop/listed.py
        __all__ = ["one"]
        one = two = 1
        --- shop/both.py
        from .listed import *
        --- shop/anything.py
        from os.path import *
        --- app.py
        from shop.api import reserve, _hidden  <<< symbol-missing(_hidden)
        from shop.both import one, two  <<< symbol-missing(two)
        from shop.anything import join
    """,
    "shadowing": """
        --- app.py
        from shop import stock
        def a(stock): return stock.x
        def b():
            for stock in []: stock.x
        def c(): return [stock.x for stock in []], lambda stock: stock.x
        def d():
            with open("f") as stock: stock.x
        def e(v):
            match v:
                case [stock]: stock.x
        def f(*, stock: int = 1): return stock.x
        def g():
            if (stock := 1): stock.x
        class K:
            stock = 1
            y = stock.x
            def m(self): return stock.x  <<< symbol-missing(x)
        def h(stock=stock.x): ...  <<< symbol-missing(x)
        def i():
            from shop import stock as local
            local.x  <<< symbol-missing(x)
    """,
    "guards": """
        --- app.py
        from typing import TYPE_CHECKING
        from shop import stock
        try:
            from shop.stock import fast
            import shop.speedups
        except ImportError:
            fast = None
        if hasattr(stock, "new"):
            stock.new()
        stock.patched = 1
        print(stock.patched, fast)
        if TYPE_CHECKING:
            from shop.stock import Gone  <<< symbol-missing(Gone)
    """,
    "dynamic and broken files": """
        --- shop/lazy.py
        def __getattr__(name): ...
        --- shop/made.py
        globals().update(a=1)
        --- shop/broken.py
        def f(:  <<< syntax-error
        --- shop/typing_it.py
        for  in x: pass  <<< syntax-error
        --- shop/fast.pyi
        --- app.py
        from shop.lazy import a
        from shop.made import b
        from shop.broken import c
        from shop.fast import d
        from shop import fast
    """,
    "unresolved": """
        --- shop/api.py
        import importlib, requests, random
        from .gone import a  <<< import-unresolved(.gone)
        import shop.gone  <<< import-unresolved(shop.gone)
        importlib.import_module("shop.gone")  <<< import-unresolved
        importlib.import_module(".stock", __package__)
        random.choice
        --- shop/random.py
    """,
    "namespace packages and src": """
        --- src/space/inner/tool.py
        def run(): ...
        --- app.py
        from space.inner.tool import run, walk  <<< symbol-missing(walk)
        from space.inner import tool, gone  <<< import-unresolved(gone)
    """,
    "circular re-exports": """
        --- shop/a.py
        from .b import *
        --- shop/b.py
        from .a import *
        from . import a
        a.nothing  <<< symbol-missing(nothing)
    """,
    "valid code that the grammar refuses": """
        --- shop/odd.py
        def f():
            (a.
        b)
            return 1
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_names(project, case):
    project.write(SHOP).check(CASES[case])


@pytest.mark.parametrize("new_name", ["reserve_items", "hold"])
def test_a_rename_suggests_the_new_name(project, new_name):
    assert not project.write(SHOP + "--- app.py\nfrom shop.stock import Shelf\n").diagnostics()
    project.replace("shop/stock.py", "reserve", new_name)
    [found] = project.diagnostics()
    assert (found.path, found.data["new_name"]) == ("shop/__init__.py", new_name)
    assert found.related[0].path == "shop/stock.py"


def test_a_very_long_dotted_name_is_followed_only_so_far(project):
    project.put("app.py", "import os\nx = os" + ".a" * 1500 + "\n")
    with project.workspace.fresh() as db:
        assert max(len(target.name) for target in externals(db, "app.py")) < 300


def test_every_missing_name_is_marked_and_the_first_twenty_get_a_suggestion(project):
    project.put("stub.py", "".join(f"def fetch_{n}(): ...\n" for n in range(30)))
    project.put("app.py", "".join(f"from stub import fetc_{n}\n" for n in range(30)))
    suggested = [found.data["suggestion"] for found in project.diagnostics()]
    assert suggested == [*(f"fetch_{n}" for n in range(20)), *[None] * 10]
