"""The decision trees that `explain` stores, and a release's way through one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

from tippee.kb.store import Store


@dataclass(frozen=True)
class TreeNode:
    """Asks whether `term` is used at least `min_count` times. A leaf has no term."""

    node: int
    depth: int
    insider_releases: int
    other_releases: int
    term: str | None = None
    min_count: int | None = None
    yes_node: int | None = None
    no_node: int | None = None

    @property
    def releases(self) -> int:
        return self.insider_releases + self.other_releases

    @property
    def insider_share(self) -> float:
        return self.insider_releases / self.releases

    @property
    def question(self) -> str:
        """Empty for a leaf."""
        if self.term is None:
            return ""
        return (
            f'"{self.term}"?' if self.min_count == 1 else f'"{self.term}" {self.min_count}+ times?'
        )


@dataclass(frozen=True)
class Step:
    """A node on a release's path, with how often the release uses its term."""

    node: TreeNode
    count: int | None = None
    answer: bool | None = None


def load_tree(store: Store, variant: str) -> list[TreeNode]:
    """The nodes, each at the index of its number. Empty until `explain` has run."""
    columns = ", ".join(field.name for field in fields(TreeNode))
    sql = f"SELECT {columns} FROM tree_nodes WHERE variant = ? ORDER BY node"
    return [TreeNode(**row) for row in store.query(sql, [variant])]


def walk(nodes: Sequence[TreeNode], counts: Mapping[str, int]) -> list[Step]:
    """The steps from the root to a leaf, for a document with these word counts."""
    steps: list[Step] = []
    following = 0 if nodes else None
    while following is not None:
        node = nodes[following]
        if node.term is None or node.min_count is None:
            return [*steps, Step(node)]
        count = counts.get(node.term, 0)
        steps.append(Step(node, count, count >= node.min_count))
        following = node.yes_node if steps[-1].answer else node.no_node
    return steps
