"""Everything that one case's releases say, merged and corrected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tippee.kb.corrections import Correction
from tippee.kb.names import company_key
from tippee.kb.records import EVENT_DATES, Release
from tippee.nlp.resolve.cases import describe_case
from tippee.nlp.resolve.companies import Companies, seek
from tippee.nlp.resolve.corrections import Ledger
from tippee.nlp.resolve.events import CaseEvent, find_events
from tippee.nlp.resolve.findings import Finding
from tippee.nlp.resolve.parties import (
    CaseParty,
    CaseTip,
    conclude_party,
    describe_party,
    find_tips,
)
from tippee.nlp.resolve.people import Mention
from tippee.nlp.resolve.reports import Report
from tippee.nlp.resolve.sanctions import CaseSanction, conclude_sanctions, find_sanctions


@dataclass(frozen=True)
class CaseFile:
    case: Finding
    parties: list[CaseParty]
    events: list[CaseEvent]
    tips: list[CaseTip]
    sanctions: list[CaseSanction]


def compile_case(
    reports: Sequence[Report],
    releases: Mapping[str, Release],
    mentions: Sequence[Sequence[Mention]],
    companies: Companies,
    ledger: Ledger,
) -> CaseFile | None:
    """Merge a case's reports, given in order with each party's mentions. None if it is rejected."""
    numbers = [report.number for report in reports]
    case = describe_case(reports, _headline(releases[numbers[0]]))
    everyone = [describe_party(same) for same in mentions]
    roster = {(m.report.number, m.party.name.value): p for p in everyone for m in p.mentions}

    def is_named(party: CaseParty, release: str, name: str | None) -> bool:
        return party in _called(everyone, release, name or "")

    def party_matches(party: CaseParty, fix: Correction) -> bool:
        return is_named(party, fix.release, fix.subject)

    def tip_matches(tip: CaseTip, fix: Correction) -> bool:
        return party_matches(tip.tipper, fix) and is_named(tip.tippee, fix.release, fix.other)

    def event_matches(event: CaseEvent, fix: Correction) -> bool:
        return _event_matches(event, fix, *shown[event])

    def sanction_matches(sanction: CaseSanction, fix: Correction) -> bool:
        names = [name for name in (fix.subject or "").split(";") if name.strip()]
        owing = {party for name in names for party in _called(everyone, fix.release, name)}
        kind = (fix.other or "").lower()
        return (
            sanction.row["kind"] == kind
            and len(owing) == len(names)
            and owing == set(sanction.parties)
        )

    kept = ledger.correct("cases", numbers, [case], lambda case, fix: True)
    persons = [party for party in everyone if party.is_person]
    rejected = set(persons) - set(ledger.correct("people", numbers, persons, party_matches))
    parties = [
        p for p in ledger.correct("parties", numbers, everyone, party_matches) if p not in rejected
    ]
    events = find_events(reports)
    edited = events if ledger.edits("events", numbers) else []
    shown = {event: companies.shown_as(seek(event, case.row, releases)) for event in edited}
    events = ledger.correct("events", numbers, events, event_matches)
    tips = ledger.correct("tips", numbers, find_tips(reports, roster), tip_matches)
    sanctions = ledger.correct(
        "sanctions", numbers, find_sanctions(reports, roster), sanction_matches
    )
    for party in parties:
        conclude_party(party)
    accused = {party for party in parties if party.row["insider"]}
    tips = [tip for tip in tips if {tip.tipper, tip.tippee} <= accused and _may_tip(tip.tipper)]
    sanctions = [s for s in sanctions if _still_owed(s, parties, numbers)]
    conclude_sanctions(sanctions)
    ledger.verify()
    return CaseFile(case, parties, events, tips, sanctions) if kept else None


def _headline(release: Release) -> str:
    lines = release.title.strip().splitlines()
    return lines[-1] if lines else release.number


def _called(parties: Sequence[CaseParty], release: str, name: str) -> list[CaseParty]:
    """The parties that a user may mean: by exact name if any, and from that release if any."""
    for exactly in (True, False):
        if found := [party for party in parties if party.answers_to(name, exactly=exactly)]:
            here = [p for p in found if any(m.report.number == release for m in p.mentions)]
            return here or found
    return []


def _event_matches(event: CaseEvent, fix: Correction, listed: str | None, day: str | None) -> bool:
    names = filter(None, (*event.names, event.row["company"], listed))
    if company_key(fix.subject or "") not in map(company_key, names):
        return False
    # The dates as they were read count too, so that correcting one unseats no other correction.
    read = (getattr(telling.event, name) for telling in event.tellings for name in EVENT_DATES)
    dates = filter(None, (day, event.row["announced"], *(fact.value for fact in read if fact)))
    return not fix.other or any(when.startswith(fix.other) for when in dates)


def _may_tip(party: CaseParty) -> bool:
    return bool(party.row["tipper"]) or "tipper" not in party.corrected


def _still_owed(sanction: CaseSanction, parties: Sequence[CaseParty], order: list[str]) -> bool:
    """Take rejected parties, and those cleared since, off a sanction; false if none is left."""
    named = bool(sanction.parties)
    later = order[order.index(sanction.report.number) + 1 :]
    sanction.parties = [
        party
        for party in sanction.parties
        if party in parties
        if not (party.row["status"] == "cleared" and party.row["status_release"] in later)
    ]
    return bool(sanction.parties) or not named
