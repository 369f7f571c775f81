"""Tables of what came from outside: documents, companies and market data."""

from tippee.kb.schema.declare import Column, Table

_COMPANY = Column("company_id", str, "The company.", required=True, references="companies")
_TICKER = Column("ticker", str, "The ticker, in capitals, with a hyphen before a share class.")
_SOURCE = Column("source", str, "The service or file that it came from.", required=True)
_ORIGIN = Column(
    "origin",
    str,
    "listing: from a list of companies. release: from mining, which rewrites it.",
    required=True,
)
_VALID = (
    Column("valid_from", str, "The first day on which it held, if known."),
    Column("valid_to", str, "The last day on which it held. Empty if unknown or still current."),
)

TABLES = (
    Table(
        "releases",
        "A document: an SEC litigation release, a press release or a file of yours.",
        (
            Column("number", str, "Such as LR-21928. A file without one is named after itself."),
            Column("date", str, "The day of publication, where the source gives it."),
            # Before the text, so that counting by them does not read through it.
            Column("source", str, "sec, sec-press, doj or file.", required=True),
            Column("year", int, "The year of publication, where the source gives it."),
            Column("title", str, "The headline.", required=True),
            Column("text", str, "The body, in paragraphs.", required=True),
            Column("url", str, "Where it was published."),
            Column("respondents", str, "Those whom the SEC's listing names."),
            Column("digest", str, "A checksum, by which changes are noticed.", required=True),
        ),
        key=("number",),
        indexes=(("date",), ("year",), ("source",), ("number", "digest")),
        searchable=("title", "text", "respondents"),
        label="number",
        facets=("source", "year"),
    ),
    Table(
        "companies",
        "One firm: listed on an exchange, named in a case, or both.",
        (
            Column("id", str, "Made from the CIK, else from the name."),
            Column("name", str, "Its fullest or latest name.", required=True),
            Column("cik", int, "The SEC's Central Index Key."),
            Column("sic", int, "Its Standard Industrial Classification code."),
            _ORIGIN,
        ),
        indexes=(("cik",),),
        searchable=("name",),
        label="name",
        facets=("origin",),
    ),
    Table(
        "company_names",
        "A name or spelling of a company, present or former.",
        (
            _COMPANY,
            Column("name", str, "As written."),
            Column("name_key", str, "Without case, punctuation or legal form.", required=True),
            *_VALID,
            _ORIGIN,
        ),
        key=("company_id", "name"),
        indexes=(("name_key",),),
    ),
    Table(
        "company_tickers",
        "A ticker under which a company traded. Tickers are reused, so mind the dates.",
        (_COMPANY, _TICKER, *_VALID, _ORIGIN),
        key=("company_id", "ticker"),
        indexes=(("ticker",),),
    ),
    Table(
        "bars",
        "One ticker's close and volume on one trading day.",
        (
            _TICKER,
            Column("date", str, "The trading day."),
            Column("close", float, "The close, adjusted as the source adjusts it. May be empty."),
            Column("volume", int, "Shares traded.", required=True),
        ),
        key=("ticker", "date"),
        bulk=True,
    ),
    Table(
        "series",
        "The extent and source of one ticker's bars.",
        (
            _TICKER,
            _SOURCE,
            Column("first_date", str, "Its first bar.", required=True),
            Column("last_date", str, "Its last bar.", required=True),
            Column("days", int, "How many bars it has.", required=True),
            Column("revision", int, "Rises whenever any of its bars changes.", required=True),
            Column("restated", int, "Rises when a change is more than new days.", required=True),
        ),
        key=("ticker",),
        facets=("source",),
    ),
    Table(
        "announcements",
        "Dated news about a listed company, prosecuted or not.",
        (
            _TICKER,
            Column("date", str, "The day of the news."),
            Column("kind", str, "merger, earnings, regulatory, financing, other or unknown."),
            _SOURCE,
            Column("extra", str, "Further columns of an imported file, as JSON."),
        ),
        key=("ticker", "date", "kind"),
        indexes=(("date",), ("kind",)),
        facets=("kind",),
    ),
    Table(
        "prosecutions",
        "News known from elsewhere to have led to charges of insider trading.",
        (_TICKER, Column("date", str, "The day of the news, not of the charges."), _SOURCE),
        key=("ticker", "date"),
    ),
    Table(
        "imported_files",
        "A file that was imported whole, so that an unchanged one is not read again.",
        (
            Column("kind", str, "What was imported from it."),
            Column("name", str, "The file's folder and name."),
            Column("digest", str, "A checksum of its bytes and the options.", required=True),
        ),
        key=("kind", "name"),
        internal=True,
    ),
    Table(
        "release_files",
        "The file that a document without an SEC number came from, which may later rewrite it.",
        (
            Column("number", str, "The document."),
            Column("name", str, "The file's folder and name.", required=True),
        ),
        key=("number",),
        internal=True,
    ),
    Table(
        "superseded_releases",
        "The text that a release had before an import or a first crawl gave it another.",
        (
            Column("number", str, "The release.", references="releases"),
            Column("digest", str, "The checksum that it had."),
            Column("title", str, "Its headline then.", required=True),
            Column("text", str, "Its body then.", required=True),
        ),
        key=("number", "digest"),
        internal=True,
    ),
)
