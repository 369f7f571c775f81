"""Link a company's name to a listed company, and to the ticker that it had at the time."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from tippee.kb.dates import first_day
from tippee.kb.names import company_words, legal_form, ticker_key
from tippee.nlp.resolve.market import Held, Listed, Market, resemble
from tippee.nlp.resolve.news_days import News, reacted, reaction

_RENAMING = re.compile(
    r"[\s,(]{1,40}(?:\([^()]{1,40}\)[\s,(]{1,40})?(?:(?:which|that)\s+(?:is|was|has)\s+)?"
    r"(?:(?:now|then|later|formerly|previously|currently)\s+(?:(?:known\s+as|called|named)\s+)?"
    r"|(?:later\s+|since\s+)?(?:been\s+)?(?:renamed|changed\s+its\s+name\s+to)\s+|[fn]/k/a\s+)"
    r"((?:[A-Z][\w&.'’-]{0,30},?\s{1,40}){0,5}[A-Z][\w&.'’-]{0,30})"
)
# Nasdaq's fifth letter marks a passing state: a reverse split, a late filing, a bankruptcy.
_PASSING = re.compile(r"[A-Z]{4}[DEQ]")
_TAKEOVER_CLOSES_WITHIN = timedelta(730)
_REUSED = "another company has had the ticker"


@dataclass(frozen=True, kw_only=True)
class Sought(News):
    """News with what the case says of its company. `last_told` dates the latest release."""

    names: Sequence[str]
    other_names: Sequence[str] = ()
    ticker: str | None = None
    last_told: str | None = None

    @property
    def symbol(self) -> str:
        return ticker_key(self.ticker or "")


@dataclass(frozen=True)
class Link:
    """`basis` says how the ticker was found, or why there is none."""

    company: Listed | None
    ticker: str | None
    basis: str


def other_name(text: str, end: int) -> str | None:
    """The former or later name that follows a name which ends there: "(now Acme Corp.)"."""
    found = _RENAMING.match(text, end)
    return found and " ".join(found[1].split())


def link_company(market: Market, sought: Sought) -> Link:
    """By name, by another name in the text, by the text's ticker, and last by a similar name."""
    link = _by_names(market, sought, sought.names, "listed name")
    if not link.ticker and sought.other_names:
        renamed = _by_names(market, sought, sought.other_names, "other name in the text")
        link = renamed if renamed.company else link
    if sought.symbol and sought.symbol != link.ticker:
        stated = _by_ticker(market, sought, link.company)
        # Vendors file all of a company's bars under its latest ticker.
        filed = market.covers(link.ticker, sought.when) > market.covers(stated.ticker, sought.when)
        link = link if link.ticker and (filed or not stated.ticker) else stated
    return link if link.ticker else _by_similar_name(market, sought) or link


def link_firm(market: Market, name: str, when: str | None) -> Listed | None:
    """The one listed company with this name and legal form. Most charged firms are private."""
    return _only(
        company
        for company, held in market.named(name)
        if legal_form(name) and legal_form(name) == legal_form(held.value)
        if not when or (held.during(_year_before(when), when) and company.registered_by(when))
    )


def _by_names(market: Market, sought: Sought, names: Sequence[str], basis: str) -> Link:
    when = sought.when
    matches = [
        (company, held)
        for name in names
        for company, held in market.named(name)
        # A release may use the name that the company took after the news.
        if held.during(_year_before(when), sought.last_told or "9999")
        if company.registered_by(when) or any(market.covers(t.value, when) for t in company.tickers)
    ]
    if not matches:
        return _refused(None, "no listed company had the name")
    # A company that is bought often lives on in the lists as an LLC.
    forms = set(map(legal_form, names)) - {None}
    alike = {
        c for c, held in matches if not forms or legal_form(held.value) in {None, "llc", *forms}
    }
    refusals = {
        (company, ticker): _refusal(market, sought, company, ticker, company in alike)
        for company, _ in matches
        for ticker in company.tickers
    }

    def strength(company: Listed, ticker: Held) -> tuple[bool, ...]:
        symbol = ticker.value
        return symbol == sought.symbol, ticker.dated, market.covers(symbol, when), company in alike

    usable = {pair: strength(*pair) for pair, refusal in refusals.items() if not refusal}
    if not usable:
        return _refused(_only(alike), min(refusals.values(), default="the company has no ticker"))
    best = [pair for pair in usable if usable[pair] == max(usable.values())]
    # With nothing to favour one, a company whose ticker was refused may still be the one meant.
    favoured = any(max(usable.values())[:3])
    contenders = best if favoured else [pair for pair in refusals if pair[1].during(when)]
    if len({company.cik for company, _ in contenders} - {None}) > 1:
        return _refused(None, "several listed companies had the name")
    # Preferred shares and warrants add letters to the common share's ticker.
    company, ticker = min(best, key=lambda p: (len(p[1].value), p[1].value, not p[0].cik, p[0].id))
    return Link(company, ticker.value, basis)


