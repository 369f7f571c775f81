"""Show which words mark an insider case."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import click

from tippee.app.commands.common import (
    chart_option,
    database_argument,
    json_option,
    print_table,
    report,
    spark_option,
)
from tippee.kb.errors import TippeeError
from tippee.kb.schema.classifier import VARIANTS
from tippee.kb.store import Row, Store
from tippee.kb.trees import Step, TreeNode, load_tree


@click.command()
@database_argument
@click.option(
    "--variant",
    type=click.Choice(list(VARIANTS)),
    default="masked",
    help='Which to show. keyword: the paper\'s label, "insider". masked: the same, with that'
    " word hidden. classifier: Tippee's verdict as the label.",
)
@click.option("--top", type=click.IntRange(1, 100_000), default=15, help="How many terms to show.")
@click.option("--release", metavar="NUMBER", help="Show this release's path through the tree.")
@chart_option
@click.option("--seed", type=click.IntRange(0, 1_000_000), default=0, help="The forest's seed.")
@spark_option
@json_option
def explain(
    database: Path,
    variant: str,
    top: int,
    release: str | None,
    chart: Path | None,
    seed: int,
    spark: str | None,
    as_json: bool,
) -> None:
    """Rank the words that mark an insider case, and draw the decision tree.

    Example: tippee explain cases.db --release LR-21928 --chart tree.svg
    """
    from tippee.nlp import explain as explaining

    with Store(database, write=True) as store:
        if release:
            # A mistyped number is refused before the long work.
            explaining.release_path(store, release, variant)
        summary = explaining.explain(store, spark, seed=seed)
        nodes = load_tree(store, variant)
        path = explaining.release_path(store, release, variant) if release else []
        ranking = store.query(
            "SELECT rank, term, importance, insider_releases, other_releases FROM term_rankings"
            " WHERE variant = ? AND rank <= ? ORDER BY rank",
            [variant, top],
        )
        tfidf = store.query(
            "SELECT rank, term, tfidf, release FROM tfidf_terms WHERE rank <= ? ORDER BY rank",
            [top],
        )
        simulated = store.simulated
    if not nodes and (chart or release):
        raise TippeeError(f"There is no {variant} tree: it needs insider cases and other releases.")
    if chart:
        from tippee.analysis.charts.tree import tree_chart

        visited = [step.node.node for step in path]
        tree_chart(nodes, visited, title=VARIANTS[variant], simulated=simulated).savefig(chart)

    if as_json:
        shown = {"variant": variant, "ranking": ranking, "tfidf": tfidf}
        shown |= {"tree": [*map(asdict, nodes)], "path": [*map(asdict, path)]}
        report(summary | shown, as_json)
    elif release:
        _print_path(f"{release}{' (simulated)' * simulated} in the {variant} tree", path)
    else:
        report({name: value for name, value in summary.items() if name != "top_terms"}, as_json)
        _print_rows("Highest TF-IDF in insider cases", tfidf)
        _print_rows(f"ExtraTrees ranking ({variant})", ranking)
        if nodes:
            click.echo("\n".join([f"Decision tree ({variant})", *_outline(nodes, nodes[0])]))


def _print_rows(title: str, rows: Sequence[Row]) -> None:
    if rows:
        click.echo()
        print_table(
            [name.replace("_", " ") for name in rows[0]], ([*r.values()] for r in rows), title
        )


def _print_path(title: str, path: Sequence[Step]) -> None:
    *asked, leaf = path
    rows = [(step.node.question, step.count, step.answer) for step in asked]
    print_table(["question", "uses", "answer"], rows, title)
    click.echo(f"It ends in a leaf where {_share(leaf.node)}.")


def _outline(nodes: Sequence[TreeNode], node: TreeNode, answer: str = "") -> Iterator[str]:
    yield f"{'  ' * (node.depth + 1)}{answer}{node.question or _share(node)}"
    if node.yes_node is not None and node.no_node is not None:
        yield from _outline(nodes, nodes[node.yes_node], "yes: ")
        yield from _outline(nodes, nodes[node.no_node], "no: ")


def _share(node: TreeNode) -> str:
    return f"{node.insider_releases:,} of {node.releases:,} releases are insider cases"


COMMANDS: list[click.Command] = [explain]
