"""Two modules, one calling the other's handler, for tests of what a change breaks."""

import json

STOCK = "source/modules/stock/module.json"
ORDERS = "source/modules/orders/module.json"
CALLER = "source/modules/orders/orders.py"

_INTERFACE = {
    "entries": {
        "reserve": {
            "input_schema": {
                "type": "object",
                "required": ["sku"],
                "properties": {"sku": {"type": "string"}, "count": {"type": "integer"}},
            },
            "output_schema": {
                "type": "object",
                "required": ["left"],
                "properties": {"left": {"type": "integer"}},
            },
        },
        "release": {},
    },
    "provides": {"Store": {"methods": ["count"]}},
}


def write_shop(project, commit=True):
    project.write(f"""
        --- {STOCK}
        @contract interface={json.dumps(_INTERFACE)}
        --- source/modules/stock/stock.py
        class _Store:
            def count(self): ...
        def reserve(request):
            return {{"left": 1}}
        def release(): ...
        --- {ORDERS}
        @contract dependencies=["stock"]
        --- {CALLER}
        from source.modules.stock.stock import release, reserve
        def place(request):
            release()
            return reserve(request)
    """)
    if commit:
        project.git("init")
        commit_all(project)
    return project


def commit_all(project):
    project.git("add", "-A")
    project.git("commit", "-m", "Change")


def edit(project, pointer, value, path=STOCK):
    """Set the value at a dotted place in a JSON file; `...` removes it."""
    holder = document = json.loads(project.read(path))
    *steps, last = pointer.split(".")
    for step in steps:
        holder = holder[step]
    if value is ...:
        del holder[last]
    else:
        holder[last] = value
    project.put(path, json.dumps(document, indent=2))


def require_count(project):
    edit(project, "interface.entries.reserve.input_schema.required", ["sku", "count"])


def stage_six(project):
    codes = (
        "breaking-change",
        "breaking-change-possible",
        "downstream-break",
        "version-stale",
        "internal-error",
    )
    return [found for found in project.diagnostics() if found.code in codes]


def codes(project):
    return sorted(found.code for found in stage_six(project))
