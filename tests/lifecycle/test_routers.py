"""Every language's router behaves alike."""

import os
from urllib.parse import quote

import pytest

from tests.support import shops
from tests.support.projects import Project, contract
from tests.support.router_inputs import INPUTS, PAYMENT
from tests.support.routers import EXTENSIONS, PERL_TEMPLATE, Router
from yanxi.handlers.schemas.validation import value_problems

HOOKS = ["start stock", "start orders", "stop orders", "stop stock"]


@pytest.fixture(scope="module", params=EXTENSIONS)
def router(request, tmp_path_factory):
    language, project = request.param, Project(tmp_path_factory.mktemp("shop") / "project")
    if language == "perl":
        project.put(".yanxi/lang-templates/perl.json", PERL_TEMPLATE)
    project.put("package.json", '{"type": "module"}')
    project.put("source/modules/stock/helpers.py", shops.PYTHON_HELPERS)
    for name, source in shops.sources(language).items():
        project.put(f"source/modules/{name}/{name}{EXTENSIONS[language]}", source)
        project.put(
            f"source/modules/{name}/module.json", contract(name, language=language, **shops.CONTRACTS[name])
        )
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "YANXI_HOME", str(tmp_path_factory.mktemp("home")))
        answer = project.call("module_wire")
        project.close()
    assert "serve with" in answer and "not enforced" not in answer, answer
    return Router(project.root, language)


@pytest.fixture(scope="module")
def server(router):
    with router.serving() as started:
        yield started


def failure(answer):
    status, body = answer
    assert body["error"].keys() == {"code", "message", "retryable", "source_module"}
    return status, body["error"]["code"]


def test_command_line_reads_values_by_the_schema_and_runs_hooks_in_order(router):
    log = router.root / "hooks.log"
    log.unlink(missing_ok=True)
    words = ['{"deep": {"a": [1]}}', "zip=123", "count=2", "note=a=é", "flag=true"]
    expected = {"deep": {"a": [1]}, "zip": "123", "count": 2, "note": "a=é", "flag": True}
    assert router.run("orders.echo", *words) == (0, expected)
    assert log.read_text().splitlines() == HOOKS


def test_command_line_exit_statuses(router):
    assert router.run("stock", "count=1") == (0, {"left": 4})
    assert failure(router.run("orders.place", "count=9")) == (1, "OUT_OF_STOCK")
    assert failure(router.run("orders")) == (2, "NOT_FOUND")
    assert failure(router.run("stock", "count")) == (2, "BAD_REQUEST")
    status, usage = router.run()
    assert status == 2 and "orders.place" in usage


def test_a_stopped_server_tears_down(router):
    log = router.root / "hooks.log"
    log.unlink(missing_ok=True)
    with router.serving() as started:
        assert started.ask("GET", "/health") == (200, {"ok": True})
        assert log.read_text().splitlines() == HOOKS[:2]
    assert log.read_text().splitlines() == HOOKS


def test_each_way_to_a_handler(server):
    assert server.ask("POST", "/api/orders/place", {"count": 2}) == (200, {"left": 3})
    assert server.ask("POST", "/api/stock", {"count": 1}) == (200, {"left": 4})
    assert server.ask("POST", "/api/", {"module": "stock", "count": 1}) == (200, {"left": 4})
    assert server.ask("POST", "/api/", {"module": "orders", "entry": "echo", "a": "é"}) == (200, {"a": "é"})
    assert server.ask("POST", "/api", {"module": "orders.echo", "a": 1}) == (200, {"a": 1})
    assert server.ask("POST", "/api/orders/echo", {"module": "kept"}) == (200, {"module": "kept"})
    assert server.ask("POST", "/api/orders/number") == (200, {"result": 7})


def test_declared_routes(server):
    assert server.ask("GET", "/orders/12?n=3&s=a+%C3%A9") == (200, {"zip": "12", "n": 3, "s": "a é"})
    assert server.ask("GET", "/orders/a%2Fb") == (200, {"zip": "a/b"})
    assert server.ask("GET", "/orders/count") == (200, {})
    assert server.ask("PUT", quote("/o'\"`${x}@TABLE@\\/4")) == (200, {"count": 4})
    assert failure(server.ask("DELETE", "/orders/12")) == (405, "METHOD_NOT_ALLOWED")


