"""Times a rename or a changed signature from its save to the diagnostics of another file that uses it."""

from typing import NamedTuple

from tests.bench.bench import row


class Change(NamedTuple):
    old: str
    new: str
    """With `{}` for the round's number."""
    user: str
    """A file that the change breaks."""
    word: str
    """What the finding there says."""

    def edit(self, text, turn, mended=False):
        assert text.count(self.old) == 1, self.old
        if mended:
            return f"{text}\n# {turn}\n"
        return text.replace(self.old, self.new.format(turn))


class Changes(NamedTuple):
    path: str
    """The file that holds both the function and the method, so that each change parses as much."""
    function_rename: Change
    method_rename: Change
    signature: Change


def measure(bench, folder, changes):
    """The project is committed first, since comparing with the baseline is part of the work."""
    bench.commit_all(folder)
    bench.command(folder, "check")

    def breaking_saves(change):
        times = bench.saves(editor, changes.path, change.edit, change.word, marked_path=change.user)
        # Every other save mends the use, and is left out.
        return times[::2]

    with bench.editor(folder) as editor:
        function = breaking_saves(changes.function_rename)
        row("A function's rename → marked in another file", function)
        for work, change in (
            ("A method's rename", changes.method_rename),
            ("A changed signature", changes.signature),
        ):
            row(f"{work} → marked in another file", breaking_saves(change), function, "function:", within=1.5)
