"""One case's sanctions, each counted once."""

from collections.abc import Sequence
from dataclasses import dataclass

from tippee.kb.reading import Fact, Sanction
from tippee.nlp.resolve.findings import Finding
from tippee.nlp.resolve.parties import CaseParty, Roster
from tippee.nlp.resolve.reports import Report

# One release gives cents where another rounds.
_SAME_AMOUNT_WITHIN = 0.005


@dataclass(eq=False, kw_only=True)
class CaseSanction(Finding):
    parties: list[CaseParty]
    told: Sanction
    report: Report


def find_sanctions(reports: Sequence[Report], roster: Roster) -> list[CaseSanction]:
    """The sanctions that stand: of two tellings, that of the later release."""
    standing: list[CaseSanction] = []
    for report in reversed(reports):
        for told in sorted(
            report.reading.sanctions, key=lambda s: (-len(s.parties), -s.confidence)
        ):
            named = (roster.get((report.number, name)) for name in told.parties)
            parties = list(dict.fromkeys(filter(None, named)))
            # Only money can be owed jointly.
            apart = told.amount_usd is None and parties
            for group in [[party] for party in parties] if apart else [parties]:
                _add(standing, CaseSanction(parties=group, told=told, report=report))
    # An amount that falls on nobody in particular is most often the total of the others.
    assigned = {sanction.told.kind for sanction in standing if sanction.parties}
    standing = [s for s in reversed(standing) if s.parties or s.told.kind not in assigned]
    for sanction in standing:
        sanction.row = {
            "kind": sanction.told.kind,
            "amount_usd": sanction.told.amount_usd,
            "months": sanction.told.months,
            "release": sanction.report.number,
            "confidence": round(sanction.told.confidence, 3),
        }
    return standing


def conclude_sanctions(sanctions: Sequence[CaseSanction]) -> None:
    """After corrections: keep out of sums a joint amount that a larger one may include."""
    for sanction in sanctions:
        sanction.row |= {
            "stated_usd": sanction.row["amount_usd"],
            "joint": int(len(sanction.parties) > 1),
        }
    for sanction in sanctions:
        row = sanction.row
        if (
            row["joint"]
            and "amount_usd" not in sanction.corrected
            and any(
                other.row["kind"] == row["kind"]
                and set(other.parties) & set(sanction.parties)
                and (other.row["stated_usd"] or 0) > (row["stated_usd"] or 0)
                for other in sanctions
            )
        ):
            row["amount_usd"] = None


def _add(standing: list[CaseSanction], new: CaseSanction) -> None:
    told = new.told
    kept = next((old for old in standing if _retells(new, old)), new)
    if kept is new:
        standing.append(new)
    elif _shares_amount(new, kept):
        kept.parties += [party for party in new.parties if party not in kept.parties]
        # Later releases may have given each debtor the whole of a joint amount.
        for twin in [s for s in standing if s is not kept and _shares_amount(s, kept)]:
            standing.remove(twin)
            kept.claims += twin.claims
            kept.parties += [party for party in twin.parties if party not in kept.parties]
    elif (told.amount_usd, told.months) != (kept.told.amount_usd, kept.told.months):
        return
    facts = {"kind": told.kind, "amount_usd": told.amount_usd, "months": told.months}
    kept.claim(
        new.report.number,
        **{name: Fact(value, told.span, told.confidence) for name, value in facts.items() if value},
    )


def _retells(new: CaseSanction, old: CaseSanction) -> bool:
    if new.told.kind != old.told.kind:
        return False
    if _shares_amount(new, old):
        return True
    if set(new.parties) != set(old.parties):
        return False
    if new.told.kind == "penalty":
        # A criminal fine comes on top of the civil penalty.
        return (new.report.source == "doj") == (old.report.source == "doj")
    return (
        new.told.kind != "bar" or new.report is not old.report or new.told.months == old.told.months
    )


def _shares_amount(one: CaseSanction, other: CaseSanction) -> bool:
    """The same sum of the same kind, with a debtor in common."""
    a, b = one.told.amount_usd, other.told.amount_usd
    return (
        one.told.kind == other.told.kind
        and bool(a and b and abs(a - b) <= _SAME_AMOUNT_WITHIN * a)
        and bool(set(one.parties) & set(other.parties))
    )
