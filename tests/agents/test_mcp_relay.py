"""The relay on its own, against connections that misbehave."""

import io
import json
import socket

import pytest

from yanxi.cli.mcp_relay import McpRelay


def relayed(connect, messages, monkeypatch, capsys):
    lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    assert McpRelay(connect, {}).run() == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_call_that_reaches_no_daemon_is_failed_once(monkeypatch, capsys):
    def connect():
        raise ConnectionResetError

    (reply,) = relayed(connect, [{"id": 0, "method": "ping"}, {"method": "note"}], monkeypatch, capsys)
    assert reply["id"] == 0 and "cannot be reached" in reply["error"]["message"]


@pytest.mark.parametrize("identifier", [0, 7, ""])
def test_a_cancelled_call_is_not_waited_for(identifier, monkeypatch, capsys):
    # With no limit, a relay that still waited would never return.
    monkeypatch.setattr("yanxi.cli.mcp_relay._SECONDS_FOR_LAST_ANSWERS", None)
    ours, silent = socket.socketpair()
    cancel = {"method": "notifications/cancelled", "params": {"requestId": identifier}}
    with silent:
        assert (
            relayed(lambda: ours, [{"id": identifier, "method": "ping"}, cancel], monkeypatch, capsys) == []
        )