def test_middleware(server):
    assert server.ask("POST", "/api/orders/echo", {"token": "good"}) == (200, {"user": "known"})
    assert server.ask("POST", "/api/orders/echo", {"stamp": True}) == (200, {"by": "echo"})
    denied = {"code": "DENIED", "message": "bad token", "retryable": False, "source_module": "guard"}
    assert server.ask("GET", "/orders/1?token=bad") == (422, {"error": denied})
    assert server.ask("POST", "/api/stock", {"token": "bad", "count": 0}) == (200, {"left": 5})


REQUESTS = [
    # Private entries.
    ("POST", "/api/desk/greet", {}, 200, {}),
    ("POST", "/api/desk/hidden", {}, 404, "NOT_FOUND"),
    ("POST", "/api/", {"module": "desk", "entry": "hidden"}, 404, "NOT_FOUND"),
    ("POST", "/api/guard/admin", {"role": "admin"}, 404, "NOT_FOUND"),
    ("POST", "/hidden", {}, 404, "NOT_FOUND"),
    # Declared routes only.
    ("POST", "/api/front/show", {}, 404, "NOT_FOUND"),
    ("POST", "/api/front/unrouted", {}, 404, "NOT_FOUND"),
    ("POST", "/api/front.unrouted", {}, 404, "NOT_FOUND"),
    ("POST", "/api/", {"module": "front", "entry": "unrouted"}, 404, "NOT_FOUND"),
    ("POST", "/api/", {"module": "front.unrouted"}, 404, "NOT_FOUND"),
    # Middleware of one entry, inside that of its module.
    ("POST", "/api/desk/purge", {"role": "admin"}, 200, {"role": "admin"}),
    ("POST", "/api/desk/purge", {"role": "guest"}, 403, "FORBIDDEN"),
    ("POST", "/api/desk/purge", {"role": "admin", "token": "bad"}, 422, "DENIED"),
    ("POST", "/api/desk/judged", {"verdict": True}, 200, {"verdict": True}),
    ("POST", "/api/desk/judged", {"verdict": False}, 403, "FORBIDDEN"),
    ("POST", "/api/desk/judged", {"verdict": None}, 403, "FORBIDDEN"),
    ("POST", "/api/desk/judged", {"verdict": ""}, 403, "FORBIDDEN"),
    ("POST", "/api/desk/judged", {"verdict": 0}, 403, "FORBIDDEN"),
    ("POST", "/api/desk/withheld", {}, 403, "FORBIDDEN"),
    (
        "POST",
        "/api/desk/layered",
        {"token": "good"},
        200,
        {"wrapped": {"user": "known", "after_check": "known"}},
    ),
    ("POST", "/api/desk/layered", {"user": "u", "stamp": True}, 200, {"by": "layered"}),
    # The schema applies to what the handler would get, wherever that came from.
    ("POST", "/api/desk/pay?amount=-5", {"amount": 5}, 400, "BAD_REQUEST"),
    ("POST", "/api/desk/pay?amount=5&nickname=12", {}, 200, {"amount": 5, "nickname": "12"}),
    ("POST", "/api/desk/pay", {"amount": 5, "token": "good"}, 400, "BAD_REQUEST"),
    ("POST", "/api/desk/pay", {"amount": -5, "token": "bad"}, 422, "DENIED"),
    ("POST", "/api/desk/pay", b'{"amount": 5, "rate": 1e999}', 400, "BAD_REQUEST"),
    ("POST", "/api/desk/pay", b'{"amount": 5, "tree": ' + b"[" * 300 + b"]" * 300 + b"}", 400, "BAD_REQUEST"),
    ("PUT", quote("/o'\"`${x}@TABLE@\\/four"), None, 400, "BAD_REQUEST"),
]


