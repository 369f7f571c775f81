"""Rank the terms with ExtraTrees, and fit one readable tree on those that matter."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.tree import DecisionTreeClassifier

from tippee.kb.arrays import Floats, Indexes
from tippee.kb.trees import TreeNode
from tippee.nlp.explain.corpus import Corpus

PARTS = 16
TREES_PER_PART = 10
# A tree costs more than in proportion to its rows, so past this each part takes its own sample.
MOST_RELEASES = 50_000
# As many as can be read on one page.
_LEAVES = 16
_SMALLEST_LEAF = 5


class Part(NamedTuple):
    """Some of a forest's trees. They grow the same wherever they are fitted."""

    variant: str
    seed: int


def parts(variant: str, seed: int) -> list[Part]:
    return [Part(variant, seed * PARTS + part) for part in range(PARTS)]


def fit_part(corpus: Corpus, part: Part) -> Floats:
    """Each term's importance in this part of the forest."""
    columns = corpus.columns(part.variant)
    tfidf, label = corpus.tfidf[:, columns], corpus.label(part.variant)
    if len(label) > MOST_RELEASES:
        rows = np.random.default_rng(part.seed).choice(len(label), MOST_RELEASES, replace=False)
        tfidf, label = tfidf[rows], label[rows]
    # The few insider cases weigh about as much as all the rest. The weight is whole, because with
    # a fraction rounding makes large pure nodes look mixed, and fitting ten times as slow.
    weight = max(1, round(int((~label).sum()) / max(1, int(label.sum()))))
    forest = ExtraTreesClassifier(TREES_PER_PART, random_state=part.seed)
    forest.fit(tfidf, label, np.where(label, weight, 1))
    importance = np.zeros(len(corpus.terms))
    importance[columns] = forest.feature_importances_
    return importance


def merge(fitted: Sequence[Floats]) -> Floats:
    """A forest's importances are the mean of its trees', and so of its equal parts'."""
    importance: Floats = np.mean(fitted, axis=0)
    return importance


def ranking(importance: Floats) -> Indexes:
    """The columns of some importance, the greatest first."""
    return np.argsort(-importance, kind="stable")[: np.count_nonzero(importance > 0)]


def fit_tree(corpus: Corpus, variant: str, columns: Indexes) -> list[TreeNode]:
    """A decision tree on these columns, with its thresholds turned back into word counts."""
    model = DecisionTreeClassifier(
        max_leaf_nodes=_LEAVES, min_samples_leaf=_SMALLEST_LEAF, random_state=0
    )
    tree = model.fit(corpus.tfidf[:, columns], corpus.label(variant)).tree_
    depths = tree.compute_node_depths() - 1
    nodes = []
    for node, size in enumerate(tree.n_node_samples.tolist()):
        insiders = round(size * float(tree.value[node, 0, 1]))
        counted = (node, int(depths[node]), insiders, size - insiders)
        if tree.children_left[node] < 0:
            nodes.append(TreeNode(*counted))
            continue
        column = columns[tree.feature[node]]
        # A threshold lies midway between two counts, so it is a multiple of a half.
        min_count = math.ceil(round(2 * tree.threshold[node] / corpus.idf[column]) / 2)
        yes, no = int(tree.children_right[node]), int(tree.children_left[node])
        nodes.append(TreeNode(*counted, corpus.terms[column], min_count, yes, no))
    return nodes
