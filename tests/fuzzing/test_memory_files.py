"""What is written is read back, and what was there stays, byte for byte."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fuzzing import made_of, seeded
from yanxi.knowledge.markdown import cell, prose
from yanxi.knowledge.memory import DECISION_ROWS, gist, read_decisions, read_notes
from yanxi.model.errors import UserError

texts = made_of(*"a模 \n|`#>]([-*:.\\", "<!--", "-->", "```", "<b>", "[2020-01-01]").map("x{}y".format)
files = made_of(
    *("\n", "\r\n", "\r", "\ufeff", "\0", " ", "```", "~~~", "<!--", "-->", "- old", "1. 旧 [2020-01-01]"),
    *("## ADR-007: Old\n", "## ADR-NEW\n", "| Number | 12 |", "- Status: x", "|", "\\"),
)


def folded(text):
    return " ".join(text.split())


@seeded
@given(texts)
def test_any_text_is_read_back_as_it_was(text):
    [note] = read_notes(f"- {prose(text)} [2027-01-02]\n")
    [decision] = read_decisions(f"## ADR-001: {prose(text)}\n| Decision | {cell(text)} |\n")
    assert note.text == decision.title == decision.rows["Decision"] == folded(text)


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        (r"grep `a\|b` in C:\temp", r"grep `a\|b` in C:\temp"),
        (r"\<b>", r"\\\<b>"),
        (r"\`<b>`", r"\\`<b>`"),
        ("``<b>", r"\`\`\<b>"),
    ],
)
def test_a_backslash_or_a_backtick_lets_no_markup_through(text, markdown):
    assert prose(text) == markdown


@seeded
@given(st.lists(st.dictionaries(st.sampled_from(list(DECISION_ROWS)), texts), max_size=3), st.data())
def test_decisions_are_read_alike_in_every_spelling(records, data):
    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    lines = [one_of("# Decisions", "# ADRs")]
    for number, rows in enumerate(records):
        heading = one_of(
            "## ADR-{}: Title", "### adr-{}\uff1aTitle", "#ADR-{} Title", "## ADR-{} \u2014 Title"
        )
        lines += [heading.format(number), one_of("", "| Field | Value |", "```\n```md\n- no\n```")]
        for row, text in rows.items():
            form = one_of("| {} | {} |", "|**{}**|{}", "- **{}:** {}", "* {}\uff1a{}", "{}: {}")
            label = one_of(row, row.upper(), f"\xa0{row}", DECISION_ROWS[row])
            lines.append(form.format(label, cell(text) if form[0] == "|" else prose(text)))
    text = one_of("", "\ufeff") + "\n".join(lines).replace("\n", one_of("\n", "\r\n", "\r", "\n\n"))
    assert read_decisions(text) == [
        (f"ADR-{number}", "Title", {row: folded(text) for row, text in rows.items()})
        for number, rows in enumerate(records)
    ]


@pytest.mark.parametrize(
    ("kind", "filename", "read"),
    [("lesson", "lessons-learned.md", read_notes), ("adr", "architecture-decisions.md", read_decisions)],
)
def test_adding_keeps_every_byte_and_is_done_once(project, kind, filename, read):
    project.call("memory_init")
    path = f"project-memory/{filename}"

    @seeded
    @given(files, texts.map(folded))
    def run(before, content):
        project.put(path, before)
        try:
            project.call("memory_write", kind=kind, content=content)
        except UserError as refusal:
            assert "ends inside a code block" in str(refusal)
            assert project.read(path) == before
            return
        after = project.read(path)
        *old, new = read(after)
        assert after.startswith(before)
        assert old == read(before)
        assert (new.rows["Decision"] if kind == "adr" else new.text) == content
        assert kind != "adr" or gist(new.number) not in [gist(each.number) for each in old]
        assert "Already" in project.call("memory_write", kind=kind, content=content.upper())
        assert project.read(path) == after

    run()
