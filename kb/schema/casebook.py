"""Tables of what mining finds: cases, people, events and the evidence for them."""

from tippee.kb.schema.declare import Column, Table

_CASE = Column("case_id", str, "The case.", required=True, references="cases")
_PERSON = Column("person_id", str, "The person.", required=True, references="people")
_RELEASE = Column("release", str, "The release that says so.", required=True, references="releases")
_CONFIDENCE = Column("confidence", float, "The estimated chance that it was read rightly.")
_DATE_BASIS = "stated, corrected, or inferred from neighbouring releases: then a month or a year."


def _dated(name: str, description: str) -> tuple[Column, ...]:
    return (
        Column(name, str, f"{description} YYYY-MM-DD, YYYY-MM or YYYY."),
        Column(f"{name}_precision", str, "day, month or year."),
        Column(f"{name}_basis", str, "stated in a release, inferred, or corrected by a user."),
    )


TABLES = (
    Table(
        "cases",
        "An insider-trading matter, from complaint to judgment. A charge is an allegation.",
        (
            Column("id", str, "The number of its first release."),
            Column("name", str, "Its caption, else its headline.", required=True),
            Column("court", str, "The court."),
            Column("docket", str, "The docket number."),
            Column("first_date", str, "The date of its first release."),
            Column("first_date_basis", str, _DATE_BASIS),
            Column("last_date", str, "The date of its latest release."),
            Column("last_date_basis", str, _DATE_BASIS),
            Column("year", int, "The year of its first release."),
            Column("gain_usd", float, "Alleged profits and losses avoided, for the whole scheme."),
        ),
        indexes=(("year",),),
        searchable=("name",),
        label="name",
        facets=("year", "court"),
    ),
    Table(
        "classifications",
        "What mining made of each release, and the case that it belongs to.",
        (
            _RELEASE,
            Column("insider_trading", int, "1 if it is about insider trading.", required=True),
            Column("probability", float, "The classifier's probability of that.", required=True),
            Column("date", str, "The release's date."),
            Column("date_basis", str, _DATE_BASIS),
            Column(
                "case_id",
                str,
                "Its case, or one whose outcome it gives.",
                references="cases",
                outlives=True,
            ),
            Column("joined_by", str, "What ties it to its case. Empty if it stands alone."),
            Column("joined_to", str, "The release that it is tied to."),
        ),
        key=("release",),
        facets=("insider_trading", "date_basis"),
    ),
    Table(
        "people",
        "One person named in a case. Being named is not being charged: see parties.",
        (
            Column("id", str, "Made from the name and the first release that gives it."),
            Column("name", str, "The fullest spelling.", required=True),
            Column("spellings", str, "Every spelling seen, as JSON.", required=True),
            Column("joined_by", str, "For someone in several cases, what shows it is one person."),
        ),
        searchable=("name", "spellings"),
        label="name",
    ),
    Table(
        "parties",
        "A person's or a firm's part in a case, and where it stood at the latest release.",
        (
            Column("id", str, "Made from the case and the party."),
            _CASE,
            Column("person_id", str, "The person, if it is one.", references="people"),
            Column("company_id", str, "The firm, if it is one.", references="companies"),
            Column("capacity", str, "defendant, relief_defendant or named.", required=True),
            Column(
                "insider",
                int,
                "1 if said to have traded or tipped illegally. 0 for relief defendants, and once"
                " cleared or dismissed.",
            ),
            Column("tipper", int, "1 if said to have passed the information on."),
            Column("trader", int, "1 if said to have traded on it."),
            Column("job", str, "Their job at the time."),
            Column("employer", str, "Their employer at the time."),
            Column("instrument", str, "stock, options or both."),
            Column("gain_usd", float, "Their alleged gain. Do not add it to the case's."),
            Column(
                "status", str, "The latest outcome in statuses. A conviction outlasts a civil one."
            ),
            Column("status_date", str, "The date of the release that gives the status."),
            Column("status_date_basis", str, _DATE_BASIS),
            Column("status_release", str, "That release, unless corrected.", references="releases"),
            _CONFIDENCE,
        ),
        facets=("capacity", "status", "instrument"),
    ),
    Table(
        "statuses",
        "Where a party stood according to one release. Later outcomes may not be published.",
        (
            Column("party_id", str, "The party.", required=True, references="parties"),
            _RELEASE,
            Column("date", str, "The release's date."),
            Column("date_basis", str, _DATE_BASIS),
            Column(
                "status",
                str,
                "named (not charged), alleged, settled (without admitting or denying), judgment,"
                " convicted (or pleaded guilty), dismissed or cleared.",
                required=True,
            ),
        ),
        key=("party_id", "release"),
        facets=("status",),
    ),
    Table(
        "events",
        "A piece of news that is alleged to have been traded on.",
        (
            Column("id", str, "Made from the case and the company."),
            _CASE,
            Column("company_id", str, "Whose securities.", required=True, references="companies"),
            Column("ticker", str, "The company's ticker at the time, where it could be linked."),
            Column("ticker_basis", str, "How the ticker was found, or why it was not."),
            Column("kind", str, "merger, earnings, regulatory, financing, other or unknown."),
            *_dated("learned", "When an insider first learned it."),
            *_dated("first_trade", "The first illegal trade."),
            *_dated("announced", "When it became public."),
            Column("announced_note", str, "How an inferred day was found, and from what."),
            Column("has_bars", int, "1 if the day of the news is known and the ticker has bars."),
            Column("same_as", str, "Another event about the same news. Empty for the best dated."),
            _CONFIDENCE,
        ),
        indexes=(("ticker",),),
        facets=("kind", "announced_precision"),
    ),
    Table(
        "tips",
        "Who is alleged to have told whom.",
        (
            Column("id", str, "Made from the case and the two people."),
            _CASE,
            Column("tipper_id", str, "Who told.", required=True, references="people"),
            Column("tippee_id", str, "Who was told.", required=True, references="people"),
            Column("relation", str, "family, romantic, friend, business or unknown."),
            _CONFIDENCE,
        ),
        facets=("relation",),
    ),
    Table(
        "sanctions",
        "One sanction. A joint amount has one row, so amounts are safe to add up.",
        (
            Column("id", str, "Made from the case, the kind and those who owe it."),
            _CASE,
            Column("kind", str, "disgorgement, interest, penalty, prison or bar.", required=True),
            Column(
                "amount_usd",
                float,
                "The amount, safe to add up. Empty for a joint amount that may be part of a larger"
                " one.",
            ),
            Column("stated_usd", float, "The amount as the release states it. Do not add it up."),
            Column("months", float, "The length, for prison and for a bar that ends."),
            Column("joint", int, "1 if several parties owe it together.", required=True),
            _RELEASE,
            _CONFIDENCE,
        ),
        facets=("kind",),
    ),
    Table(
        "sanction_parties",
        "Who a sanction falls on. Do not add up amounts across this join: joint ones repeat.",
        (
            Column("sanction_id", str, "The sanction.", required=True, references="sanctions"),
            Column("party_id", str, "The party.", required=True, references="parties"),
        ),
        key=("sanction_id", "party_id"),
    ),
    Table(
        "evidence",
        "The characters of a release behind one fact.",
        (
            Column("id", str, "Made from the fact and the span."),
            _CASE,
            _RELEASE,
            Column("subject_table", str, "cases, parties, events, tips or sanctions."),
            Column("subject_id", str, "The id of the row that the fact is in.", required=True),
            Column("field", str, "The column that the fact is in.", required=True),
            Column("value", str, "The fact, as this release gives it."),
            Column("part", str, "title or text: what the span counts in.", required=True),
            Column("start", int, "The first character, from 0.", required=True),
            Column("end", int, "One past the last character.", required=True),
            Column("sentence", str, "The sentence around the span."),
            _CONFIDENCE,
        ),
        indexes=(("subject_id",), ("subject_table", "field"), ("field",)),
        facets=("subject_table", "field"),
    ),
    Table(
        "corrections",
        "A user's correction, which every later mining applies again.",
        (
            Column("id", str, "Made from what it corrects."),
            Column("action", str, "set, reject, merge or split.", required=True),
            Column("subject_table", str, "The table that it corrects.", required=True),
            Column("release", str, "A release that tells of the subject.", required=True),
            Column("subject", str, "The person, firm or traded company, by name."),
            Column("other", str, "The tippee, the sanction's kind, the event's date, or a name."),
            Column("other_release", str, "The other side of a merge or a split."),
            Column("field", str, "The column that is set or rejected."),
            Column("value", str, "The right value."),
            Column("note", str, "The user's reason."),
            Column("outcome", str, "pending, applied or unmatched.", required=True),
            Column("problem", str, "Why it is unmatched."),
            Column("case_id", str, "The case that it was applied to."),
        ),
        facets=("outcome", "action", "subject_table"),
    ),
    Table(
        "readings",
        "What the extractor found in one release, kept so that only new releases are read.",
        (
            _RELEASE,
            Column("digest", str, "A checksum of the release and the models.", required=True),
            Column("reading", str, "The facts and their spans, as JSON.", required=True),
        ),
        key=("release",),
        internal=True,
    ),
)