def test_a_router_is_closed_by_default(server):
    for method, path, body, status, expected in REQUESTS:
        answer = server.ask(method, path, body)
        assert (answer if status == 200 else failure(answer)) == (status, expected), (path, body)


def test_input_is_checked_against_the_schema(server):
    for given, fault in INPUTS:
        status, body = server.ask("POST", "/api/desk/pay", given)
        assert bool(value_problems(PAYMENT, given)) == bool(fault), given
        if fault:
            assert (status, body.get("error", {}).get("message")) == (400, fault), given
        else:
            assert (status, body) == (200, given)


def test_the_command_line_is_guarded_too(router):
    assert failure(router.run("desk.hidden")) == (2, "NOT_FOUND")
    assert failure(router.run("desk.pay", "amount=-5")) == (2, "BAD_REQUEST")
    assert failure(router.run("desk.purge")) == (1, "FORBIDDEN")
    assert router.run("front.unrouted", "a=1") == (0, {"a": 1})
    usage = router.run()[1]
    assert "hidden" not in usage and len(usage.partition("Handlers:")[2].split()) == 16


@pytest.mark.parametrize("as_value", [False, True], ids=["raised", "returned in Go"])
def test_an_exception_goes_to_the_log_and_not_to_the_client(router, as_value):
    with router.serving() as started:
        answer = started.ask("POST", "/api/orders/crash", {"as_value": as_value})
    assert failure(answer) == (500, "INTERNAL")
    assert "boom" not in str(answer)
    assert "boom" in (router.root.parent / "server.log").read_text()


def test_the_error_envelope(server):
    def error(code, message, retryable=False):
        return {
            "error": {"code": code, "message": message, "retryable": retryable, "source_module": "orders"}
        }

    assert server.ask("POST", "/api/orders/place", {"count": 6}) == (
        422,
        error("OUT_OF_STOCK", "only 5 left", True),
    )
    assert server.ask("POST", "/api/orders/refuse") == (422, error("ERROR", "no"))
    assert server.ask("POST", "/api/orders/echo", {"error": ""}) == (200, {"error": ""})


def test_bad_requests_are_refused_and_the_server_goes_on(server):
    for path in ("/api/orders/start", "/api/guard/check", "/api/orders/constructor", "/api/none", "/x", "/"):
        assert failure(server.ask("POST", path, {})) == (404, "NOT_FOUND")
    for body in (b"{", b"[1]", b"null", b"{} {}", b'{"a": NaN}', b"[" * 50_000):
        assert failure(server.ask("POST", "/api/orders/echo", body)) == (400, "BAD_REQUEST")
    for body in ({}, {"module": ["stock"]}):
        assert failure(server.ask("POST", "/api/", body)) == (400, "BAD_REQUEST")
    assert failure(server.ask("GET", "/api/orders/echo")) == (405, "METHOD_NOT_ALLOWED")
    assert failure(server.ask("POST", "/api/orders/echo", {"a": "x" * (2 << 20)})) == (413, "TOO_LARGE")
    assert failure(server.ask("POST", "/api/orders/echo", {}, {"Sec-Fetch-Site": "cross-site"})) == (
        403,
        "FORBIDDEN",
    )
    assert server.ask("POST", "/api/orders/echo", {}) == (200, {})


def test_health_asks_each_module(router, server):
    (router.root / "sick").write_text("false")
    try:
        assert failure(server.ask("GET", "/health")) == (503, "HOOK_FAILED")
    finally:
        (router.root / "sick").unlink()


def test_health_is_judged_as_in_stage_five(router, server):
    try:
        for unwell in ('{"ok": false}', '{"healthy": false}', '{"status": "DOWN"}', '"unhealthy"'):
            (router.root / "sick").write_text(unwell)
            assert failure(server.ask("GET", "/health")) == (503, "HOOK_FAILED")
        (router.root / "sick").write_text('{"status": "up", "ok": {"disk": 1}}')
        assert server.ask("GET", "/health") == (200, {"ok": True})
    finally:
        (router.root / "sick").unlink()