def _refusal(market: Market, sought: Sought, company: Listed, ticker: Held, alike: bool) -> str:
    """Why this ticker cannot be taken as the company's at the time; empty if it can."""
    when, symbol = sought.when, ticker.value
    stated, seen = symbol == sought.symbol, reacted(market, symbol, sought)
    if not ticker.during(when):
        return "the company did not have its ticker then"
    if not (alike or stated or reaction(market, symbol, sought)):
        return "the listed company's legal form differs"
    if when and ticker.dated:
        return ""
    rivals = [
        held
        for other, held in market.holders(symbol)
        if other is not company and held.during(when) and not resemble(other.name, company.name)
    ]
    if any(held.dated or not (seen and sought.day) for held in rivals):
        return _REUSED
    if not (stated or symbol in market.series) and _out_of_date(symbol, company):
        return "its listed ticker looks like one from another time, and has no bars"
    return "" if seen else _doubt_of_bars(market, sought, symbol)


def _out_of_date(symbol: str, company: Listed) -> bool:
    """Lists keep a dead company's last ticker, or one that spells a name that it no longer has."""
    initials = {word[0] for name in company.names for word in company_words(name.value)}
    return bool(_PASSING.fullmatch(symbol)) or symbol[0].lower() not in initials


def _doubt_of_bars(market: Market, sought: Sought, symbol: str) -> str:
    """Why bars that do not show the news may be those of a later owner of the ticker."""
    series, when = market.series.get(symbol), sought.when
    if not (series and when):
        return ""
    if not series.during("", when):
        return "the ticker's bars begin later, so it may be reused"
    outlived = str(first_day(when) + _TAKEOVER_CLOSES_WITHIN) < (series.until or "")
    if sought.kind == "merger" and outlived:
        return "the ticker's bars show no takeover and go on for years, so it may be reused"
    return ""


def _by_ticker(market: Market, sought: Sought, named: Listed | None) -> Link:
    """The text's own ticker links unless it may lead to another company's bars."""
    basis, symbol = "ticker in the text", sought.symbol
    holders = market.holders(symbol)
    current = [company for company, held in holders if held.during(sought.when)]
    same = [
        company
        for company in current
        if any(
            resemble(ours, theirs.value)
            for ours in (*sought.names, *sought.other_names)
            for theirs in company.names
        )
    ]
    seen = reacted(market, symbol, sought)
    if seen and sought.day:
        return Link(_only(same) or named, symbol, f"{basis}, borne out by the bars")
    if holders and (not same or len(same) < len(current)):
        return _refused(named, _REUSED)
    if not seen and (doubt := _doubt_of_bars(market, sought, symbol)):
        return _refused(named, doubt)
    return Link(_only(same) or named, symbol, basis)


def _by_similar_name(market: Market, sought: Sought) -> Link | None:
    """A shortened, misspelt or abbreviated name links only where the bars show the news."""
    similar = {
        (company, ticker.value)
        for name in sought.names
        for company in market.similar(name)
        for ticker in company.tickers
        if ticker.during(sought.when)
    }
    # Any stock has some busy day in a month, so only a stated day can choose among several.
    if not sought.day and len({ticker for _, ticker in similar}) > 1:
        return None
    found = {(company, ticker) for company, ticker in similar if reacted(market, ticker, sought)}
    if len({ticker for _, ticker in found}) != 1:
        return None
    company = _only(company for company, _ in found)
    return Link(company, found.pop()[1], "similar name, borne out by the bars")


def _refused(company: Listed | None, reason: str) -> Link:
    return Link(company, None, f"not linked: {reason}")


def _only(companies: Iterable[Listed]) -> Listed | None:
    """The one company among these. An entry without a CIK gives way to one that has it."""
    found = set(companies)
    found = {company for company in found if company.cik} or found
    return found.pop() if len(found) == 1 else None


def _year_before(when: str) -> str:
    return str(int(when[:4]) - 1) if when else ""
