"""Link a company's name to a listed company, and to the ticker that it had at the time."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tippee.kb.names import company_key, company_words, legal_form, ticker_key
from tippee.nlp.resolve.market import Held, Listed, Market
from tippee.nlp.resolve.news_days import reacted

_RENAMING = re.compile(
    r"[\s,(]{1,40}(?:\([^()]{1,40}\)[\s,(]{1,40})?(?:(?:which|that)\s+(?:is|was|has)\s+)?"
    r"(?:(?:now|then|later|formerly|previously|currently)\s+(?:(?:known\s+as|called|named)\s+)?"
    r"|(?:later\s+|since\s+)?(?:been\s+)?(?:renamed|changed\s+its\s+name\s+to)\s+|[fn]/k/a\s+)"
    r"((?:[A-Z][\w&.'’-]{0,30},?\s{1,40}){0,5}[A-Z][\w&.'’-]{0,30})"
)


@dataclass(frozen=True)
class Sought:
    """What a case says of a traded company. The news fell at `when`, and before `told`."""

    names: Sequence[str]
    when: str | None = None
    told: str | None = None
    announced: str | None = None
    ticker: str | None = None
    other_names: Sequence[str] = ()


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
    by_name = _by_names(market, sought, sought.names, "listed name")
    if not by_name.ticker and sought.other_names:
        renamed = _by_names(market, sought, sought.other_names, "other name in the text")
        by_name = renamed if renamed.company else by_name
    stated = sought.ticker and ticker_key(sought.ticker)
    if not stated or stated == by_name.ticker:
        return by_name
    by_ticker = _by_ticker(market, sought, stated, by_name.company)
    # A company's bars are all filed under its latest ticker, whatever it had at the time.
    filed = by_name.ticker and sought.when and market.covers(by_name.ticker, sought.when)
    if filed and not market.covers(stated, sought.when or ""):
        return by_name
    return by_name if by_name.ticker and not by_ticker.ticker else by_ticker


def link_firm(market: Market, name: str, when: str | None) -> Listed | None:
    """The one listed company with this name and legal form. Most charged firms are private."""
    found = {
        company
        for company, held in market.named(name)
        if legal_form(name) and legal_form(name) == legal_form(held.value)
        if not when or held.during(_year_before(when), when)
    }
    return _only(found)


def _by_names(market: Market, sought: Sought, names: Sequence[str], basis: str) -> Link:
    when = sought.when
    matches = [
        (company, held)
        for name in names
        for company, held in market.named(name)
        if not when or held.during(_year_before(when), sought.told or "9999")
    ]
    if not matches:
        return Link(None, None, "not linked: no listed company has the name")
    forms = set(map(legal_form, names)) - {None}
    alike = {c for c, held in matches if not forms or legal_form(held.value) in {None, *forms}}
    usable, refusals = [], []
    for company in dict.fromkeys(company for company, _ in matches):
        for ticker in company.tickers:
            if refusal := _refusal(market, sought, company, ticker, company in alike):
                refusals.append(refusal)
            else:
                usable.append((company, ticker))
    if not usable:
        # Undated tickers that all fail suggest a later company of the same name.
        sure = _only(c for c in alike if all(ticker.dated for ticker in c.tickers))
        return Link(sure, None, f"not linked: {min(refusals, default='the company has no ticker')}")

    def strength(pair: tuple[Listed, Held]) -> tuple[bool, ...]:
        company, ticker = pair
        stated = ticker.value == ticker_key(sought.ticker or "")
        return stated, ticker.dated, market.covers(ticker.value, when or ""), company in alike

    best = [pair for pair in usable if strength(pair) == max(map(strength, usable))]
    if len({company.cik for company, _ in best} - {None}) > 1:
        return Link(None, None, "not linked: several listed companies have the name")
    # Preferred shares and warrants add letters to the common share's ticker.
    company, ticker = min(best, key=lambda p: (len(p[1].value), p[1].value, not p[0].cik, p[0].id))
    return Link(company, ticker.value, basis)


def _refusal(market: Market, sought: Sought, company: Listed, ticker: Held, alike: bool) -> str:
    """Why this ticker cannot be taken as the company's at the time; empty if it can."""
    when, symbol = sought.when, ticker.value
    if when and not ticker.during(when):
        return "the company did not have its ticker then"
    confirmed = symbol == ticker_key(sought.ticker or "")
    if not (confirmed or alike or reacted(market, symbol, sought.announced)):
        return "the listed company's legal form differs"
    if when and ticker.dated:
        return ""
    rivals = _rivals(market, symbol, company, when)
    if any(held.dated for held in rivals) or (
        rivals and not reacted(market, symbol, sought.announced)
    ):
        return "another company has had the ticker"
    if (
        when
        and not confirmed
        and symbol in market.series
        and not market.series[symbol].during("", when)
    ):
        return "the ticker's bars begin later, so it may be reused"
    return ""


def _rivals(market: Market, symbol: str, company: Listed, when: str | None) -> list[Held]:
    """Other companies' holdings of the ticker that may have included that time."""
    return [
        held
        for other, held in market.holders(symbol)
        if other is not company and (not when or held.during(when))
        if not _resemble([other.name], [company.name])
    ]


def _by_ticker(market: Market, sought: Sought, symbol: str, named: Listed | None) -> Link:
    """The text's own ticker links unless it leads to another company's bars."""
    basis, when = "ticker in the text", sought.when
    holders = market.holders(symbol)
    current = [(company, held) for company, held in holders if not when or held.during(when)]
    names = [*sought.names, *sought.other_names]
    same = [
        c
        for c, _ in current
        if c is named or _resemble(names, [c.name, *(n.value for n in c.names)])
    ]
    if same and (named in same or not when or _existed(market, symbol, when)):
        return Link(named if named in same else _only(same), symbol, basis)
    if reacted(market, symbol, sought.announced):
        return Link(
            named or _only(c for c, _ in current), symbol, f"{basis}, borne out by the bars"
        )
    if holders or (when and not _existed(market, symbol, when)):
        return Link(named, None, "not linked: another company has had the ticker")
    return Link(named, symbol, basis)


def _existed(market: Market, symbol: str, when: str) -> bool:
    return symbol not in market.series or market.series[symbol].during("", when)


def _resemble(names: Sequence[str], others: Sequence[str]) -> bool:
    """Whether one name begins with the other, as when a company drops "Systems"."""
    for name in names:
        for other in others:
            short, long = sorted((company_words(name), company_words(other)), key=len)
            if long[: len(short)] == short or company_key(name) == company_key(other):
                return True
    return False


def _only(companies: Iterable[Listed]) -> Listed | None:
    """The one company among these. An entry without a CIK gives way to one that has it."""
    found = set(companies)
    found = {company for company in found if company.cik} or found
    return found.pop() if len(found) == 1 else None


def _year_before(when: str) -> str:
    return str(int(when[:4]) - 1)
