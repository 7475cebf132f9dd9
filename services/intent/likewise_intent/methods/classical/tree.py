"""A rhetorical tree, and the ranking of its units by promotion sets (Marcu 2000).

A long document's tree is thousands of levels deep, so nodes lie in lists and nothing here recurses.
"""

from collections.abc import Sequence

from likewise_intent.methods.classical.markers import Relation


class Tree:
    """The first nodes are the units, in reading order. A parent comes after its children, so the root is last."""

    def __init__(self, relations: Sequence[Relation]) -> None:
        """Takes the relation between each unit and the next. Among equal bonds, the tree branches to the right."""
        self.units = len(relations) + 1
        self.parents: dict[int, tuple[Relation, int, int]] = {}  # each one's relation, left child and right child
        waiting: list[tuple[int, Relation]] = []
        for unit, following in enumerate([*relations, None]):
            node = unit
            while waiting and (following is None or waiting[-1][1].bond > following.bond):
                left, relation = waiting.pop()
                self.parents[self.root + 1] = (relation, left, node)
                node = self.root
            if following is not None:
                waiting.append((node, following))

    @property
    def root(self) -> int:
        return self.units + len(self.parents) - 1

    def children(self, node: int) -> list[tuple[int, bool]]:
        """Each with whether it is a nucleus."""
        if node < self.units:
            return []
        relation, left, right = self.parents[node]
        return [(left, relation.left_is_nucleus), (right, relation.right_is_nucleus)]

    def scores(self) -> list[int]:
        """For each node, the tree's height less the depth of the highest node that promotes what it promotes.

        A parent promotes the units that its nuclei do, so that is the nearest satellite above it, or else the root.
        """
        depths, promoted = [0] * (self.root + 1), [0] * (self.root + 1)
        for parent in reversed(self.parents):
            for child, is_nucleus in self.children(parent):
                depths[child] = depths[parent] + 1
                promoted[child] = promoted[parent] if is_nucleus else depths[child]
        height = max(depths) + 1
        return [height - depth for depth in promoted]

    def heads(self) -> list[int]:
        """For each node, the first unit that it promotes."""
        heads = list(range(self.units))
        for relation, left, right in self.parents.values():
            heads.append(heads[left if relation.left_is_nucleus else right])
        return heads

    def support(self) -> list[int]:
        """For each unit, how many units lie in the satellites of the nodes that it heads."""
        heads, sizes, support = self.heads(), [1] * self.units, [0] * self.units
        for parent, (_, left, right) in self.parents.items():
            sizes.append(sizes[left] + sizes[right])
            support[heads[parent]] += sum(sizes[child] for child, nucleus in self.children(parent) if not nucleus)
        return support
