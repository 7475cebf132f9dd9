"""NumPy and SciPy arrays to and from their packed messages."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_array

from likewise.v1.types_pb2 import Array, SparseMatrix

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


class Sparse(NamedTuple):
    """The arrays of a CSR matrix, under SciPy's names. SciPy takes longer to make a small one than to use it."""

    data: NDArray[Any]
    indices: Integers
    indptr: Integers
    width: int

    @classmethod
    def of(cls, matrix: csr_array) -> "Sparse":
        return cls(matrix.data, matrix.indices, matrix.indptr, matrix.shape[1])

    @classmethod
    def diagonal(cls, parts: Sequence["Sparse"]) -> "Sparse":
        """The rows of one after another, each with columns of its own."""
        if len(parts) == 1:
            return parts[0]
        sizes, widths = [len(part.data) for part in parts], np.cumsum([0, *(part.width for part in parts)])
        ends = np.concatenate([part.indptr[1:] for part in parts])
        ends = ends + np.repeat(np.cumsum([0, *sizes[:-1]]), [len(part.indptr) - 1 for part in parts])
        indices = np.concatenate([part.indices for part in parts]) + np.repeat(widths[:-1].astype(np.int32), sizes)
        return cls(np.concatenate([part.data for part in parts]), indices, np.append(0, ends), int(widths[-1]))

    def blocks(self, rows: Integers, columns: Integers) -> Iterator["Sparse"]:
        """The parts of a diagonal again. Both arrays have the first of each part, and then the end."""
        cells = self.indptr[rows]
        indices = self.indices - np.repeat(columns[:-1].astype(self.indices.dtype), np.diff(cells))
        for (top, bottom), (start, end), width in zip(
            pairwise(rows.tolist()), pairwise(cells.tolist()), np.diff(columns).tolist(), strict=True
        ):
            yield Sparse(self.data[start:end], indices[start:end], self.indptr[top : bottom + 1] - start, width)

    def matrix(self, dtype: DTypeLike | None = None, copy: bool = False) -> csr_array:
        return csr_array(self[:3], shape=(len(self.indptr) - 1, self.width), dtype=dtype, copy=copy)


def pack(array: NDArray[Any]) -> Array:
    array = array.astype(array.dtype.newbyteorder("<"), copy=False)
    return Array(dtype=array.dtype.str, shape=array.shape, data=array.tobytes())


def unpack(array: Array) -> NDArray[Any]:
    """The result is read-only."""
    return np.frombuffer(array.data, array.dtype).reshape(tuple(array.shape))


def pack_sparse(matrix: Sparse, narrow: bool = False) -> SparseMatrix:
    """With `narrow`, a matrix of counts takes the smallest types that hold it."""
    indexes, values = matrix.indices, matrix.data
    if narrow:
        indexes, values = (part.astype(np.min_scalar_type(int(part.max(initial=0)))) for part in (indexes, values))
    return SparseMatrix(offsets=pack(matrix.indptr), indexes=pack(indexes), values=pack(values), width=matrix.width)


def unpack_sparse(matrix: SparseMatrix) -> Sparse:
    """The result is read-only."""
    return Sparse(unpack(matrix.values), unpack(matrix.indexes), unpack(matrix.offsets), matrix.width)


def quantized(vectors: Floats) -> Integers:
    """A byte a number. Only each row's direction is kept."""
    vectors = vectors.astype(np.float32)
    return np.asarray(np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-12))), np.int8)


def unit(vectors: Floats | Integers) -> Floats:
    """Each row at length 1, unless it is all zeros."""
    rows = vectors.astype(np.float32)
    return np.asarray(rows / np.sqrt(np.einsum("ij,ij->i", rows, rows)).clip(1e-12)[:, None])
