from typing import Annotated

from pydantic import Field

from yanxi.knowledge.search.hits import Hit, Kind, Mode
from yanxi.model.errors import UserError
from yanxi.tools.tool import Answer, Call, Parameters, tool
from yanxi.workspace.services.search import LooseSearch, Search

_LONGEST_QUERY = 2000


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
    with call.fresh():
        search = call.workspace.service(Search)
        search.take_changes()
    return _answer(*search.index.search(query, parameters.top_k, parameters.kind, parameters.mode))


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
    return _answer(*search.index.search(query, parameters.top_k, "all", "bm25"))


def _checked(query: str) -> str:
    if not query.strip():
        raise UserError("`query` is empty; give some words or a name")
    if len(query) > _LONGEST_QUERY:
        raise UserError(f"`query` has {len(query):,} characters; the limit is {_LONGEST_QUERY:,}")
    return query.encode(errors="replace").decode()


def _answer(hits: list[Hit], note: str) -> Answer:
    lines = [f"{hit.path}:{hit.line} {hit.text}" for hit in hits] or ["No matches."]
    data = {"hits": [hit._asdict() for hit in hits]} | ({"note": note} if note else {})
    return Answer("\n".join(filter(None, [*lines, note])), data)
