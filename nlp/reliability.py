"""The confidence of a rule: how often it was right on labelled releases."""

import json
from functools import cache

from tippee.nlp.model_files import models_folder

FILE = "reliability.json"
_UNMEASURED = 0.5


def reliability(rule: str) -> float:
    return load_reliabilities().get(rule, _UNMEASURED)


@cache
def load_reliabilities() -> dict[str, float]:
    return dict(json.loads((models_folder() / FILE).read_text(encoding="utf-8")))
