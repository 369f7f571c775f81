"""Apply a user's corrections, and account for every one of them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from tippee.kb.corrections import Correction
from tippee.kb.store import Row
from tippee.nlp.resolve.findings import Finding
from tippee.nlp.resolve.groups import Groups
from tippee.nlp.resolve.reports import Report

T = TypeVar("T", bound=Hashable)
F = TypeVar("F", bound=Finding)


class Ledger:
    """The corrections and what became of each. One that nothing takes up stays unmatched."""

    def __init__(self, corrections: Iterable[Correction] = ()) -> None:
        self.problems: dict[Correction, str | None] = {}
        self._by_release: dict[tuple[str, str], list[Correction]] = defaultdict(list)
        self._applied: list[tuple[Correction, Finding]] = []
        for correction in corrections:
            self.problems[correction] = f"{correction.release} is not in any case"
            self._by_release[correction.subject_table, correction.release].append(correction)

    def edits(self, table: str, releases: Iterable[str]) -> list[Correction]:
        """The corrections that set or reject something in these releases' rows."""
        found = [c for release in releases for c in self._by_release.get((table, release), ())]
        # Rejected rows go last, so that other corrections to them do not seem to be stale.
        return sorted((c for c in found if not c.other_release), key=lambda c: not c.field)

    def correct_report(self, report: Report) -> Report:
        for correction in self.edits("releases", [report.number]):
            value = correction.new_value
            if correction.field == "date":
                report = replace(report, date=value, date_basis=value and "corrected")
            else:
                reading = replace(report.reading, insider_trading=bool(value))
                report = replace(report, reading=reading)
            self.problems[correction] = None
        return report

    def disowns(self, release: str) -> bool:
        """Whether a user has said that the release is not about insider trading."""
        edits = self.edits("releases", [release])
        return any(edit.field != "date" and not edit.new_value for edit in edits)

    def regroup(self, table: str, groups: Groups[T], find: Callable[[str, str], T]) -> set[T]:
        """Split, then merge, what `find` gives for a release and a name; return those split off."""
        leaving = set()
        wanted = [c for c in self.problems if c.subject_table == table and c.other_release]
        for correction in sorted(wanted, key=lambda c: c.action == "merge"):
            name = correction.subject or ""
            try:
                one = find(correction.release, name)
                other = find(correction.other_release or "", correction.other or name)
            except LookupError as missing:
                self.problems[correction] = str(missing)
                continue
            self.problems[correction] = None
            if one == other:
                self.problems[correction] = "its two sides are the same"
            elif correction.action == "split":
                groups.keep_apart(one, other)
                leaving.add(one)
            elif not groups.join(one, other, "correction"):
                self.problems[correction] = "another correction splits them"
        return leaving

    def correct(
        self,
        table: str,
        releases: Sequence[str],
        findings: Sequence[F],
        matches: Callable[[F, Correction], bool],
    ) -> list[F]:
        """Apply one case's corrections to one table, and return the rows that are not rejected."""
        rejected: set[F] = set()
        for correction in self.edits(table, releases):
            found = [finding for finding in findings if matches(finding, correction)]
            if len(found) != 1:
                self.problems[correction] = (
                    f"{len(found) or 'no'} rows of {table} in its case match"
                )
                continue
            self.problems[correction] = None
            if correction.field:
                found[0].overrule(correction.field, correction.new_value)
                found[0].corrected.add(correction.field)
                self._applied.append((correction, found[0]))
            else:
                rejected.add(found[0])
        return [finding for finding in findings if finding not in rejected]

    def verify(self) -> None:
        """Mark the corrections made since the last call whose values have not held."""
        for correction, finding in self._applied:
            if (finding.row[correction.field or ""] or None) != (correction.new_value or None):
                self.problems[correction] = (
                    "it is overruled by another correction, or by the party's status, capacity"
                    " or insider flag"
                )
        self._applied.clear()

    def outcomes(self, case_of: dict[str, str]) -> dict[Correction, Row]:
        return {
            correction: {
                "outcome": "unmatched" if problem else "applied",
                "problem": problem,
                "case_id": case_of.get(correction.release),
            }
            for correction, problem in self.problems.items()
        }
