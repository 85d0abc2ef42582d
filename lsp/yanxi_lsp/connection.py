"""Runs one editor's server on one connection."""

import asyncio

from pygls.io_ import run_async

from yanxi.tools.tool import Client
from yanxi_lsp import (
    code_actions,
    completion,
    hover,
    lenses,
    navigation,
    overview,
    synchronisation,
    syncing,
    tool_requests,
)
from yanxi_lsp.reporting import Reporter
from yanxi_lsp.server import EditorServer

_FEATURES = (
    synchronisation,
    code_actions,
    completion,
    hover,
    lenses,
    navigation,
    overview,
    syncing,
    tool_requests,
)
_SECONDS_BETWEEN_LOOKS_FOR_A_PROJECT = 2


async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, client: Client) -> None:
    server = EditorServer(client)
    for feature in _FEATURES:
        feature.register(server)
    server.protocol.set_writer(writer)
    reporter = Reporter(server)
    jobs = (server.deliver(writer, reporter.report), reporter.follow_graphs(), _await_projects(server))
    background = [asyncio.create_task(job) for job in jobs]
    try:
        await run_async(server.protocol.exited, reader, server.protocol)
    finally:
        server.protocol.exited.set()
        server.leave_all()
        for task in background:
            task.cancel()
        await asyncio.gather(*background, return_exceptions=True)


async def _await_projects(server: EditorServer) -> None:
    """A folder becomes a project when `yanxi init` runs in it, and until then nothing watches it."""
    while await server.lacks_project.wait():
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS_FOR_A_PROJECT)
        server.follow_folders()
