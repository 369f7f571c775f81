"""Reduce the spellings of a name to one comparable key."""

import re
import unicodedata

_LEGAL_FORMS = frozenset(
    [
        "the",
        "and",
        "inc",
        "incorporated",
        "corp",
        "corporation",
        "co",
        "company",
        "ltd",
        "limited",
        "llc",
        "lp",
        "llp",
        "plc",
        "sa",
        "nv",
        "ag",
        "holdings",
        "holding",
        "group",
    ]
)


def words(name: str) -> list[str]:
    """Lower-case words without accents or punctuation; "S.A." and "O'Neil" are one word each."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    plain = re.sub(r"\.(?=[A-Za-z]{2})", " ", plain)
    return re.findall(r"[^\W_]+", re.sub(r"['’.]", "", plain).casefold())


def slug(name: str) -> str:
    return "-".join(words(name))


def company_key(name: str) -> str:
    """Equal for "Vastera" and "VASTERA, Inc."."""
    found = words(name)
    return "".join([word for word in found if word not in _LEGAL_FORMS] or found)


def ticker_key(ticker: str) -> str:
    """One spelling for brk.b, BRK/B and Stooq's brk-b.us."""
    return re.sub(r"[./ ]", "-", ticker.strip().upper().removesuffix(".US"))
