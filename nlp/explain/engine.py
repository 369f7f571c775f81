"""The two heavy steps of an explanation, and how they run in this process."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Protocol

from tippee.kb.arrays import Floats
from tippee.kb.progress import track
from tippee.kb.releases import load_releases
from tippee.kb.store import Store
from tippee.nlp.explain.corpus import Corpus, count_terms
from tippee.nlp.explain.forest import Part, fit_part


class Engine(Protocol):
    def corpus(self, store: Store) -> Corpus: ...

    def fit(self, corpus: Corpus, parts: Sequence[Part]) -> Iterator[Floats]: ...


class LocalEngine:
    def corpus(self, store: Store) -> Corpus:
        total = store.value("SELECT count(*) FROM releases")
        return count_terms(track(load_releases(store), "Counting words", total))

    def fit(self, corpus: Corpus, parts: Sequence[Part]) -> Iterator[Floats]:
        # Trees grow outside the interpreter's lock, so threads use every core.
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            yield from pool.map(partial(fit_part, corpus), parts)
