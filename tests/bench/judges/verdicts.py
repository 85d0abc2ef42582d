"""Draws seeded breaking edits, and records what a judge says of them. Yanxi has no part in either."""

import json
import os
import random
import re
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from tests.bench.code_bases import check_out
from tests.bench.judges.judge_clients import open_judge

KINDS = (
    "rename-function",
    "rename-method",
    "rename-field",
    "rename-constant",
    "rename-keyword",
    "add-parameter",
    "add-interface-method",
    "remove-member",
    "delete-file",
    "move-file",
)
_SUFFIXES = {"python": (".py",), "go": (".go",), "typescript": (".ts", ".tsx", ".mts", ".cts")}

_COUNTED_PER_KIND = 5
_MOST_TRIES_PER_KIND = 20
_NOT_EDITED = re.compile(r"(^|/)(tests?|__tests__|testdata|generated)/|_test\.go$|\.(test|spec|d)\.")


def verdicts_of(base, work, seed):
    """The judge's `calls`, and the `edits` that it tried, each with the new `errors` that it caused."""
    file = work / "verdicts" / f"{base.package.replace('/', '-')}-seed-{seed}.json"
    if not file.exists():
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch).resolve() / base.name
            lay_out(base, work, root)
            with open_judge(base.language, work, root) as judge:
                verdicts = _Trial(base.language, root, judge).run(seed)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".part").write_text(json.dumps(verdicts))
        file.with_suffix(".part").replace(file)
    return json.loads(file.read_text())


def lay_out(base, work, root):
    check_out(base, work, root)
    # Debian leaves `go.mod` out of some packages.
    if base.language == "go" and not (root / "go.mod").exists():
        (root / "go.mod").write_text(f"module {base.folder}\n")


@contextmanager
def applied(edit, root):
    file = root / edit["path"]
    original = file.read_bytes()
    destination = root / edit["moved_to"] if "moved_to" in edit else None
    if destination:
        destination.parent.mkdir(exist_ok=True)
        file.rename(destination)
    elif edit["kind"] == "delete-file":
        file.unlink()
    else:
        content = original
        for start, end, text in sorted(edit["replacements"], reverse=True):
            # What is removed leaves its line breaks, so that the lines below keep their numbers.
            content = (
                content[:start] + text.encode() + b"\n" * original.count(b"\n", start, end) + content[end:]
            )
        file.write_bytes(content)
    try:
        yield
    finally:
        if destination:
            destination.unlink()
            if not os.listdir(destination.parent):
                destination.parent.rmdir()
        file.write_bytes(original)


def new_findings(before, after, edit, original):
    """Those of `after` that `before` lacks. `original` is the edited file's content before the edit.

    Messages are not compared, since an old finding's message may spell the changed name.
    """
    remaining = Counter((*_place_after(edit, original, finding), finding["code"]) for finding in before)
    old_messages = {(finding["path"], finding["message"]) for finding in before}
    new = []
    # Of several findings on a line, those whose message is known are taken for the old ones.
    for finding in sorted(
        after, key=lambda finding: (finding["path"], finding["message"]) not in old_messages
    ):
        key = finding["path"], finding["line"], finding["code"]
        remaining[key] -= 1
        if remaining[key] < 0:
            new.append(finding)
    return sorted(new, key=lambda finding: (finding["path"], finding["line"]))


def _place_after(edit, original, finding):
    if finding["path"] != edit["path"]:
        return finding["path"], finding["line"]
    line = finding["line"]
    line_start = sum(map(len, original.splitlines(keepends=True)[: line - 1]))
    added_lines = sum(text.count("\n") for start, _, text in edit["replacements"] if start <= line_start)
    return edit.get("moved_to", edit["path"]), line + added_lines


class _Trial:
    def __init__(self, language, root, judge):
        self.language, self.root, self.judge = language, root, judge
        files = (
            file for file in sorted(root.rglob("*")) if file.suffix in _SUFFIXES[language] and file.is_file()
        )
        self.texts = {file.relative_to(root).as_posix(): file.read_text("utf-8") for file in files}
        self.restored_paths = []
        self.old_errors = judge.errors([])

    def run(self, seed):
        calls = self.judge.method_calls()
        candidates = self._candidates()
        tried = []
        for kind in KINDS:
            pool = [edit for edit in candidates if edit["kind"] == kind]
            random.Random(f"{seed} {kind}").shuffle(pool)
            counted = 0
            for edit in pool[:_MOST_TRIES_PER_KIND]:
                errors = self._errors_from(edit)
                if errors is not None:
                    tried.append({**edit, "errors": errors})
                if errors:
                    counted += 1
                if counted == _COUNTED_PER_KIND:
                    break
        # An error that comes and goes on unedited code was not caused by any edit.
        unsteady = _keys(self.judge.errors(self.restored_paths)) - _keys(self.old_errors)
        for edit in tried:
            edit["errors"] = [error for error in edit["errors"] if not _keys([error]) & unsteady]
        return {"calls": calls, "edits": tried, "old_errors": len(self.old_errors), "unsteady": len(unsteady)}

    def _candidates(self):
        """Edits outside tests and generated code, to a name that is written somewhere else too."""
        everything = "\n".join(self.texts.values())
        word_counts = Counter(re.findall(r"\w+", everything))
        keywords = set(re.findall(r"(\w+)=(?!=)", everything))
        edits = [edit for edit in self.judge.possible_edits() if word_counts[edit["name"].lstrip("#")] > 1]
        edits = [edit for edit in edits if "keyword" not in edit or edit["keyword"] in keywords]
        for path in sorted({edit["path"] for edit in edits}):
            file = PurePosixPath(path)
            if file.stem not in ("__init__", "index"):
                edit = {"path": path, "name": file.stem, "replacements": []}
                # In Go, a file's name means nothing, so it moves to another package.
                is_go = self.language == "go"
                moved_to = (
                    file.parent / "moved" / file.name if is_go else file.with_stem(f"{file.stem}_moved")
                )
                edits.append({**edit, "kind": "delete-file"})
                edits.append({**edit, "kind": "move-file", "moved_to": str(moved_to)})
        return [edit for edit in edits if not _NOT_EDITED.search(edit["path"])]

    def _errors_from(self, edit):
        """None for a TypeScript edit that breaks no file that spells the name: a full check takes seconds."""
        original = (self.root / edit["path"]).read_bytes()
        paths = [edit["path"], edit["moved_to"]] if "moved_to" in edit else [edit["path"]]
        changed, self.restored_paths = sorted({*self.restored_paths, *paths}), paths
        with applied(edit, self.root):
            if self.language == "typescript":
                spelling = [path for path, text in self.texts.items() if edit["name"] in text]
                if not new_findings(self.old_errors, self.judge.errors(changed, spelling), edit, original):
                    return None
                changed = []
            return new_findings(self.old_errors, self.judge.errors(changed), edit, original)


def _keys(errors):
    return {(error["path"], error["line"], error["code"]) for error in errors}
