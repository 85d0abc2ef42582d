"""How the work tree differs from a commit, file by file, with the files that git does not track yet."""

import codecs
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from yanxi.model import paths
from yanxi.model.positions import with_plain_line_ends
from yanxi.workspace import git
from yanxi.workspace.reading import for_display, read_file

_LONGEST_PATCH = 200_000
_LONGEST_DIFF = 2_000_000
_DIFF_OPTIONS = ("--relative", "--find-renames", "--unified=3", "--src-prefix=a/", "--dst-prefix=b/")
_SECTION = re.compile(rb"^(?=diff --git )", re.MULTILINE)
_PATH = re.compile(rb"^(?:\+\+\+ |--- |rename to )(?!/dev/null)(.*?)\t?$", re.MULTILINE)
_HUNK = re.compile(r"@@ -\S+ \+(\d+)")
_CREDENTIALS = re.compile(
    r"\.env\.(?!(.*\.)?(example|sample|template)$).*|.*\.(env|pem|key)|\.(netrc|npmrc|pypirc)"
    r"|credentials\.json|id_(rsa|dsa|ecdsa|ed25519)",
    re.IGNORECASE,
)


class Patch(NamedTuple):
    path: str
    text: str
    lines: frozenset[int] = frozenset()
    """Today's lines that were added or changed, and each that stands just before removed ones."""
    left_out: str = ""
    """Why there is no text."""


def patches_since(root: Path, commit: str) -> list[Patch]:
    """Past the limits on size, a patch keeps its path and its lines but loses its text."""
    found, room = [], _LONGEST_DIFF
    for patch in (*_tracked(root, commit), *_untracked(root)):
        # A packet is written to be handed to someone else, often another company's model.
        if _CREDENTIALS.fullmatch(paths.basename(patch.path)):
            patch = patch._replace(text="", left_out="its name suggests that it holds credentials")
        elif len(patch.text) > _LONGEST_PATCH:
            patch = patch._replace(text="", left_out=f"its diff is over {_LONGEST_PATCH:,} characters")
        elif len(patch.text) > room:
            patch = patch._replace(text="", left_out=f"the whole diff is over {_LONGEST_DIFF:,} characters")
        room -= len(patch.text)
        found.append(patch)
    return sorted(found, key=lambda patch: patch.path)


def _tracked(root: Path, commit: str) -> Iterator[Patch]:
    for section in _SECTION.split(git.run(root, "diff", *_DIFF_OPTIONS, commit, "--"))[1:]:
        text = section.decode(errors="replace").replace("\r\n", "\n").removesuffix("\n")
        yield Patch(_path_in(section.partition(b"\n@@")[0]), text, frozenset(_changed_lines(text)))


def _path_in(header: bytes) -> str:
    """The last path that a header names is today's. With no hunk, its first line names one path twice."""
    both = header.partition(b"\n")[0].removeprefix(b"diff --git ")
    spelt = [both[len(both) // 2 + 1 :], *_PATH.findall(header)][-1]
    path = os.fsdecode(codecs.escape_decode(spelt[1:-1])[0] if spelt.startswith(b'"') else spelt)
    return path if b"\nrename to " in header and b"\n+++ " not in header else path[len("b/") :]


def _changed_lines(text: str) -> Iterator[int]:
    number = None
    removed = False
    for line in [*text.split("\n"), " "]:
        hunk = _HUNK.match(line)
        if number is not None and removed and line[:1] not in ("+", "-", "\\"):
            # Nothing took the place of what was removed, so the change belongs to the line before.
            yield number - 1
            removed = False
        if hunk:
            number = int(hunk[1])
        elif number is not None and line.startswith("-"):
            removed = removed or bool(line[1:].strip())
        elif number is not None and not line.startswith("\\"):
            if line.startswith("+"):
                yield number
            number, removed = number + 1, False


def _untracked(root: Path) -> Iterator[Patch]:
    for spelt in filter(None, git.run(root, "ls-files", "--others", "--exclude-standard", "-z").split(b"\0")):
        path = os.fsdecode(spelt)
        # A link may lead out of the project, to something that no reviewer should be handed.
        if os.path.islink(root / path):
            yield Patch(path, "", left_out="a new symbolic link")
            continue
        content = read_file(str(root / path))
        if content.problem or b"\0" in content.data:
            yield Patch(path, "", left_out=f"new, and {content.problem or 'binary'}")
            continue
        text = with_plain_line_ends(for_display(path, content.data))
        lines = text.removesuffix("\n").split("\n") if text else []
        header = ["--- /dev/null", f"+++ b/{path}", f"@@ -0,0 +1,{len(lines)} @@"]
        body = [f"+{line}" for line in lines]
        yield Patch(path, "\n".join([*header, *body]), frozenset(range(1, len(lines) + 1)))
