"""Resolve readings into the rows of every table of findings."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from tippee.kb.names import company_key, slug
from tippee.kb.records import Release
from tippee.kb.store import Row
from tippee.nlp.resolve.casefile import CaseFile, compile_case
from tippee.nlp.resolve.cases import join_cases
from tippee.nlp.resolve.companies import Companies, seek
from tippee.nlp.resolve.corrections import Ledger
from tippee.nlp.resolve.evidence import Sentences, evidence_rows
from tippee.nlp.resolve.findings import Finding, Ids, fullest
from tippee.nlp.resolve.follow_ups import Reader, case_reports, correct_report
from tippee.nlp.resolve.groups import Groups
from tippee.nlp.resolve.market import Market
from tippee.nlp.resolve.parties import CaseParty
from tippee.nlp.resolve.people import Mention, join_people
from tippee.nlp.resolve.reports import Report, in_order, infer_dates
from tippee.nlp.resolve.same_news import mark_same_news

Casebook = dict[str, list[Row]]
# Each after the tables that it refers to.
TABLE_ORDER = (
    *("companies", "company_names", "company_tickers", "cases", "classifications", "people"),
    *("parties", "statuses", "events", "tips", "sanctions", "sanction_parties", "evidence"),
)


def resolve(
    reports: Iterable[Report],
    load: Callable[[str], Release],
    read: Reader,
    market: Market,
    ledger: Ledger,
) -> Casebook:
    """Rows by table. `load` gives a release by number; only one case's are held at a time."""
    ordered = in_order(infer_dates([correct_report(report, ledger, read) for report in reports]))
    by_number = {report.number: report for report in case_reports(ordered, ledger, read)}
    grouped = join_cases(list(by_number.values()), ledger)
    cases = [[by_number[number] for number in numbers] for numbers in grouped.all()]
    cases = [case for case in cases if any(report.reading.insider_trading for report in case)]
    mentions = [
        [
            Mention(report, party, case[0].number)
            for report in case
            for party in report.reading.parties
        ]
        for case in cases
    ]
    book = _Book(join_people(mentions, ledger), Companies(market))
    for case, named in zip(cases, mentions, strict=True):
        releases = {report.number: load(report.number) for report in case}
        if file := compile_case(
            case, releases, _by_party(named, book.people), book.companies, ledger
        ):
            book.add_case(file, releases)
    book.add_people()
    book.add_classifications(ordered, grouped)
    mark_same_news(book.tables["events"], book.tables["cases"])
    return book.tables | book.companies.rows()


def _by_party(mentions: Sequence[Mention], people: Groups[Mention]) -> list[list[Mention]]:
    found: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in mentions:
        person = mention.party.is_person and people.members(mention)[0]
        found[person or company_key(mention.party.name.value)].append(mention)
    return list(found.values())


class _Book:
    """Gives findings their ids and files them as rows, earliest case first."""

    def __init__(self, people: Groups[Mention], companies: Companies) -> None:
        self.people, self.companies = people, companies
        self.tables: Casebook = {name: [] for name in TABLE_ORDER}
        self._ids = Ids()
        self._case_of: dict[str, str] = {}
        self._person_ids: dict[Mention, str] = {}
        self._parts: dict[str, list[CaseParty]] = defaultdict(list)

    def add_case(self, file: CaseFile, releases: dict[str, Release]) -> None:
        case_id: str = file.case.row["id"]
        self._case_of |= dict.fromkeys(releases, case_id)
        traded: dict[str, str] = {}
        for event in file.events:
            self.companies.link_event(event, seek(event, file.case.row, releases))
            event.row["id"] = self._ids.new(case_id, slug(event.names[0]), "news")
            traded |= {company_key(name): event.row["company_id"] for name in event.names}
        for party in file.parties:
            party.row["id"] = self._ids.new(case_id, slug(party.names[0]))
            if party.is_person:
                party.row["person_id"] = self._person_id(party)
            else:
                when = file.case.row["first_date"]
                party.row["company_id"] = self.companies.link_firm(party.names, when, traded)
            self._add_statuses(party)
        for tip in file.tips:
            tip.row |= {
                "id": self._ids.new(tip.tipper.row["id"], "to", slug(tip.tippee.names[0])),
                "tipper_id": tip.tipper.row["person_id"],
                "tippee_id": tip.tippee.row["person_id"],
            }
        for sanction in file.sanctions:
            owing = sorted(party.row["id"] for party in sanction.parties)
            kind = f"{'joint-' * sanction.row['joint']}{sanction.row['kind']}"
            sanction.row["id"] = self._ids.new(min(owing, default=case_id), kind)
            self.tables["sanction_parties"] += [
                {"sanction_id": sanction.row["id"], "party_id": party} for party in owing
            ]
        sentences = {number: Sentences(release) for number, release in releases.items()}
        findings: dict[str, Sequence[Finding]] = {
            "cases": [file.case],
            **{name: getattr(file, name) for name in ("parties", "events", "tips", "sanctions")},
        }
        for table, found in findings.items():
            for finding in found:
                self.tables[table].append(
                    finding.row | ({} if table == "cases" else {"case_id": case_id})
                )
                self.tables["evidence"] += evidence_rows(case_id, table, finding, sentences)

    def add_people(self) -> None:
        reasons = defaultdict(set)
        for join in self.people.joins:
            if join.one.case_id != join.other.case_id:
                reasons[self._person_ids.get(self.people.members(join.one)[0])].add(join.reason)
        for person_id, parts in self._parts.items():
            told = [mention.party for part in parts for mention in part.mentions]
            spellings = {name for party in told for name in (party.name.value, *party.spellings)}
            chosen = [part.name for part in parts if part.name]
            self.tables["people"].append(
                {
                    "id": person_id,
                    "name": fullest(chosen or (party.name.value for party in told)),
                    "spellings": json.dumps(sorted({*spellings, *chosen}), ensure_ascii=False),
                    "joined_by": ", ".join(sorted(reasons[person_id])) or None,
                }
            )

    def add_classifications(self, reports: Sequence[Report], cases: Groups[str]) -> None:
        ties: dict[str, Row] = {}
        for join in cases.joins:
            for one, other in ((join.one, join.other), (join.other, join.one)):
                if one in self._case_of:
                    ties.setdefault(one, {"joined_by": join.reason, "joined_to": other})
        self.tables["classifications"] = [
            {
                "release": report.number,
                "insider_trading": int(
                    report.reading.insider_trading and report.number in self._case_of
                ),
                "probability": round(report.reading.probability, 4),
                "date": report.date,
                "date_basis": report.date_basis,
                "case_id": self._case_of.get(report.number),
                **ties.get(report.number, {}),
            }
            for report in reports
        ]

    def _person_id(self, party: CaseParty) -> str:
        first = party.mentions[0]
        leader = self.people.members(first)[0]
        if leader not in self._person_ids:
            self._person_ids[leader] = self._ids.new(
                slug(party.names[0]), slug(first.report.number)
            )
        party.name = party.row.pop("name", None)
        self._parts[self._person_ids[leader]].append(party)
        return self._person_ids[leader]

    def _add_statuses(self, party: CaseParty) -> None:
        self.tables["statuses"] += [
            {
                "party_id": party.row["id"],
                "release": report.number,
                "date": report.date,
                "date_basis": report.date_basis,
                "status": status,
            }
            for report, status in {r.number: (r, status) for r, status in party.statuses}.values()
        ]
