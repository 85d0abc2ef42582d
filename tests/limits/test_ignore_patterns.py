"""`.gitignore` lines mean what they mean to git, and none of them can stall a scan."""

import os
import random
import re
import subprocess
import sys

import pytest

from yanxi.model import paths
from yanxi.workspace.loading.ignoring import Ignoring

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")

NAMES = ["a", "b", "ab", "aab", "ba", "a.b", "A", "1", "a b", "a ", "-", "]", "[", "!a", "#a", "*", "\\", "é"]
NAMES += [os.fsdecode(b"\xff")]
PIECES = ["a", "a", "b", "b", "*", "*", "*", "/", "/", "**", "**/", "/**", "/**/", "?", ".", " ", "\\ ", "é"]
PIECES += [
    "[ab]",
    "[!a]",
    "[^b]",
    "[a-b]",
    "[b-a]",
    "[]]",
    "[a-]",
    "[/a]",
    "[[:alpha:]]",
    "[[:none:]]",
    "[[:a]",
]
PIECES += ["[[:digit:]-b]", "[\\]-a]", "[", "]", "-", "\\", "\\*", "\\/", "!", "\\!", "#", "\\#", NAMES[-1]]
# Against its own manual, git 2.39 lets `a**/b` cross folders, though not `?**/b`.
UNSETTLED = re.compile(r"^(?=.*/)[^*?\[\\]*[^*?\[\\/]\*\*+(\\?/| *$)")


def ignored_by_git(root, listed):
    asked = b"".join(os.fsencode(f"./{path}") + b"\0" for path in listed)
    command = ["git", "-c", f"core.excludesFile={os.devnull}", "check-ignore", "--stdin", "-z"]
    done = subprocess.run(command, cwd=root, input=asked, capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    return {os.fsdecode(path)[2:] for path in done.stdout.split(b"\0") if path}


def ignored_by_yanxi(root, listed):
    ignoring, ignored = Ignoring(str(root)), set()
    ignoring.enter("", True)
    for path in sorted(listed):
        if paths.parent(path) in ignored or ignoring.skips(path, listed[path]):
            ignored.add(path)
        elif listed[path]:
            ignoring.enter(path, True)
    return ignored


@pytest.fixture
def listed(tmp_path):
    """Whether each path of a new repository is a folder."""
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    folders = ["", "a", "b", "a/a", "a/b", "a/ab", "b/a", "a/b/a", "a/b/a/b", "a/a/b"]
    found = {paths.join(folder, name): False for folder in folders for name in NAMES}
    found |= dict.fromkeys(folders[1:], True)
    for path in sorted(found):
        (tmp_path / path).mkdir() if found[path] else (tmp_path / path).touch()
    return found


def test_random_lines_ignore_what_git_ignores(tmp_path, listed):
    chance, outcomes = random.Random(8), set()
    for _ in range(300):
        written = {}
        for folder in ("", "a"):
            lines = ["".join(chance.choices(PIECES, k=chance.randint(1, 5))) for _ in range(4)]
            lines = ["!" * (chance.random() < 0.3) + line for line in lines if not UNSETTLED.search(line)]
            written[folder] = chance.choice(["", "\ufeff"]) + chance.choice(["\n", "\r\n"]).join(lines)
            (tmp_path / folder / ".gitignore").write_bytes(os.fsencode(written[folder]))
        expected = ignored_by_git(tmp_path, listed)
        assert ignored_by_yanxi(tmp_path, listed) == expected, written
        outcomes.add(frozenset(expected))
    assert len(outcomes) > 100


def test_a_linked_ignore_file_is_not_followed(tmp_path, listed):
    (tmp_path / "b/b").write_text("*\n")
    (tmp_path / ".gitignore").symlink_to("b/b")
    assert ignored_by_yanxi(tmp_path, listed) == ignored_by_git(tmp_path, listed) == set()
