"""The caller's side of sending a table to the solver."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from likewise.v1.solver_pb2 import CheckResponse, Column, Problem, ProblemPart, SolveResponse
from likewise_common.rpc import chunks

Response = TypeVar("Response", SolveResponse, CheckResponse)

# Below this, sending a table again is quicker than asking whether the solver still has it.
EAGER_BYTES = 2**18


def content_hash(column: bytes) -> str:
    return hashlib.sha256(column).hexdigest()


class PackedTable:
    """Columns, serialized once for any number of calls."""

    def __init__(self, name: str, columns: Mapping[str, Column]) -> None:
        self._columns: dict[str, bytes] = {}
        self._table = Problem(table=name)
        for column_name, column in columns.items():
            data = column.SerializeToString()
            reference = self._table.columns.add(name=column_name, content_hash=content_hash(data))
            self._columns[reference.content_hash] = data

    def __add__(self, other: "PackedTable") -> "PackedTable":
        """The columns of both."""
        joined = PackedTable(self._table.table, {})
        for part in (self, other):
            joined._columns |= part._columns
            joined._table.columns.extend(part._table.columns)
        return joined

    def send(self, call: Callable[[Iterator[ProblemPart]], Response], problem: Problem) -> Response:
        """Make a solver call about this table, sending the columns that the solver lacks."""
        if sum(map(len, self._columns.values())) > EAGER_BYTES:
            response = call(self.parts(problem, ()))
            if response.missing and len(response.missing) < len(self._columns):
                response = call(self.parts(problem, response.missing))
            if not response.missing:
                return response
        return call(self.parts(problem))

    def parts(self, problem: Problem, hashes: Iterable[str] | None = None) -> Iterator[ProblemPart]:
        """The messages of one call, with the columns of these hashes, or else with all."""
        first = ProblemPart(problem=problem)
        first.problem.MergeFrom(self._table)
        columns = [self._columns[key] for key in (self._columns if hashes is None else hashes)]
        is_small = sum(map(len, columns)) <= chunks.CHUNK_BYTES
        first.whole_columns.extend(columns if is_small else ())
        yield first
        for data in () if is_small else columns:
            for chunk in chunks.split(data):
                yield ProblemPart(column=chunk)
