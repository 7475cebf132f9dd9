"""The table that PaQL ranges over."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.dtypes import StringDType
from scipy.sparse import csr_array

from likewise.v1 import solver_pb2
from likewise_common.errors import InvalidError, quoted
from likewise_common.rpc.arrays import Floats, Integers, Mask, unpack, unpack_sparse
from likewise_solver.paql import syntax
from likewise_solver.paql.parser import MAX_NUMBER
from likewise_solver.paql.syntax import PaqlError


@dataclass(frozen=True)
class Numbers:
    values: Floats

    @cached_property
    def groups(self) -> Integers:
        return np.unique(self.values, return_inverse=True)[1].astype(np.int32)


@dataclass(frozen=True)
class Labels:
    values: Integers
    labels: np.ndarray  # of text


@dataclass(frozen=True)
class Sets:
    values: csr_array
    weights: Floats  # of each item


@dataclass(frozen=True)
class Weights:
    """Other weights for a column of sets."""

    values: Floats


@dataclass(frozen=True)
class Links:
    values: Integers


Column = Numbers | Labels | Sets | Links
Kind = TypeVar("Kind", Numbers, Labels, Sets, Links)

_KINDS = {Numbers: "numbers", Labels: "text", Sets: "sets, for COVERAGE", Links: "links, for EACH ROW BRINGS"}


def decode(message: solver_pb2.Column) -> Column | Weights:
    column: Column | Weights
    match message.WhichOneof("kind"):
        case "labels":
            column = Labels(unpack(message.labels.codes), np.array(message.labels.labels[:], StringDType()))
            sound = ((column.values >= 0) & (column.values < len(column.labels))).all()
        case "sets":
            column = Sets(
                unpack_sparse(message.sets.members).matrix(copy=True), unpack(message.sets.weights).astype(float)
            )
            column.values.check_format()
            column.values.sum_duplicates()
            column.values.data = np.ones(column.values.nnz)  # floats, or every product would convert them again
            sound = np.isfinite(column.weights).all()
        case "weights":
            column = Weights(unpack(message.weights).astype(float))
            sound = np.abs(column.values).max(initial=0) <= MAX_NUMBER
        case "links":
            column = Links(unpack(message.links))
            sound = ((column.values >= -1) & (column.values < len(column.values))).all()
        case _:
            column = Numbers(unpack(message.numbers).astype(float, copy=False))
            sound = np.abs(column.values).max(initial=0) <= MAX_NUMBER
    if not sound:
        raise InvalidError(
            f"A column of {message.WhichOneof('kind')} holds a value that is out of range or not finite."
        )
    return column


def assemble(
    tenant: str, name: str, parts: Sequence[tuple[solver_pb2.Problem.ColumnRef, Column | Weights]], sizes: Sequence[int]
) -> "Table":
    weights = {ref.name: part.values for ref, part in parts if isinstance(part, Weights)}
    columns: dict[str, Column] = {}
    hashes = {}
    for ref, part in parts:
        if isinstance(part, Sets):
            part = Sets(part.values, weights.get(ref.name, part.weights))
            if part.weights.shape != part.values.shape[1:]:
                raise InvalidError(f"The column {quoted(ref.name)} needs a weight for each of its items.")
        if not isinstance(part, Weights):
            columns[ref.name], hashes[ref.name] = part, ref.content_hash
    return Table(tenant, name, columns, hashes, sizes)


@dataclass(frozen=True)
class Stack:
    """Small tables are solved together as one, with their rows one after another. Most stacks have a single table."""

    starts: Integers  # each table's first row

    def __len__(self) -> int:
        return len(self.starts)

    def owners(self, rows: Integers) -> Integers:
        return self.starts.searchsorted(rows, "right") - 1

    def summed(self, rows: Integers, values: Floats | Integers | Mask | None = None) -> Floats:
        """For each table, the values of its rows among these, or how many they are."""
        return np.bincount(self.owners(rows), values, len(self)).astype(float)

    def among(self, ids: Integers) -> "Stack":
        """With only these rows, ascending."""
        return Stack(ids.searchsorted(self.starts))


class Table:
    def __init__(
        self,
        tenant: str,
        name: str,
        columns: dict[str, Column],
        content_hashes: dict[str, str],
        sizes: Sequence[int] = (),
    ) -> None:
        lengths = {column.values.shape[0] for column in columns.values()} | ({sum(sizes)} if sizes else set())
        if len(lengths) != 1:
            raise InvalidError(f"A table needs columns of one length, but these have lengths {sorted(lengths)}.")
        self.tenant = tenant
        self.name = name
        self.content_hashes = content_hashes
        self.columns = columns
        self.size: int = lengths.pop()
        self.stack = Stack(np.cumsum([0, *sizes[:-1]]))

    def column(self, node: syntax.Column) -> Column:
        if node.name not in self.columns:
            close = difflib.get_close_matches(node.name[:80], self.columns, n=1)
            hint = f"Did you mean {close[0]}? " if close else ""
            known = ", ".join(self.columns)[:2000]
            raise PaqlError(node.place, f"there is no column {quoted(node.name)}. {hint}The columns are {known}.")
        return self.columns[node.name]

    def column_of(self, node: syntax.Column, kind: type[Kind]) -> Kind:
        column = self.column(node)
        if not isinstance(column, kind):
            raise PaqlError(node.place, f"{node.name} holds {_KINDS[type(column)]}, but this needs {_KINDS[kind]}.")
        return column

    def groups(self, node: syntax.Column) -> Integers:
        """Numbers from 0 on, equal where the column is, within one table of the stack."""
        column = self.column(node)
        groups = column.values if isinstance(column, Labels) else self.column_of(node, Numbers).groups
        if len(self.stack) == 1:
            return groups
        return np.unique(
            groups.astype(int) * len(self.stack) + self.stack.owners(np.arange(self.size)), return_inverse=True
        )[1]
