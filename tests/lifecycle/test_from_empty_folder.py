"""An agent builds a running application through the tools alone."""

import json

import pytest

from tests.support.agent import agent
from tests.support.processes import require_program
from tests.support.routers import EXTENSIONS, PERL_TEMPLATE, PROGRAMS, Router

_SCRIPT = (
    "export function handler(input{0}) {{\n  return {{ price: input.count * 3 }};\n}}\n",
    'import {{ handler as price }} from "../prices/prices.js";\n\n'
    "export function handler(input{0}) {{\n  return {{ total: price(input).price + 1 }};\n}}\n",
)
SOURCES = {
    "python": (
        'def handler(request):\n    return {"price": request["count"] * 3}\n',
        "from source.modules.prices.prices import handler as price\n\n\n"
        'def handler(request):\n    return {"total": price(request)["price"] + 1}\n',
    ),
    "go": (
        "package prices\n\nfunc Handler(input map[string]any) map[string]any {\n"
        '\treturn map[string]any{"price": input["count"].(float64) * 3}\n}\n',
        'package orders\n\nimport "example.com/project/source/modules/prices"\n\n'
        "func Handler(input map[string]any) (map[string]any, error) {\n"
        '\treturn map[string]any{"total": prices.Handler(input)["price"].(float64) + 1}, nil\n}\n',
    ),
    "typescript": tuple(text.format(": { count: number }") for text in _SCRIPT),
    "javascript": tuple(text.format("") for text in _SCRIPT),
    "perl": (
        "package prices;\n\nsub handler { return { price => $_[0]{count} * 3 } }\n\n1;\n",
        "package orders;\nuse source::modules::prices::prices;\n\n"
        "sub handler { return { total => prices::handler($_[0])->{price} + 1 } }\n\n1;\n",
    ),
}


def implement(project, name, language, source, expected):
    folder = f"source/modules/{name}"
    project.put(f"{folder}/{name}{EXTENSIONS[language]}", source)
    contract = json.loads(project.read(f"{folder}/module.json"))
    count = {"type": "object", "required": ["count"], "properties": {"count": {"type": "integer"}}}
    contract["interface"]["entries"]["handler"]["input_schema"] = count
    project.put(f"{folder}/module.json", json.dumps(contract, indent=2))
    case = {"entry": "handler", "input": {"count": 2}, "expected": expected}
    project.put(f"{folder}/test_cases.json", json.dumps({"cases": [case]}))


@pytest.mark.parametrize("language", SOURCES)
def test_from_an_empty_folder_to_an_answer_over_http(project, language):
    if language in PROGRAMS:
        require_program(PROGRAMS[language])
    prices, orders = SOURCES[language]
    with agent(project.root) as client:
        client.call("memory_init")
        if language == "perl":
            assert "save_lang_template" in client.call("module_create", name="prices", language=language)
            client.call("save_lang_template", language=language, template_json=PERL_TEMPLATE)
        client.call("module_create", name="prices", language=language, description="Says what things cost.")
        client.call("module_bootstrap", name="orders", language=language, description="Totals a basket.")
        assert_passes(client.call("module_validate", module="orders"))

        implement(project, "prices", language, prices, {"price": 6})
        implement(project, "orders", language, orders, {"total": 8})
        blocked = client.call("module_wire")
        assert "1 error in `orders`" in blocked and "dependency-undeclared" in blocked
        client.call("module_sync", module="orders", dependencies=True)
        assert "test-failed" in client.call("module_validate", module="orders")

        implement(project, "orders", language, orders, {"total": 7})
        for name in ("prices", "orders"):
            assert_passes(client.call("module_validate", module=name))
        assert "2 handlers" in client.call("module_wire")

    with Router(project.root, language).serving() as server:
        assert server.ask("POST", "/api/orders/handler", {"count": 4}) == (200, {"total": 13})
        assert server.ask("POST", "/api/", {"module": "prices", "count": 4}) == (200, {"price": 12})


def assert_passes(answer):
    assert ": valid" in answer and "runtime-missing" not in answer, answer
