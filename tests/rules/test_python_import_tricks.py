"""What real Python packages do to their own imports, and what must still be reported beside it."""

import pytest

CASES = {
    "an import hook": """
        --- shop/extern/__init__.py
        import sys
        def install(finder): sys.meta_path.append(finder)
        --- shop/six.py
        import sys
        sys.modules[__name__ + ".moves"] = object()
        --- shop/plugins/__init__.py
        __path__.extend(["elsewhere"])
        --- app.py
        from shop.extern import packaging
        from shop.extern.packaging.version import Version
        from shop.six.moves import range
        import shop.plugins.theirs
        import shop.gone  <<< import-unresolved(shop.gone)
    """,
    "a module that replaces itself or adds to itself": """
        --- shop/distro.py
        import sys, distro
        sys.modules["shop.distro"] = distro
        --- shop/dtypes.py
        __all__ = []
        def add(kind):
            from shop import dtypes
            setattr(dtypes, kind.__name__, kind)
            __all__.append(kind.__name__)
        --- app.py
        from shop.distro import codename
        from shop.dtypes import StringType
        from shop import stock
        stock.__getattribute__("reserve")
    """,
    "a decorator or a base class that gives names to the module that uses it": """
        --- shop/bases.py
        import sys
        class Backend:
            @staticmethod
            def export(cls):
                setattr(sys.modules[cls.__module__], "Canvas", cls.Canvas)
                return cls
            @staticmethod
            def mark(cls):
                setattr(cls, "marked", True)
                return cls
        class Plugin:
            def __init_subclass__(cls):
                module = sys.modules[cls.__module__]
                setattr(module, "instance", cls())
        --- shop/agg.py
        from shop.bases import Backend
        @Backend.export
        class Agg(Backend):
            Canvas = object
        --- shop/front.py
        from shop.agg import *
        --- shop/csv.py
        from shop import bases
        class Csv(bases.Plugin): ...
        --- shop/plain.py
        from shop.bases import Backend, Plugin
        @Backend.mark
        class Plain(Backend): ...
        def later(cls): return Backend.export(cls)
        --- app.py
        from shop.agg import Canvas
        from shop.front import Canvas
        from shop.csv import instance
        from shop.plain import Canvas  <<< symbol-missing(Canvas)
    """,
    "a loader of plugins gives no names to the module that calls it": """
        --- shop/loading.py
        import importlib
        def load(name):
            plugin = importlib.import_module(name).Plugin()
            setattr(plugin, "name", name)
            return plugin
        def export(cls):
            setattr(importlib.import_module(cls.__module__), "Canvas", cls)
        --- shop/plugins.py
        from shop.loading import load
        CSV = load("csv")
        --- shop/agg.py
        from shop.loading import export
        @export
        class Agg: ...
        --- app.py
        from shop.plugins import gone  <<< symbol-missing(gone)
        from shop.agg import Canvas
    """,
    "a bare name is lost only where an importer shows it": """
        --- shop/totals.py
        def with_vat(): ...
        def bill(): return with_tax()  <<< symbol-missing(with_tax)
        def other(with_tax): return with_tax(), _("set up by gettext"), rounded(), RATE, range(3)
        --- app.py
        from shop import totals
        totals.with_tax()  <<< symbol-missing(with_tax)
        totals.range  <<< symbol-missing(range)
        totals.RATE = 2
        if hasattr(totals, "rounded"): totals.rounded()
    """,
    "a package that became a file": """
        --- app.py
        from shop.stock.api import reserve  <<< import-unresolved(shop.stock.api)
    """,
    "a namespace package that goes on elsewhere": """
        --- verse/verse.py
        class Verse: ...
        --- verse/toml/__init__.py
        from verse.core.errors import Fault
        from verse.verse import Verse, Gone  <<< symbol-missing(Gone)
    """,
    "an example named for the library that it shows": """
        --- examples/pydantic/__init__.py
        --- examples/pydantic/tasks.py
        from pydantic import BaseModel
        from shop.stock import gone  <<< symbol-missing(gone)
    """,
    "a submodule named like one that a star brings": """
        --- shop/models/__init__.py
        --- shop/models/functions.py
        def plain(): ...
        --- shop/maps/__init__.py
        from shop.models import *
        --- shop/maps/functions.py
        def area(): ...
        --- app.py
        from shop.maps import functions
        functions.area(), functions.plain()  <<< symbol-missing(plain)
    """,
    "a guard excuses only what it guards": """
        --- app.py
        from shop import stock
        from shop.stock import gone  <<< symbol-missing(gone)
        try:
            stock.newer()
            gone()  <<< symbol-missing(gone)
        except AttributeError: ...
        if hasattr(stock, "newer"): stock.newer()
        if hasattr(object, "newer"): stock.newer()  <<< symbol-missing(newer)
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_findings_are_exactly_those_marked(project, case):
    project.write("""
        --- shop/__init__.py
        --- shop/stock.py
        def reserve(): ...
    """)
    project.check(CASES[case])
