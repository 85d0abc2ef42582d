"""The barest stdio clients for LSP and MCP, which add the same small cost to Yanxi and to its peers."""

import itertools
import json
import queue
import subprocess
import threading
import time

SECONDS_FOR_AN_ANSWER = 180


class Server:
    def __init__(self, command, folder, environment):
        self.folder = folder
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._messages = queue.SimpleQueue()
        self._identifiers = itertools.count(1)
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.stdin.close()
        try:
            self.process.wait(3)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def notify(self, method, parameters, **more):
        self.process.stdin.write(
            self._framed(
                json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more}).encode()
            )
        )
        self.process.stdin.flush()

    def request(self, method, parameters):
        identifier = next(self._identifiers)
        self.notify(method, parameters, id=identifier)
        reply = self.until(lambda message: message.get("id") == identifier and "method" not in message)
        assert "error" not in reply, reply
        return reply["result"]

    def until(self, wanted):
        deadline = time.monotonic() + SECONDS_FOR_AN_ANSWER
        while not wanted(message := self._messages.get(timeout=max(deadline - time.monotonic(), 0))):
            pass
        return message

    def _listen(self):
        while body := self._next():
            self._messages.put(json.loads(body))


class Mcp(Server):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.request(
            "initialize",
            {
                "protocolVersion": "2025-06-18",
                "capabilities": {},
                "clientInfo": {"name": "bench", "version": "1"},
            },
        )
        self.notify("notifications/initialized", {})
        self.tools = self.request("tools/list", {})["tools"]

    def call(self, tool, **arguments):
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return result["content"][0]["text"]

    def _framed(self, body):
        return body + b"\n"

    def _next(self):
        return self.process.stdout.readline()


class Lsp(Server):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        root = self.folder.as_uri()
        folders = [{"uri": root, "name": "bench"}]
        self.request(
            "initialize",
            {"processId": None, "rootUri": root, "workspaceFolders": folders, "capabilities": {}},
        )
        self.notify("initialized", {})

    def document(self, path):
        return {"uri": (self.folder / path).as_uri()}

    def open(self, path):
        item = {
            **self.document(path),
            "languageId": "python",
            "version": 0,
            "text": (self.folder / path).read_text("utf-8"),
        }
        self.notify("textDocument/didOpen", {"textDocument": item})

    def until_marked(self, path, word, is_marked=True):
        """Wait for diagnostics of a file that do, or do not, hold a word."""

        def wanted(message):
            published = (
                message["params"] if message.get("method") == "textDocument/publishDiagnostics" else {}
            )
            is_ours = published.get("uri") == self.document(path)["uri"]
            return (
                is_ours and any(word in found["message"] for found in published["diagnostics"]) == is_marked
            )

        self.until(wanted)

    def _framed(self, body):
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def _next(self):
        length = 0
        while header := self.process.stdout.readline().strip():
            if header.lower().startswith(b"content-length"):
                length = int(header.partition(b":")[2])
        return self.process.stdout.read(length)
