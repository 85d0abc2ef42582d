"""Drives a real VS Code (code-server, in Chromium) with the packaged extension installed."""

import base64
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.support.processes import IN_CI, require_program, wait_for

EXTENSION = Path(__file__).parents[2] / "editors" / "vscode"
PATIENCE_SECONDS = 120
STATUS_ITEM = '[id="yanxi.yanxi.status"]'
_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.tips.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "files.autoSave": "off",
    "telemetry.telemetryLevel": "off",
    "json.schemaDownload.enable": False,
    "git.enabled": False,
    "editor.minimap.enabled": False,
    "extensions.ignoreRecommendations": True,
}


def install_extension(folder):
    """Builds the .vsix and installs it, as a user would. Gives the folder of extensions."""
    code_server, npm = _code_server(), require_program("npm")
    require_program("chromium")
    if not IN_CI:
        pytest.importorskip("playwright")
        if not (EXTENSION / "node_modules").is_dir():
            pytest.skip("run `npm ci` in editors/vscode")
    package, extensions = folder / "yanxi.vsix", folder / "extensions"
    subprocess.run([npm, "run", "package", "--", "--out", package], cwd=EXTENSION, check=True)
    subprocess.run(
        [*code_server, "--extensions-dir", extensions, "--install-extension", package],
        env=_environment(folder),
        check=True,
    )
    return extensions


@contextlib.contextmanager
def open_vscode(extensions, home, root, trusted=True):
    from playwright.sync_api import sync_playwright

    (home / "data" / "User").mkdir(parents=True)
    (home / "data" / "User" / "settings.json").write_text(json.dumps(_SETTINGS))
    with _serving(extensions, home, trusted) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=require_program("chromium"),
            # Nothing that the page asks for can leave this machine.
            args=["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = browser.new_page(viewport={"width": 1280, "height": 760}, locale="en-US")
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.goto(f"{address}?folder={quote(str(root))}")
        try:
            yield Window(page)
        except Exception:
            page.screenshot(path=home / "failure.png")
            print(f"The window, also in {home / 'failure.png'}:\n{page.inner_text('body')}")
            raise
        finally:
            browser.close()


class Window:
    """What a user can do and see. Each method waits until what it needs is on the screen."""

    def __init__(self, page):
        self.page = page

    def see(self, selector, text=None):
        found = self.page.locator(selector, has_text=text).locator("visible=true").first
        found.wait_for()
        return found

    def see_status(self, pattern):
        self.until(self.status(pattern))

    def status(self, pattern):
        return lambda: any(re.search(pattern, label) for label in self.labels(STATUS_ITEM))

    def see_problems(self, *patterns):
        """Waits until each pattern matches a row of the Problems panel."""
        rows = ".markers-panel .monaco-list-row"
        self.until(lambda: all(any(re.search(each, row) for row in self.labels(rows)) for each in patterns))

    def diagram(self):
        """The SVG in the architecture panel, or nothing while it is being replaced."""
        from playwright.sync_api import Error

        image = self.page.frame_locator("iframe.webview").frame_locator("#active-frame").locator("img")
        with contextlib.suppress(Error):
            source = image.evaluate("image => image.naturalWidth ? image.src : ''", timeout=2000)
            return base64.b64decode(source.partition(",")[2]).decode()
        return ""

    def labels(self, selector):
        return self.page.locator(selector).evaluate_all("all => all.map(one => one.ariaLabel ?? '')")

    def until(self, condition):
        return wait_for(condition, PATIENCE_SECONDS)

    def command(self, title, until=lambda: True):
        """The palette may redraw under the click and drop it, so a command is repeated until it shows."""

        def attempt():
            self._choose(f">{title}", title)
            with contextlib.suppress(AssertionError):
                return wait_for(until, 15)

        self.until(attempt)

    def showing(self, selector, text=None):
        return lambda: self.page.locator(selector, has_text=text).locator("visible=true").count()

    def open(self, path):
        name = path.rpartition("/")[2]
        self._choose(path, name)
        self.see(f'.monaco-editor.focused[data-uri$="{path}"]')

    def pick(self, label):
        """Chooses from the list that a command has put up."""
        self._row(label).click()

    def _choose(self, typed, label):
        from playwright.sync_api import TimeoutError

        # A window that is still settling may close the list, or have opened it before the extensions'
        # commands were known. Only a new list has those.
        def attempt():
            with contextlib.suppress(TimeoutError):
                self.page.keyboard.press("Escape")
                self.page.keyboard.press("F1")
                self.page.locator(".quick-input-box input").fill(typed, timeout=5000)
                self._row(label).click(timeout=10_000)
                return True

        self.until(attempt)

    def _row(self, label):
        return self.page.locator(".quick-input-list .label-name").get_by_text(label, exact=True).first


@contextlib.contextmanager
def _serving(extensions, home, trusted):
    log = home / "code-server.log"
    options = "--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-proxy"
    folders = ["--extensions-dir", extensions, "--user-data-dir", home / "data"]
    with log.open("w") as output:
        server = subprocess.Popen(
            [*_code_server(), *options.split(), *folders, *["--disable-workspace-trust"] * trusted],
            env=_environment(home),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield wait_for(lambda: re.search(r"listening on (http://127\S+/)", log.read_text()))[1]
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _code_server():
    # The launcher of conda-forge's build splits arguments at spaces and takes whichever node is on PATH.
    prefix = Path(require_program("code-server")).resolve().parents[1]
    return [prefix / "bin" / "node", prefix / "share" / "code-server" / "out" / "node" / "entry.js"]


def _environment(home):
    return {
        "HOME": str(home),
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath]),
        "YANXI_HOME": os.environ.get("YANXI_HOME", str(home)),
        "EXTENSIONS_GALLERY": "{}",
        # Otherwise VS Code takes PATH from a login shell.
        "VSCODE_CLI": "1",
    }
