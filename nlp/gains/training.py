"""Fit the models of gains. The last learns from the out-of-fold scores of those before."""

from collections.abc import Sequence
from itertools import combinations

from tippee.kb.reading import Fact
from tippee.nlp.accuracy import same_amount
from tippee.nlp.chooser_fitting import CHOICE, WORDING, Claim, Fitter
from tippee.nlp.examples import Example
from tippee.nlp.gains.figures import Figure, find_figures
from tippee.nlp.gains.reader import choose_gain
from tippee.nlp.gains.totals import find_totals

_LIKELY = 0.6


def train_gains(cases: Sequence[Example], fitter: Fitter) -> list[Fact[float] | None]:
    """Write the models, and return what they find in cases that they never saw."""
    wordings = [case.wording for case in cases]
    gains = [case.label["gain_usd"] or 0 for case in cases]
    figures = list(map(find_figures, wordings))
    rows = [[figure.features for figure in found] for found in figures]
    claims = list(map(_claims, figures, gains))
    scores = fitter.fit_mentions("gain_wording", rows, claims, _LIKELY)
    are_whole = ([c == gain for c in own] for own, gain in zip(claims, gains, strict=True))
    wholes = fitter.fit("gain_whole", rows, are_whole, WORDING)
    totals = list(map(find_totals, wordings, figures, scores, wholes))
    are_right = (
        [same_amount(gain, total.usd) for total in found]
        for found, gain in zip(totals, gains, strict=True)
    )
    chances = fitter.fit("gain", ([t.features for t in own] for own in totals), are_right, CHOICE)
    return list(map(choose_gain, (case.document for case in cases), totals, chances))


def _claims(figures: list[Figure], gain: float) -> list[Claim]:
    """The labels give only the whole, so its parts are taken to be the fewest that add up to it."""
    amounts = [figure.amount.usd for figure in figures]
    smaller = list(dict.fromkeys(usd for usd in amounts if usd < gain))[:18]
    sums = (parts for count in range(2, 7) for parts in combinations(smaller, count))
    parts = next((parts for parts in sums if abs(sum(parts) - gain) < 1), ())

    def claim(usd: float) -> Claim:
        if same_amount(gain, usd):
            return gain
        if usd in parts:
            return usd
        return "" if usd < gain * 1.1 else None

    return list(map(claim, amounts))
