"""Read a document's gain with the trained models: a stated total, else a sum of parts."""

from tippee.kb.reading import Fact
from tippee.nlp.chooser import load_chooser
from tippee.nlp.document import Document
from tippee.nlp.gains.figures import find_figures
from tippee.nlp.gains.totals import Total, find_totals
from tippee.nlp.wording import wording_of

THRESHOLD = 0.33


def find_gain(document: Document) -> Fact[float] | None:
    """The span of a sum runs from its first part to its last."""
    wording = wording_of(document)
    figures = find_figures(wording)
    rows = [figure.features for figure in figures]
    scores = load_chooser("gain_wording").probabilities(rows)
    totals = find_totals(wording, figures, scores, load_chooser("gain_whole").probabilities(rows))
    chances = load_chooser("gain").probabilities([total.features for total in totals])
    return choose_gain(document, totals, chances)


def choose_gain(
    document: Document, totals: list[Total], chances: list[float]
) -> Fact[float] | None:
    if max(chances, default=0) < THRESHOLD:
        return None
    total = totals[chances.index(max(chances))]
    amounts = [part.amount for part in total.parts]
    # A span lies in the title or in the text, never in both.
    amounts = [a for a in amounts if a.start >= document.body_start] or amounts
    span = document.span(min(a.start for a in amounts), max(a.end for a in amounts))
    return Fact(total.usd, span, max(chances))
