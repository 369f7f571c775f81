"""Tables of the classifier's terms and tree."""

from tippee.kb.schema.bookkeeping import RUN
from tippee.kb.schema.declare import Column, Table

# Each variant is a label to learn, and the words that may be used to learn it.
VARIANTS = {
    "keyword": 'The paper\'s: a release is an insider case if it contains "insider"',
    "masked": 'The paper\'s label, learned without the words that contain "insider"',
    "classifier": "The verdict of Tippee's classifier as the label, with every word",
}

_VARIANT = Column(
    "variant", str, " ".join(f"{name}: {meaning}." for name, meaning in VARIANTS.items())
)
_TERM = Column("term", str, "The word. Only a name is capitalised.", required=True)

TABLES = (
    Table(
        "term_rankings",
        "A word that tells insider cases from the rest, by ExtraTrees importance."
        " Names, and words of no importance, are left out.",
        (
            _VARIANT,
            Column("rank", int, "1 is the most important."),
            _TERM,
            Column("importance", float, "Its share of the whole, which is 1.", required=True),
            Column("insider_releases", int, "Insider cases that use the word.", required=True),
            Column("other_releases", int, "Other releases that use the word.", required=True),
            RUN,
        ),
        key=("variant", "rank"),
        label="term",
        facets=("variant",),
    ),
    Table(
        "tfidf_terms",
        "A word with a high TF-IDF in an insider case. Most are names, which say nothing"
        " of anyone's guilt.",
        (
            Column("rank", int, "1 is the highest."),
            _TERM,
            Column("tfidf", float, "Its highest count in a release times its IDF.", required=True),
            Column("release", str, "Where it is that high.", required=True, references="releases"),
            Column("releases", int, "How many releases use the word.", required=True),
            RUN,
        ),
        key=("rank",),
        label="term",
    ),
    Table(
        "tree_nodes",
        "A question or a leaf of the decision tree that is fitted on the ranked words.",
        (
            _VARIANT,
            Column("node", int, "0 is the root."),
            Column("depth", int, "Questions asked before this node.", required=True),
            Column("term", str, "The word asked about. Empty in a leaf."),
            Column("min_count", int, "The question: is the word used at least this often?"),
            Column("yes_node", int, "The next node if it is."),
            Column("no_node", int, "The next node if it is not."),
            Column("insider_releases", int, "Insider cases that reach this node.", required=True),
            Column("other_releases", int, "Other releases that reach it.", required=True),
            RUN,
        ),
        key=("variant", "node"),
        label="term",
        facets=("variant",),
    ),
)
