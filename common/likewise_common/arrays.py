"""NumPy and SciPy arrays to and from their packed messages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from likewise.v1.types_pb2 import Array, SparseMatrix

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def pack(array: NDArray[Any]) -> Array:
    array = array.astype(array.dtype.newbyteorder("<"), copy=False)
    return Array(dtype=array.dtype.str, shape=array.shape, data=array.tobytes())


def unpack(array: Array) -> NDArray[Any]:
    """The result is read-only."""
    return np.frombuffer(array.data, array.dtype).reshape(tuple(array.shape))


def pack_sparse(matrix: csr_array) -> SparseMatrix:
    return SparseMatrix(
        offsets=pack(matrix.indptr), indexes=pack(matrix.indices), values=pack(matrix.data), width=matrix.shape[1]
    )


def unpack_sparse(matrix: SparseMatrix) -> csr_array:
    offsets = unpack(matrix.offsets)
    parts = (unpack(matrix.values), unpack(matrix.indexes), offsets)
    return csr_array(parts, shape=(len(offsets) - 1, matrix.width), copy=True)
