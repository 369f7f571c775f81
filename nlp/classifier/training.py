"""Fit and calibrate the classifier."""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict

from tippee.kb.errors import TippeeError
from tippee.kb.progress import track
from tippee.kb.records import Release
from tippee.kb.runs import Summary
from tippee.nlp.classifier.features import Vocabulary
from tippee.nlp.classifier.model import THRESHOLD, Classifier

# A release with none of these, and no label, is presumed not to be about insider trading.
_INSIDER_WORDS = re.compile(
    r"insider|non\W{0,3}public|tipp|14e-3|(?:inside|confidential)\s+information"
)
# Terms of law, which are capitalised without being anyone's name.
_LEGAL_TERMS = "14e 15 16 21a 204a act commission complaint exchange fd regulation rule section"
_SURNAME = re.compile(r"[A-Z](?:[a-z]+ [A-Z]|rs?|s)\. ([A-Z][a-z]+)")
_USES_PER_BEARER = 30
_FEWEST_RELEASES = 4
_FOLDS = 5


def train_classifier(
    releases: Sequence[Release], verdicts: Mapping[str, bool], held_out: Collection[str], path: Path
) -> Summary:
    """Learn from `verdicts` (by release number) and the presumed negatives, and save to `path`."""
    held_out = frozenset(held_out)
    examples = [
        release
        for release in sorted(releases, key=lambda release: release.number)
        if release.number not in held_out and (release.number in verdicts or _presumed(release))
    ]
    labels = np.array([verdicts.get(release.number, False) for release in examples], dtype=bool)
    classifier, unseen = fit(examples, labels)
    classifier.save(path)
    return {
        "insider_cases": int(labels.sum()),
        "other_releases": int((~labels).sum()),
        "features": len(classifier.features),
        "cross_validated_f1": float(f1_score(labels, unseen >= THRESHOLD)),
    }


def fit(
    releases: Sequence[Release], labels: NDArray[np.bool_]
) -> tuple[Classifier, NDArray[np.float64]]:
    """The classifier, and each release's probability from a fit that did not see it."""
    if min(labels.sum(), (~labels).sum()) < _FOLDS:
        raise TippeeError(
            f"Training needs at least {_FOLDS} labelled insider cases and {_FOLDS} other releases."
        )
    real = len(releases)
    news, news_labels = _invented_news()
    releases, labels = [*releases, *news], np.append(labels, news_labels)
    vocabulary = Vocabulary(_ordinary_words(releases))
    found = [vocabulary.features(release) for release in track(releases, "Training the classifier")]
    features, counts = np.unique(np.concatenate(found), return_counts=True)
    features = features[counts >= _FEWEST_RELEASES]
    columns, values = zip(*(vocabulary.values(r, features) for r in releases), strict=True)
    matrix = csr_matrix(
        (np.concatenate(values), np.concatenate(columns), np.cumsum([0, *map(len, columns)])),
        shape=(len(releases), len(features)),
    )

    # News helps with news, but costs accuracy on releases, so each gets its own weights.
    fits = [_calibrated(matrix[:rows], labels[:rows], real) for rows in (real, len(labels))]
    weights = np.array([each.weights for each in fits], dtype=np.float32)
    biases = np.array([each.bias for each in fits])
    return Classifier(vocabulary, features, weights, biases), fits[0].unseen


class _Fit(NamedTuple):
    weights: NDArray[np.float64]
    bias: float
    unseen: NDArray[np.float64]


def _calibrated(matrix: csr_matrix, labels: NDArray[np.bool_], real: int) -> _Fit:
    """A logistic regression, rescaled by how it does on the first `real` rows when held out."""
    model = LogisticRegression(C=100, solver="liblinear", dual=True, max_iter=1000, random_state=0)
    # Unshuffled folds are stretches of time, which keeps most of a case's releases together.
    scores = cross_val_predict(model, matrix, labels, cv=_FOLDS, method="decision_function")
    scores = scores[:real, None]
    calibration = LogisticRegression().fit(scores, labels[:real])
    slope, shift = calibration.coef_.item(), calibration.intercept_.item()
    model.fit(matrix, labels)
    bias = slope * model.intercept_.item() + shift
    return _Fit(slope * model.coef_[0], bias, calibration.predict_proba(scores)[:, 1])


def _presumed(release: Release) -> bool:
    return not _INSIDER_WORDS.search(f"{release.title}\n{release.text}".lower())


def _invented_news() -> tuple[list[Release], list[bool]]:
    """Model-written stories. No release is about a bill, a bid or an "industry insider"."""
    lines = Path(__file__).with_name("invented_news.jsonl").read_text("utf-8").splitlines()
    examples = []
    for story in map(json.loads, lines):
        title, text, label = story["title"], story["text"], story["insider_trading"]
        # Repeated until its words are common enough to be features.
        tellings = [f"{title}\n{text}"] * _FEWEST_RELEASES + [text]
        if not label:
            # If the whole accuses no one, neither does any part.
            tellings += [title, *text.split(". ")]
        examples += [(Release("", telling), label) for telling in tellings]
    return [release for release, _ in examples], [label for _, label in examples]


def _ordinary_words(releases: Sequence[Release]) -> list[str]:
    """The words that are mostly written in lower case, and seldom borne as a name."""
    uses = Counter(word for r in releases for word in set(re.findall(r"[^\W\d_]+", r.text)))
    bearers = Counter(name for r in releases for name in set(_SURNAME.findall(r.text)))
    ordinary = {
        word
        for word, count in uses.items()
        if word.islower()
        and count >= _FEWEST_RELEASES
        and count > max(uses[word.title()], _USES_PER_BEARER * bearers[word.title()])
    }
    return sorted(ordinary.union(_LEGAL_TERMS.split()))
