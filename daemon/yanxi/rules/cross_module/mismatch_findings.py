"""The wording, links and data of the findings about members and calls, which several rules share."""

from yanxi.engine.database import Database
from yanxi.model.errors import closest, did_you_mean
from yanxi.model.findings import Finding
from yanxi.model.positions import Span
from yanxi.rules.cross_module.mismatch_proofs import fitted_at_baseline, had_member, with_changed_part
from yanxi.rules.suggestions import CLOSE_ENOUGH, rename_data
from yanxi.semantics.baseline import baseline_facts
from yanxi.semantics.code_graph import member_names
from yanxi.semantics.declared import defined_at
from yanxi.semantics.mismatches import Mismatch
from yanxi.semantics.new_names import new_keyword, new_member_name
from yanxi.semantics.targets import Symbol
from yanxi.syntax.summaries import TYPE_KINDS


def member_finding(db: Database, path: str, span: Span, owner: Symbol | None, name: str) -> Finding:
    if owner is None:
        return Finding(path, span, f"this value's type has no member `{name}`", data={"name": name})
    renamed = new_member_name(db, owner, name)
    is_named_type = owner.kind in TYPE_KINDS or bool(member_names(db, owner))
    subject = f"`{owner.name}`" if is_named_type else f"the type in `{owner.name}`"
    data = {"name": name, "file": owner.path}
    if renamed:
        message = f"{subject} has no member `{name}`; it was renamed to `{renamed.own_name}`"
        return Finding(path, span, message, defined_at(db, renamed), data | rename_data(renamed.own_name))
    related = defined_at(db, owner)
    if had_member(db, owner, name):
        return Finding(path, span, f"{subject} has no member `{name}` any more", related, data)
    if name in member_names(db, owner):
        return Finding(path, span, f"the member `{name}` of {subject} is not exported", related, data)
    near = closest(name, member_names(db, owner), CLOSE_ENOUGH)
    return Finding(
        path,
        span,
        f"{subject} has no member `{name}`{did_you_mean(near)}",
        related,
        data | {"suggestion": near},
    )


def proved_member_finding(db: Database, path: str, mismatch: Mismatch) -> Finding:
    owner = with_changed_part(db, mismatch).definition
    return member_finding(db, path, mismatch.span, owner, mismatch.name)


def call_finding(db: Database, path: str, mismatch: Mismatch) -> Finding:
    definition, keyword = mismatch.definition, mismatch.keyword
    message = f"`{mismatch.name}` {mismatch.text}"
    if definition is None or mismatch.shape is None:
        return Finding(path, mismatch.span, message)
    data = {"name": keyword or mismatch.name, "file": definition.path}
    new_name = None
    if keyword and definition.kind in TYPE_KINDS:
        field = new_member_name(db, definition, keyword)
        new_name = field.own_name if field else None
    elif keyword:
        new_name = new_keyword(db, definition, keyword)
    if new_name:
        message += f"; it was renamed to `{new_name}`"
        data |= rename_data(new_name)
    elif fitted_at_baseline(db, definition, mismatch.shape):
        message += what_it_was(db, definition)
    return Finding(path, mismatch.span, message, defined_at(db, definition), data)


def implementation_finding(db: Database, path: str, mismatch: Mismatch) -> Finding:
    subject = f"`{mismatch.name}`" if mismatch.name else "this object"
    related = defined_at(db, mismatch.definition, "required here")
    return Finding(path, mismatch.span, f"{subject} {mismatch.text}", related)


def what_it_was(db: Database, definition: Symbol) -> str:
    """The end of a message about a changed signature."""
    old = baseline_facts(db, definition.path)
    before = old.outline.by_name.get(definition.name) if old else None
    if before is None or definition.kind in TYPE_KINDS:
        return "; its definition has changed"
    return f"; it was `{before.signature}`"
