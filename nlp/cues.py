"""Words that play the same part in the story of a trade, so that models learn them as one."""

import re
from functools import lru_cache

_STEMS = {
    "trade": r"bought|buy(s|ing)?|purchas\w+|accumulat\w+|amass\w+|invested|trad(e|es|ed|ing)"
    r"|sold|sell(s|ing)?|sales?|liquidat\w+|short(ed|ing)|dump\w+|unload\w+|exercis\w+",
    "security": r"stocks?|shares?|securities|options?|calls?|puts?|ad[rs]s?|bonds|warrants|units"
    r"|swaps|holdings",
    "learn": r"learn\w*|obtain(ed|ing)|receiv\w+|aware|knew|access\w*|misappropriat\w+|overheard"
    r"|discover\w+|privy|attend\w+",
    "tip": r"tip(s|ped|ping)?|told|tell\w*|inform(ed|ing)|confid(ed|ing)|shared|passed|called"
    r"|communicat\w+|convey\w+|advised|briefed|provided|relayed",
    "secret": r"nonpublic|confidential|inside|information|secret|details|knowledge",
    "announce": r"announc(e|es|ed|ing)|publicly|disclosed|released|reported|issued|revealed",
    "news": r"announcements?|press|news|disclosure|article",
    "before": r"before|prior|ahead|advance|preced\w+|leading",
    "after": r"after|following|later|subsequent\w*|thereafter",
    "future": r"would|impending|pending|upcoming|planned|plans?|forthcoming|imminent|potential"
    r"|proposed|possible|contemplated",
    "price": r"prices?|rose|fell|dropped|jumped|closed|closing|increased|declined|soared|plummeted",
    "court": r"filed|entered|court|judge?ments?|judge|sentenc\w+|plead\w+|pled|guilty|indict\w+"
    r"|jury|convict\w+|litigation|civ|civil|today|criminal|settle\w*|consent\w*",
    "accused": r"defendants?|against|v\.|charg(ed|es|ing)|relief|enjoin\w+",
    "job": r"employ\w+|officers?|directors?|president|executives?|ceo|cfo|manager|work(ed|ing)"
    r"|analyst|consultant|board|chairman|served|controller|insiders",
    "adviser": r"\w*broker\w*|advis[eo]rs?|attorney|lawyer|accountant|partner|banker|trader|hedge"
    r"|funds?|accounts?|firm",
    "gain": r"profit\w*|gains?|gained|gotten",
    "proceeds": r"proceeds|worth|valued?|cost",
    "reap": r"reap\w+|realiz\w+|netted|netting|earn(ed|ing)|made|making|generat\w+|garner\w+"
    r"|yield\w+|benefit+ed|result(ed|ing)",
    "avoid": r"avoid\w*",
    "loss": r"loss|losses",
    "illegal": r"illegal\w*|illicit\w*|unlawful\w*|ill",
    "total": r"total\w*|collective\w*|combined|aggregate|together|altogether|scheme|overall|ring",
    "about": r"approximately|nearly|almost|over|roughly|least|excess|than|exceed\w+",
    "disgorge": r"disgorg\w+|forfeit\w*|return",
    "penalty": r"penalt\w+|fined?|fines|restitution",
    "interest": r"interest|prejudgment",
    "pay": r"pay|paid|paying|payments?|kickbacks?",
    "equal": r"represent\w+|equal\w*",
    "merger": r"merge\w*|acqui\w+|tender|takeovers?|buyout|bids?|combinations?|targets?"
    r"|merging|suitors?",
    "earnings": r"earnings|quarter\w*|revenues?|guidance|restate\w+|fiscal|forecasts?|accounting"
    r"|inflat\w+|overstat\w+|shortfall|income|expectations|outlook|projections|eps",
    "regulatory": r"fda|drugs?|clinical|trials|phase|patients?|cancer|study|treatment|regulators?"
    r"|regulatory|biotech\w*|biopharm\w+|therap\w+|efficacy",
    "financing": r"offerings?|pipes?|placements?|financing|convertible|debentures?|dilut\w+",
    "other": r"contracts?|licens\w+|bankruptcy|resign\w+|venture|dividends?|alliance|partnership"
    r"|repurchase|recall|split|product|terminat\w+|patents?|buyback|collaboration|cyber\w*",
}
_CUE = re.compile("|".join(f"(?P<{cue}>{stems})" for cue, stems in _STEMS.items()))

# Pairs in which the second word plays another part than it does alone.
_PAIRS = {
    ("insider", "trading"): "offence",
    ("commission", "announced"): "court",
    ("commission", "announces"): "court",
    ("sec", "announced"): "court",
    ("today", "announced"): "court",
    ("commission", "obtained"): "court",
    ("sec", "issued"): "court",
    ("commission", "issued"): "court",
    ("sec", "obtained"): "court",
    ("non", "public"): "secret",
    ("made", "public"): "announce",
    ("became", "public"): "announce",
    ("financial", "results"): "earnings",
    ("financial", "performance"): "earnings",
    ("financial", "statements"): "earnings",
    ("financial", "fraud"): "earnings",
    ("sales", "figures"): "earnings",
    ("operating", "results"): "earnings",
    ("financial", "condition"): "earnings",
    ("going", "private"): "merger",
    ("taken", "private"): "merger",
    ("be", "purchased"): "merger",
    ("be", "sold"): "merger",
    ("be", "bought"): "merger",
    ("proposed", "sale"): "merger",
    ("potential", "sale"): "merger",
    ("possible", "sale"): "merger",
}


@lru_cache(maxsize=50_000)
def cue_of(word: str) -> str:
    """The part that a lower-case word plays, or "" for none."""
    match = _CUE.fullmatch(word)
    return (match and match.lastgroup) or ""


def find_cues(words: list[str]) -> list[str]:
    """The part that each word plays."""
    return list(map(_PAIRS.get, zip(["", *words], words, strict=False), map(cue_of, words)))
