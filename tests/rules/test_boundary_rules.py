"""Stage 3 as it reads imports: who may use whom."""

import pytest


def test_symbol_private(project):
    project.check("""
        --- source/modules/text/module.json
        @contract interface={"public": ["crypto.*"], "entries": {"words.count": {}}}
        --- source/modules/text/crypto.py
        from .words import slug
        def sign(): ...
        --- source/modules/text/words.py
        def slug(): ...
        def count(): ...
        --- source/modules/site/module.json
        @contract dependencies=["text"]
        --- source/modules/site/site.py
        from source.modules.text.crypto import sign
        from source.modules.text.words import count
        from source.modules.text.words import slug  <<< symbol-private(slug)
        --- source/modules/site/test_site.py
        from source.modules.text.words import slug
    """)


@pytest.mark.parametrize(("status", "severity"), [("deprecated", "warning"), ("archived", "error")])
def test_dependency_deprecated_spares_the_retired(project, status, severity):
    [found] = project.check(f"""
        --- source/modules/old/module.json
        @contract status="{status}"
        --- source/modules/old/old.py
        x = 1
        --- source/modules/site/module.json
        @contract dependencies=["old"]
        --- source/modules/site/site.py
        from source.modules.old.old import x  <<< dependency-deprecated
        --- source/modules/older/module.json
        @contract status="deprecated" dependencies=["old"]
        --- source/modules/older/older.py
        from source.modules.old.old import x
    """)
    assert found.severity == severity


def test_dependency_cycle_is_reported_once_with_a_shortest_cycle(project):
    [found] = project.check("""
        --- source/modules/a/module.json
        @contract dependencies=["b"]
        --- source/modules/a/a.py
        import source.modules.b.b
        --- source/modules/b/module.json
        @contract dependencies=["c"]
        --- source/modules/b/b.py
        import source.modules.c.c  <<< dependency-cycle
        --- source/modules/c/module.json
        @contract dependencies=["a", "b"]
        --- source/modules/c/c.py
        import source.modules.a.a
        import source.modules.b.b
    """)
    assert "b -> c -> b, in a tangle of 3 modules" in found.message
    assert [(step.path, step.span.line) for step in found.related] == [
        ("source/modules/b/b.py", 1),
        ("source/modules/c/c.py", 2),
    ]


def test_layer_violation_only_upwards(project):
    project.check("""
        --- .yanxi/project.json
        {"layers": [["api"], ["st*"], ["disk"]]}
        --- source/modules/api/module.json
        @contract
        --- source/modules/api/api.py
        x = 1
        --- source/modules/disk/module.json
        @contract
        --- source/modules/disk/disk.py
        x = 1
        --- source/modules/stock/module.json
        @contract dependencies=["api", "disk"]
        --- source/modules/stock/stock.py
        import source.modules.api.api  <<< layer-violation
        import source.modules.disk.disk
        --- source/modules/free/module.json
        @contract dependencies=["api"]
        --- source/modules/free/free.py
        import source.modules.api.api
    """)
