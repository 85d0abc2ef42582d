import time
from typing import Annotated

from pydantic import Field

from yanxi.knowledge.search.hits import Hit, Kind, Mode, fused
from yanxi.model.errors import UserError
from yanxi.tools.tool import Answer, Call, Parameters, tool
from yanxi.workspace.services.search import LooseSearch, Search

_LONGEST_QUERY = 2000
_MORE_TO_FUSE = 25
_SECONDS_OF_PATIENCE = 15


class Question(Parameters):
    query: str
    top_k: Annotated[int, Field(ge=1, le=100)] = 5


class ProjectQuestion(Question):
    kind: Kind = "all"
    mode: Mode = "bm25"


@tool("search", "reads")
def module_search(call: Call, parameters: ProjectQuestion) -> Answer:
    """Search source, cards and memory by words or names."""
    query = _checked(parameters.query)
    most, kind = parameters.top_k, parameters.kind
    if parameters.mode == "bm25":
        return _answer(_fresh_search(call).index.by_words(query, most, kind))
    if parameters.mode == "vector":
        return _answer(*_by_meaning(call, query, most, kind))
    near, note = _by_meaning(call, query, most + _MORE_TO_FUSE, kind)
    exact = call.workspace.service(Search).index.by_words(query, most + _MORE_TO_FUSE, kind)
    return _answer(fused(exact, near)[:most], note)


@tool("search-loose", "reads")
def module_search_loose(call: Call, parameters: Question) -> Answer:
    """Search the text files of any folder, project or not."""
    query = _checked(parameters.query)
    call.workspace = call.client.workspaces.at(call.folder)
    # `call.fresh` would hold the folder, and so allow writes in what may be somebody else's code.
    with call.workspace.fresh():
        search = call.workspace.service(LooseSearch)
        search.take_changes()
    search.look_at_other_files()
    return _answer(search.index.by_words(query, parameters.top_k, "all"))


def _fresh_search(call: Call) -> Search:
    with call.fresh():
        search = call.workspace.service(Search)
        search.take_changes()
    return search


def _by_meaning(call: Call, query: str, most: int, kind: Kind) -> tuple[list[Hit], str]:
    """A daemon answers from what is embedded and goes on behind; without one, the work is done now."""
    deadline = time.monotonic() + _SECONDS_OF_PATIENCE
    while True:
        hits, embedded, total = _fresh_search(call).index.by_meaning(query, most, kind)
        if embedded == total:
            return hits, ""
        if call.workspace.live and time.monotonic() > deadline:
            return hits, f"Only {embedded:,} of {total:,} passages are embedded so far; ask again later."


def _checked(query: str) -> str:
    if not query.strip():
        raise UserError("`query` is empty; give some words or a name")
    if len(query) > _LONGEST_QUERY:
        raise UserError(f"`query` has {len(query):,} characters; the limit is {_LONGEST_QUERY:,}")
    return query.encode(errors="replace").decode()


def _answer(hits: list[Hit], note: str = "") -> Answer:
    lines = [f"{hit.path}:{hit.line} {hit.text}" for hit in hits] or ["No matches."]
    data = {"hits": [hit._asdict() for hit in hits]} | ({"note": note} if note else {})
    return Answer("\n".join(filter(None, [*lines, note])), data)
