"""The syntax tree. Two nodes are equal if they mean the same, wherever they stand."""

from dataclasses import dataclass, field
from typing import NamedTuple

from likewise_common.errors import InvalidError


class Place(NamedTuple):
    line: int
    column: int
    start: int
    end: int


class PaqlError(InvalidError):
    def __init__(self, place: Place, message: str) -> None:
        super().__init__(f"PaQL line {place.line}, column {place.column}: {message}")


@dataclass(frozen=True)
class Node:
    place: Place = field(compare=False)


@dataclass(frozen=True)
class Number(Node):
    value: float


@dataclass(frozen=True)
class Text(Node):
    value: str


@dataclass(frozen=True)
class Column(Node):
    name: str
    qualifier: str | None = field(compare=False)


@dataclass(frozen=True)
class Arithmetic(Node):
    operator: str
    left: Node
    right: Node


@dataclass(frozen=True)
class Aggregate(Node):
    function: str
    argument: Node | None  # None for *
    where: Node | None
    package: str | None = field(compare=False)  # as written in FROM or P.*


@dataclass(frozen=True)
class Compare(Node):
    operator: str
    left: Node
    right: Node


@dataclass(frozen=True)
class Between(Node):
    value: Node
    lower: Node
    upper: Node


@dataclass(frozen=True)
class AllOf(Node):
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class AnyOf(Node):
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Not(Node):
    part: Node


@dataclass(frozen=True)
class OnePer(Node):
    column: Column


@dataclass(frozen=True)
class Brings(Node):
    column: Column


@dataclass(frozen=True)
class Paql:
    text: str
    selection: tuple[Column, ...]
    package: str
    table: Column
    alias: str
    repeat: int | None
    where: Node | None
    such_that: Node | None
    objective: Node | None
    maximize: bool
    # Where the text after SUCH THAT begins and ends; without that clause, both are where it would go.
    such_that_span: tuple[int, int]
    columns: set[str]  # those that it names
    parameters: dict[str, float]  # those that it names, which stand in the tree as numbers

    @property
    def constraints(self) -> list[Node]:
        """The conditions that SUCH THAT joins with AND."""
        return _conjuncts(self.such_that) if self.such_that else []

    def source(self, node: Node) -> str:
        return " ".join(self.text[node.place.start : node.place.end].split())


def _conjuncts(node: Node) -> list[Node]:
    return [leaf for part in node.parts for leaf in _conjuncts(part)] if isinstance(node, AllOf) else [node]
