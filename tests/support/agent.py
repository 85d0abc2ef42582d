"""A real MCP client, the official SDK's, talking to a real `yanxi mcp`."""

import os
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support.processes import YANXI


class Agent:
    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def result(self, tool, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        """The text of an answer, which must not be an error."""
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def refusal(self, tool, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    def tools(self):
        return self.portal.call(self.client.list_tools).tools


@contextmanager
def agent(folder, *options, **client_settings):
    server = StdioServerParameters(
        command=YANXI[0], args=[*YANXI[1:], "mcp", *options], cwd=str(folder), env=dict(os.environ)
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **client_settings)) as client,
    ):
        yield Agent(portal, client)
