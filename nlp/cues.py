"""Words that play the same part in the story of a trade, so that models learn them as one."""

import re
from functools import lru_cache

_STEMS = {
    "buy": r"bought|buy(s|ing)?|purchas\w+|accumulat\w+|amass\w+|invested|placed",
    "sell": r"sold|sell(s|ing)?|sales?|liquidat\w+|short(ed|ing)|dump\w+|unload\w+|exercis\w+",
    "trade": r"trad(e|es|ed|ing)",
    "security": r"stocks?|shares?|securities|options?|calls|puts|ad[rs]s?|bonds|warrants|contracts",
    "learn": r"learn\w*|obtain(ed|ing)|receiv\w+|aware|knew|know\w*|access\w*|misappropriat\w+"
    r"|overheard|discover\w+|possess\w+|privy|attend\w+",
    "tip": r"tip(s|ped|ping)?|told|tell\w*|inform(ed|ing)|confid(ed|ing)|shared|passed|called"
    r"|communicat\w+|convey\w+|advised|briefed",
    "secret": r"nonpublic|confidential|inside|material|information|secret",
    "announce": r"announc\w+|publicly|press|news|disclos\w+|released|reported|issued|revealed",
    "before": r"before|prior|ahead|advance|preced\w+|leading",
    "after": r"after|following|later|subsequent\w*|thereafter",
    "future": r"would|impending|pending|upcoming|planned|plans?|forthcoming|imminent|potential",
    "price": r"prices?|rose|fell|dropped|jumped|closed|closing|increased|declined|soared|plummeted",
    "court": r"filed|entered|court|judge?ments?|judge|sentenc\w+|plead\w+|pled|guilty|indict\w+"
    r"|jury|convict\w+|litigation|civ|civil|today|criminal|settle\w*|consent\w*",
    "job": r"employ\w+|officer|director|president|executives?|ceo|cfo|manager|work(ed|ing)|analyst"
    r"|consultant|board|chairman|served|partner|attorney|accountant|broker",
    "gain": r"profit\w*|gains?|gained|gotten|reap\w+|realiz\w+|netted|netting|earn(ed|ing)|made"
    r"|making|generat\w+|garner\w+|yield\w+|kickbacks?",
    "avoid": r"avoid\w*|loss|losses",
    "total": r"total\w*|collective\w*|combined|aggregate|together|altogether|all|scheme|overall",
    "about": r"approximately|nearly|almost|over|roughly|least|excess|than|exceed\w+",
    "disgorge": r"disgorg\w+",
    "penalty": r"penalt\w+|fined?|fines|restitution|forfeit\w*",
    "interest": r"interest|prejudgment",
    "pay": r"pay|paid|paying|payments?",
    "equal": r"represent\w+|equal\w*|amount",
    "merger": r"merge\w*|acqui\w+|tender|takeovers?|buyout|bid|combination|target|suitor",
    "earnings": r"earnings|quarter\w*|revenues?|guidance|restate\w+|fiscal|forecasts?|accounting"
    r"|inflat\w+|overstat\w+|shortfall|income|expectations",
    "regulatory": r"fda|drugs?|clinical|trials|phase|patients?|cancer|study|treatment|patent",
    "financing": r"offerings?|pipes?|placements?|financing|convertible|debentures?|dilut\w+",
    "other": r"contract|licens\w+|bankruptcy|resign\w+|venture|dividend|alliance|partnership"
    r"|repurchase|recall|split|product",
}
_CUE = re.compile("|".join(f"(?P<{cue}>{stems})" for cue, stems in _STEMS.items()))


@lru_cache(maxsize=50_000)
def cue_of(word: str) -> str:
    """The part that a lower-case word plays, or "" for none."""
    match = _CUE.fullmatch(word)
    return (match and match.lastgroup) or ""
