from collections.abc import Iterator

from yanxi.engine.database import Database, query
from yanxi.model.findings import Finding
from yanxi.rules.cross_module.leftovers.leftover_uses import leftover_uses
from yanxi.rules.cross_module.mismatch_findings import call_finding, implementation_finding, member_finding
from yanxi.rules.cross_module.mismatch_proofs import (
    call_proof,
    has_new_required_field,
    implementation_proof,
    is_new_member,
    may_have_lost,
    member_proof,
    with_changed_part,
)
from yanxi.rules.rule import project_rule
from yanxi.semantics.changes import NO_CHANGES, changed_files, changes_in, is_lost_member_name
from yanxi.semantics.mismatches import Mismatch
from yanxi.semantics.modules import source_file
from yanxi.semantics.uses import files_with_mismatches, mismatches


@project_rule(3, "warning")
def name_removed(db: Database) -> Iterator[Finding]:
    """A use of a name that the project had at the baseline and has lost, or whose signature it no longer
    fits.

    These are the uses that cannot be proved broken: on a receiver whose type is unknown, in plain
    JavaScript, behind a decorator, or of a file or class that may have more names than it lists. With an
    unknown receiver, the name must be gone from all the project's classes outside tests, and be no common
    name of libraries, such as `get` or `close`. An override that no longer fits its base's method is marked
    too, as is one that has lost that method, a value that may lack what its interface has gained, and a call
    whose arguments now reach other parameters. [Types](types.md#what-a-change-leaves-behind) lists them all.
    The warning goes once the change is committed, so check a branch with `--base`.

        def pay(cart):
            return cart.total_with_tax()        # no class has this method any more

    Take the new name. If the use means something else, the warning can be ignored.
    """
    if not changed_files(db):
        return
    for path in changed_files(db):
        yield from leftover_uses(db, path)
    for path in files_with_mismatches(db):
        yield from _unproved_mismatches(db, path)


@query
def _unproved_mismatches(db: Database, path: str) -> list[Finding]:
    file = source_file(db, path)
    findings: list[Finding] = []
    for recorded in mismatches(db, path):
        mismatch = with_changed_part(db, recorded)
        if file is None or not _concerns_a_change(db, mismatch):
            continue
        if mismatch.kind in ("member", "key") and member_proof(db, file.language, mismatch) == "likely":
            findings.append(_member_warning(db, path, mismatch))
        elif mismatch.kind == "call" and call_proof(db, file.language, mismatch) == "likely":
            # Each option of a union may have changed.
            if not findings or findings[-1].span != mismatch.span:
                findings.append(call_finding(db, path, mismatch))
        elif (
            mismatch.kind == "implementation"
            and implementation_proof(db, file.language, mismatch) == "likely"
        ):
            findings.append(implementation_finding(db, path, mismatch))
    return findings


def _member_warning(db: Database, path: str, mismatch: Mismatch) -> Finding:
    finding = member_finding(db, path, mismatch.span, mismatch.definition, mismatch.name)
    if not mismatch.is_shared:
        return finding
    # Taking the new name would break the use for the union's other options.
    return Finding(path, finding.span, finding.message, finding.related, {"name": mismatch.name})


def _concerns_a_change(db: Database, mismatch: Mismatch) -> bool:
    """Most mismatches are old and harmless, and this is far quicker to tell than a proof."""
    if mismatch.definition is None:
        return False
    if mismatch.given_member:
        return True
    if mismatch.kind == "implementation":
        return is_lost_member_name(db, mismatch.definition.own_name) or is_new_member(db, mismatch.definition)
    if mismatch.kind == "call":
        has_changed = changes_in(db, mismatch.definition.path) != NO_CHANGES
        return has_changed or has_new_required_field(db, mismatch.definition)
    return may_have_lost(db, mismatch.definition, mismatch.name)
