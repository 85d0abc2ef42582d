import os
import select
import subprocess

import pytest

from tests.support.processes import YANXI, daemons, wait_for


def test_piped_lines_run_in_the_daemon_and_a_mistake_does_not_end_the_shell(shop, private_home):
    done = shop.run("shell", stdin='/raed stock\n/read "stock\n\n/read stock\n/help\n/quit\n/read orders\n')
    assert "did you mean `read`" in done.stderr and "no closing quotation" in done.stderr
    assert "# stock" in done.stdout and "/discover" in done.stdout and "# orders" not in done.stdout
    assert done.returncode == 2 and daemons(private_home)


def test_plain_words_search_whatever_they_look_like(shop):
    done = shop.run("shell", stdin="--reserve it's\n")
    assert done.returncode == 0 and "stock" in done.stdout


def test_a_terminal_has_completion_and_history(shop, private_home):
    ours, theirs = pytest.importorskip("pty").openpty()
    environment = dict(os.environ, TERM="xterm", PROMPT_TOOLKIT_NO_CPR="1")
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    shell = subprocess.Popen([*YANXI, "shell"], cwd=shop.root, env=environment, **streams)
    screen = bytearray()

    def expect(*texts):
        def has_appeared():
            while select.select([ours], [], [], 0)[0]:
                screen.extend(os.read(ours, 1 << 16))
            rest = bytes(screen)
            for text in texts:
                _, found, rest = rest.partition(text)
            return found

        wait_for(has_appeared)
        screen.clear()

    try:
        expect(b"yanxi>")
        os.write(ours, b"/read pay")
        expect(b"payments")
        os.write(ours, b"\t\r")
        expect(b"# payments", b"yanxi>")
        os.write(ours, b"\x04")
        assert shell.wait(60) == 0
    finally:
        shell.kill()
        shell.wait()
        os.close(ours)
        os.close(theirs)
    assert "/read payments" in (private_home / "shell-history").read_text()
