"""SuiteSparse:GraphBLAS's sparse × dense product, through its C interface."""

import ctypes
import ctypes.util
import functools
from collections.abc import Callable
from ctypes import byref, c_bool, c_double, c_int, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

BLOCKING, GLOBAL_THREADS = 1, 5  # GrB_BLOCKING and GxB_GLOBAL_NTHREADS


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(ctypes.util.find_library("graphblas") or "libgraphblas.so")
    library.GrB_init(BLOCKING)
    return library


def _call(name: str, *arguments: object) -> None:
    if status := getattr(_library(), name)(*arguments):
        raise RuntimeError(f"{name} returned {status}")


def _constant(name: str) -> c_void_p:
    return c_void_p.in_dll(_library(), name)


def _pack(layout: str, shape: tuple[int, ...], arrays: list[NDArray[Any]], flags: int) -> c_void_p:
    """A matrix of copies of the arrays, which GraphBLAS takes over, with every flag false."""
    malloc = ctypes.CDLL(None).malloc
    malloc.restype = c_void_p
    matrix, copies = c_void_p(), [c_void_p(malloc(c_uint64(each.nbytes))) for each in arrays]
    for copy, array in zip(copies, arrays, strict=True):
        ctypes.memmove(copy, array.ctypes.data, array.nbytes)
    _call("GrB_Matrix_new", byref(matrix), _constant("GrB_FP32"), *map(c_uint64, shape))
    sizes = [c_uint64(each.nbytes) for each in arrays]
    _call(
        f"GxB_Matrix_pack_{layout}", matrix, *map(byref, copies), *sizes, *[c_bool()] * flags, None
    )
    return matrix


def product(s: sparse.csr_matrix, x: NDArray[np.float32], threads: int) -> Callable[[], None]:
    """Prepares and checks Y ← Y + S X with a full Y, which GraphBLAS updates in place."""
    arrays = [s.indptr.astype(np.uint64), s.indices.astype(np.uint64), s.data]
    zeros = np.zeros((s.shape[0], x.shape[1]), np.float32)
    left, right = _pack("CSR", s.shape, arrays, flags=2), _pack("FullR", x.shape, [x], flags=1)
    y = _pack("FullR", zeros.shape, [zeros], flags=1)
    plus, semiring = _constant("GrB_PLUS_FP32"), _constant("GrB_PLUS_TIMES_SEMIRING_FP32")

    def multiply() -> None:
        _call("GxB_Global_Option_set", c_int(GLOBAL_THREADS), c_int(threads))
        _call("GrB_mxm", y, None, plus, semiring, left, right, None)

    multiply()
    total = c_double()
    _call("GrB_Matrix_reduce_FP64", byref(total), None, _constant("GrB_PLUS_MONOID_FP64"), y, None)
    if not np.isclose(total.value, (s @ x).sum(dtype=float), rtol=1e-4):
        raise RuntimeError("GraphBLAS's product is not SciPy's")
    return multiply
