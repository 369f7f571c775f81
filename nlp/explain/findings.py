"""Run an engine over the releases, and shape what it finds as rows of the knowledge base."""

from collections import defaultdict
from dataclasses import asdict, dataclass

import numpy as np

from tippee.kb.arrays import Floats, Indexes
from tippee.kb.progress import track
from tippee.kb.runs import Summary
from tippee.kb.schema.classifier import VARIANTS
from tippee.kb.store import Row
from tippee.nlp.explain import forest
from tippee.nlp.explain.corpus import Corpus
from tippee.nlp.explain.engine import Engine

_TFIDF_TERMS = 200
_TERMS_IN_SUMMARY = 5


@dataclass(frozen=True)
class Findings:
    summary: Summary
    # The rows of each table.
    tables: dict[str, list[Row]]


def importances(engine: Engine, corpus: Corpus, seed: int) -> dict[str, Floats]:
    """Each term's importance, in each variant that has both kinds of release to tell apart."""
    parts = [
        part
        for variant in VARIANTS
        if len(set(corpus.label(variant))) == 2 and len(corpus.columns(variant))
        for part in forest.parts(variant, seed)
    ]
    fitted = defaultdict(list)
    results = track(engine.fit(corpus, parts), "Ranking words", len(parts))
    for part, importance in zip(parts, results, strict=True):
        fitted[part.variant].append(importance)
    return {variant: forest.merge(found) for variant, found in fitted.items()}


def find(engine: Engine, corpus: Corpus, seed: int) -> Findings:
    rankings: list[Row] = []
    nodes: list[Row] = []
    kept, top = {}, {}
    for variant, importance in importances(engine, corpus, seed).items():
        columns = forest.ranking(importance)
        if not len(columns):
            continue
        rankings += _ranking_rows(corpus, variant, importance, columns)
        tree = forest.fit_tree(corpus, variant, columns)
        nodes += [{"variant": variant, **asdict(node)} for node in tree]
        kept[variant] = len(columns)
        top[variant] = corpus.terms[columns[:_TERMS_IN_SUMMARY]].tolist()
    summary = {**_label_counts(corpus), "terms": len(corpus.terms)}
    if kept:
        summary |= {"terms_kept": kept, "top_terms": top}
    else:
        summary["note"] = "Nothing to rank: that needs both insider cases and other releases."
    tables = {"term_rankings": rankings, "tree_nodes": nodes, "tfidf_terms": _tfidf_rows(corpus)}
    return Findings(summary, tables)


def _label_counts(corpus: Corpus) -> Summary:
    keyword, classified = corpus.keyword, corpus.classified
    return {
        "releases": len(corpus.labels),
        "keyword_cases": {
            "in_title": sum(row.keyword_in_title for row in corpus.labels),
            "in_body": sum(row.keyword_in_body for row in corpus.labels),
            "in_both": sum(row.keyword_in_title and row.keyword_in_body for row in corpus.labels),
            "in_either": int(keyword.sum()),
        },
        "classifier_cases": int(classified.sum()),
        "keyword_only": int((keyword & ~classified).sum()),
        "classifier_only": int((classified & ~keyword).sum()),
    }


def _ranking_rows(corpus: Corpus, variant: str, importance: Floats, columns: Indexes) -> list[Row]:
    uses = np.diff(corpus.tfidf.indptr)
    insider_uses = np.diff(corpus.tfidf[corpus.label(variant)].indptr)
    return [
        {
            "variant": variant,
            "rank": rank,
            "term": corpus.terms[column],
            "importance": float(importance[column]),
            "insider_releases": int(insider_uses[column]),
            "other_releases": int(uses[column] - insider_uses[column]),
        }
        for rank, column in enumerate(columns, 1)
    ]


def _tfidf_rows(corpus: Corpus) -> list[Row]:
    rows = np.flatnonzero(corpus.classified)
    cases = corpus.tfidf[rows]
    if not cases.nnz:
        return []
    highest = cases.max(axis=0).toarray().astype(float)
    uses = np.diff(corpus.tfidf.indptr)
    return [
        {
            "rank": rank,
            "term": corpus.terms[column],
            "tfidf": float(highest[column]),
            "release": corpus.labels[rows[cases[:, [column]].toarray().argmax()]].number,
            "releases": int(uses[column]),
        }
        for rank, column in enumerate(forest.ranking(highest)[:_TFIDF_TERMS], 1)
    ]
