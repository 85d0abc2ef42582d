"""The daemon's end of a command's connection: runs the command in a thread and sends its output as frames."""

import asyncio
from collections.abc import Callable

from yanxi.server import wire
from yanxi.server.session import Session

RunCommand = Callable[[Session], int]

_MOST_UNREAD_BYTES = 64 << 20


def frame_sender(writer: asyncio.StreamWriter) -> Callable[[bytes, str], None]:
    """A `Session.send` that any thread may call. A client that has stopped reading is cut off."""
    loop = asyncio.get_running_loop()

    def write(data: bytes) -> None:
        if writer.transport.get_write_buffer_size() > _MOST_UNREAD_BYTES:
            writer.transport.abort()
        elif not writer.is_closing():
            writer.write(data)

    def send(channel: bytes, text: str) -> None:
        loop.call_soon_threadsafe(write, wire.frame(channel, text))

    return send


async def serve_command(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, session: Session, run: RunCommand
) -> None:
    def note_hang_up(reading: "asyncio.Future[bytes]") -> None:
        if not reading.cancelled():
            reading.exception()
        session.hung_up.set()

    hang_up = asyncio.ensure_future(reader.read(1))
    hang_up.add_done_callback(note_hang_up)
    try:
        writer.write(wire.frame(wire.EXIT, str(await asyncio.to_thread(run, session))))
        await writer.drain()
    except asyncio.CancelledError:
        writer.write(wire.failure("the daemon was stopped"))
        raise
    finally:
        hang_up.cancel()
