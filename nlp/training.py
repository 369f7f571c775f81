"""Train every model that reading needs, and measure readings against labels."""

import json
import os
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tippee.kb.errors import TippeeError
from tippee.kb.progress import note
from tippee.kb.reading import Reading, label_record
from tippee.kb.records import Release
from tippee.kb.runs import Summary
from tippee.nlp import reliability
from tippee.nlp.accuracy import DETAIL_FIELDS, FIELDS, score
from tippee.nlp.chooser import load_chooser
from tippee.nlp.chooser_fitting import Fitter
from tippee.nlp.classifier.model import MODEL_FILE
from tippee.nlp.classifier.training import train_classifier
from tippee.nlp.events.training import train_events
from tippee.nlp.examples import LABELS, Example, Label, case_groups, pair_up, read_labels
from tippee.nlp.gains.training import train_gains
from tippee.nlp.lexicon import load_lexicon, train_lexicon
from tippee.nlp.model_files import FOLDER_VARIABLE, SHIPPED_MODELS
from tippee.nlp.people.conduct import ROLES
from tippee.nlp.people.training import train_people, train_roles
from tippee.nlp.read import read_case

_FEWEST_CASES = 50
_MAY_BE_INSIDER_CASE = re.compile(
    r"(?i)insid|non-?\s*public|\btip|misappropriated (?:conf|mat|inf)"
)


def train_models(releases: Sequence[Release], labels: Mapping[str, Label], folder: Path) -> Summary:
    """Write a full set of models to the folder; if training fails, the folder is left as it was."""
    examples = pair_up(releases, labels)
    cases = [example for example in examples if example.label["insider_trading"]]
    if len(cases) < _FEWEST_CASES:
        raise TippeeError(
            f"Only {len(cases)} of these releases are labelled as insider cases;"
            f" training needs at least {_FEWEST_CASES}."
        )
    held_out = read_labels(LABELS / "dev.jsonl").keys() - labels.keys()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch, _reading_with(Path(scratch)) as staging:
        note("Counting words")
        train_lexicon(_lexicon_texts(releases, labels, held_out), staging)
        note("Training the classifier")
        verdicts = {number: label["insider_trading"] for number, label in labels.items()}
        classifier = train_classifier(releases, verdicts, held_out, staging / MODEL_FILE)
        accuracy = _train_on_cases(cases, staging)
        _train_on_details(releases, staging)
        models = [shutil.copy(model, folder) for model in staging.iterdir()]
    return {
        "labelled_releases": len(examples),
        "insider_cases": len(cases),
        "models": len(models),
        "cross_validated_f1": {"insider_trading": classifier["cross_validated_f1"]} | accuracy,
    }


def _train_on_cases(cases: Sequence[Example], folder: Path) -> dict[str, float]:
    """Each field's F1, with every case read by models that never saw it."""
    fitter = Fitter(case_groups(cases), folder)
    note("Training on insiders and tips")
    people = train_people(cases, fitter)
    note("Training on companies, dates and gains")
    events, gains = train_events(cases, fitter), train_gains(cases, fitter)
    labels = {case.release.number: case.label for case in cases}
    records = {
        number: label_record(Reading(number, True, 1, events=news, gain_usd=gain)) | named
        for number, named, news, gain in zip(labels, people, events, gains, strict=True)
    }
    fields = {name: field for name, field in FIELDS.items() if name != "insider_trading"}
    return {name: found.summary()["f1"] for name, found in score(labels, records, fields).items()}


def _lexicon_texts(
    releases: Iterable[Release], labels: Mapping[str, Label], held_out: set[str]
) -> Iterator[str]:
    """Leaves out whatever might later serve to measure: any insider case that has no label."""
    for release in releases:
        unread = release.number in held_out or _MAY_BE_INSIDER_CASE.search(
            release.title + release.text
        )
        if release.number in labels or not unread:
            yield release.text


def _train_on_details(releases: Iterable[Release], folder: Path) -> None:
    """Few releases have their details labelled. Without them, the shipped models stay."""
    for name in (reliability.FILE, *(f"{role}.npz" for role in ROLES)):
        shutil.copy(SHIPPED_MODELS / name, folder)
    examples = pair_up(releases, read_labels(LABELS / "train_details.jsonl"))
    if len(examples) >= _FEWEST_CASES:
        train_roles(examples, folder)
        _measure_rules(examples, folder)


def _measure_rules(examples: Sequence[Example], folder: Path) -> None:
    """Each rule's confidence becomes its smoothed precision on the labelled details."""
    labels = {example.release.number: example.label for example in examples}
    records = {e.release.number: label_record(read_case(e.release)) for e in examples}
    outcomes = defaultdict(list)
    for scored in score(labels, records, DETAIL_FIELDS).values():
        for item, right in scored.found:
            if item.rule:
                outcomes[item.rule].append(right)
    measured = {rule: round((sum(r) + 1) / (len(r) + 2), 3) for rule, r in outcomes.items()}
    text = json.dumps(reliability.load_reliabilities() | measured, indent=1, sort_keys=True)
    (folder / reliability.FILE).write_text(text + "\n", encoding="utf-8")


@contextmanager
def _reading_with(folder: Path) -> Iterator[Path]:
    """Later models are trained on what the earlier ones, just written, make of the text."""
    previous = os.environ.get(FOLDER_VARIABLE, "")
    try:
        _switch_to(str(folder))
        yield folder
    finally:
        _switch_to(previous)


def _switch_to(folder: str) -> None:
    os.environ[FOLDER_VARIABLE] = folder
    for loader in (load_lexicon, load_chooser, reliability.load_reliabilities):
        loader.cache_clear()
