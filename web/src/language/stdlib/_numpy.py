"""The less common functions of NumPy, in terms of those that are built in."""
import numpy as np
from _native import module, refuse

asin, acos, atan, atan2 = np.arcsin, np.arccos, np.arctan, np.arctan2
concat, permute_dims, radians, degrees = np.concatenate, np.transpose, np.deg2rad, np.rad2deg


def unstack(x: object, *, axis: int = 0) -> tuple:
    return tuple(np.moveaxis(x, axis, 0))


def fliplr(m: object) -> object:
    return np.flip(m, 1)


def flipud(m: object) -> object:
    return np.flip(m, 0)


def rot90(m: object, k: int = 1) -> object:
    turned = np.asarray(m)[:]
    for _ in range(k % 4):
        turned = np.swapaxes(np.flip(turned, 1), 0, 1)
    return turned


def broadcast_shapes(*shapes: tuple) -> tuple:
    return sum([np.zeros(shape) for shape in shapes], np.zeros(())).shape


def broadcast_arrays(*arrays: object) -> tuple:
    shape = broadcast_shapes(*[np.shape(x) for x in arrays])
    return tuple(np.broadcast_to(x, shape) for x in arrays)


def logspace(start: float, stop: float, num: int = 50, endpoint: bool = True, base: float = 10.0) -> object:
    return np.power(base, np.linspace(start, stop, num, endpoint))


def tri(N: int, M: int = None, k: int = 0, dtype: type = float) -> object:
    return np.tril(np.ones((N, N if M is None else M), dtype), k)


def indices(dimensions: tuple, dtype: type = int) -> object:
    return np.stack(np.meshgrid(*[np.arange(size) for size in dimensions], indexing="ij")).astype(dtype)


def fromfunction(function: object, shape: tuple, *, dtype: type = float) -> object:
    return function(*indices(shape, dtype))


def ix_(*lines: object) -> tuple:
    places = [flatnonzero(line) if np.asarray(line).dtype == bool else np.asarray(line) for line in lines]
    return tuple(line.reshape([-1 if i == axis else 1 for i in range(len(lines))]) for axis, line in enumerate(places))


def tril_indices(n: int, k: int = 0, m: int = None) -> tuple:
    return np.nonzero(tri(n, m, k))


def triu_indices(n: int, k: int = 0, m: int = None) -> tuple:
    return np.nonzero(1 - tri(n, m, k - 1))


def diag_indices(n: int, ndim: int = 2) -> tuple:
    return (np.arange(n),) * ndim


def fill_diagonal(a: object, val: object) -> None:
    a[diag_indices(min(a.shape), a.ndim)] = val


def put_along_axis(arr: object, indices: object, values: object, axis: int) -> None:
    key = list(ix_(*[range(size) for size in arr.shape]))
    key[axis] = indices
    arr[tuple(key)] = values


class _Subscripted:
    """What is called with square brackets, where a slice stands for a range of numbers."""

    def __init__(self, make: object) -> None:
        self._make = make

    def __getitem__(self, key: object) -> object:
        parts = key if isinstance(key, tuple) else (key,)
        return self._make([np.arange(p.start or 0, p.stop, p.step or 1) if isinstance(p, slice) else p for p in parts])


r_ = _Subscripted(lambda parts: np.concatenate([np.atleast_1d(part) for part in parts]))
c_ = _Subscripted(lambda parts: np.concatenate([np.reshape(p, (-1, 1)) if np.ndim(p) < 2 else p for p in parts], -1))
mgrid = _Subscripted(lambda lines: np.stack(np.meshgrid(*lines, indexing="ij")) if lines[1:] else lines[0])


def apply_along_axis(func1d: object, axis: int, arr: object, *args: object, **named: object) -> object:
    lanes, axis = np.moveaxis(arr, axis, -1), axis % np.ndim(arr)
    outer = lanes.shape[:-1]
    results = [np.array(func1d(lanes[index], *args, **named)) for index in np.ndindex(outer)]
    joined = np.array(results, results[0].dtype).reshape(outer + results[0].shape)
    return joined.transpose([*range(axis), *range(len(outer), joined.ndim), *range(axis, len(outer))])


def vectorize(pyfunc: object) -> object:
    def vectorized(*args: object) -> object:
        arrays = broadcast_arrays(*args)
        # The first element is computed twice, because it alone decides the dtype.
        dtype = np.asarray(pyfunc(*[x.flat[0] for x in arrays])).dtype
        results = [pyfunc(*row) for row in zip(*[x.ravel().tolist() for x in arrays])]
        return np.array(results, dtype).reshape(arrays[0].shape)

    return vectorized


def select(condlist: list, choicelist: list, default: object = 0) -> object:
    chosen = default
    for condition, choice in reversed(list(zip(condlist, choicelist, strict=True))):
        chosen = np.where(condition, choice, chosen)
    return chosen


def flatnonzero(a: object) -> object:
    return np.nonzero(np.ravel(a))[0]


def isin(element: object, test_elements: object) -> object:
    return np.any(np.expand_dims(element, -1) == np.ravel(test_elements), -1)


def setdiff1d(ar1: object, ar2: object) -> object:
    return np.unique(ar1)[~isin(np.unique(ar1), ar2)]


def searchsorted(a: object, v: object, side: str = "left") -> object:
    wanted = np.expand_dims(v, -1)
    return np.sum(wanted > a if side == "left" else wanted >= a, -1)


def ptp(a: object, axis: int = None) -> object:
    return np.max(a, axis) - np.min(a, axis)


def nansum(a: object, axis: int = None) -> object:
    return np.sum(np.where(np.isnan(a), 0, a), axis)


def nanmean(a: object, axis: int = None) -> object:
    total = nansum(a, axis)
    count = np.sum(~np.isnan(a), axis)
    return total / (count.astype(total.dtype) if total.dtype.kind == "f" else count)


def nanmax(a: object, axis: int = None) -> object:
    a = np.asarray(a)
    if a.dtype.kind != "f":
        return np.max(a, axis)
    return np.where(np.all(np.isnan(a), axis), np.nan, np.max(np.where(np.isnan(a), -np.inf, a), axis))[()]


def nanmin(a: object, axis: int = None) -> object:
    return -nanmax(-np.asarray(a), axis)


def dstack(tup: object) -> object:
    arrays = [np.atleast_2d(x) for x in tup]
    return np.concatenate([x[..., None] if x.ndim == 2 else x for x in arrays], 2)


def insert(arr: object, obj: int, values: object, axis: int = None) -> object:
    if np.ndim(obj) > 0 or isinstance(obj, slice):
        refuse("np.insert takes one index here.")
    arr, axis = (np.ravel(arr), 0) if axis is None else (np.asarray(arr), axis)
    lanes = np.moveaxis(arr, axis, 0)
    if abs(obj) > len(lanes):
        raise IndexError(f"index {obj} is out of bounds for axis {axis} with size {len(lanes)}")
    added = np.moveaxis(np.array(values, arr.dtype, ndmin=arr.ndim), 0, axis)
    added = np.moveaxis(added, axis, 0)
    added = np.broadcast_to(added, added.shape[:1] + lanes.shape[1:])
    return np.moveaxis(np.concatenate([lanes[:obj], added, lanes[obj:]]), 0, axis).copy()


def kron(a: object, b: object) -> object:
    rank = max(np.ndim(a), np.ndim(b))
    a, b = np.array(a, ndmin=rank), np.array(b, ndmin=rank)
    spread = a.reshape([n for size in a.shape for n in (size, 1)]) * b.reshape([n for size in b.shape for n in (1, size)])
    return spread.reshape([m * n for m, n in zip(a.shape, b.shape)])


def cov(m: object, y: object = None, rowvar: bool = True, bias: bool = False, ddof: int = None) -> object:
    parts = [np.atleast_2d(np.asarray(x, float)) for x in ([m] if y is None else [m, y])]
    rows = np.vstack([x if rowvar or len(x) == 1 else x.T for x in parts])
    gaps = rows - rows.mean(1, keepdims=True)
    return np.squeeze(gaps @ gaps.T * np.divide(1, rows.shape[1] - ((not bias) if ddof is None else ddof)))


def corrcoef(x: object, y: object = None, rowvar: bool = True) -> object:
    shared = cov(x, y, rowvar)
    spread = np.sqrt(np.diag(shared))
    return np.clip(shared / spread[:, None] / spread, -1, 1)


def vdot(a: object, b: object) -> object:
    return np.dot(np.ravel(a), np.ravel(b))


def convolve(a: object, v: object, mode: str = "full") -> object:
    a, v = sorted([np.atleast_1d(a), np.atleast_1d(v)], key=len, reverse=True)
    full = sum(np.pad(a * v[i : i + 1], (i, len(v) - 1 - i)) for i in range(len(v)))
    skipped = {"full": 0, "same": (len(v) - 1) // 2, "valid": len(v) - 1}[mode]
    return full[skipped : skipped + len(a) if mode == "same" else len(full) - skipped]


def polyval(p: object, x: object) -> object:
    total = np.zeros_like(x)
    for coefficient in np.asarray(p):
        total = total * x + coefficient
    return total


def issubdtype(arg1: object, arg2: object) -> bool:
    abstract = any(arg2 is kind for kind in (np.generic, np.number, np.integer, np.floating))
    return issubclass(np.dtype(arg1).type, arg2 if abstract else np.dtype(arg2).type)


def iinfo(int_type: object) -> object:
    if np.dtype(int_type).kind != "i":
        raise ValueError("Invalid integer data type.")
    bits = 8 * np.dtype(int_type).itemsize
    return module("iinfo", bits=bits, min=-(2 ** (bits - 1)), max=2 ** (bits - 1) - 1)


class LinAlgError(ValueError):
    __module__ = "numpy.linalg"


def _square(a: object) -> object:
    a = np.asarray(a)
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise LinAlgError("Last 2 dimensions of the array must be square")
    return a if a.dtype.kind == "f" else a.astype(float)


def _each(function: object, *stacks: object) -> object:
    """`function` of each matrix of the stacks. As in NumPy, float32 is computed in float64."""
    outer = broadcast_shapes(*[x.shape[:-2] for x in stacks])
    wide = [np.broadcast_to(x.astype(float), outer + x.shape[-2:]) for x in stacks]
    results = np.array([function(*[x[index].copy() for x in wide]) for index in np.ndindex(outer)])
    narrow = all(x.dtype == np.float32 for x in stacks)
    return results.reshape(outer + results.shape[1:]).astype(np.float32 if narrow else float)


def _eliminate(rows: object) -> float:
    """Makes the left square of `rows` triangular. Gives the sign that the row swaps add, or 0 if it is singular."""
    sign = 1.0
    for k in range(len(rows)):
        best = k + int(np.argmax(abs(rows[k:, k])))
        if rows[best, k] == 0:
            return 0.0
        if best != k:
            rows[[k, best]], sign = rows[[best, k]], -sign
        rows[k + 1 :] -= rows[k + 1 :, k : k + 1] * (1 / rows[k, k]) * rows[k]
    return sign


def _solved(a: object, b: object) -> object:
    size, rows = len(a), np.hstack([a, b])
    if not _eliminate(rows):
        raise LinAlgError("Singular matrix")
    x = rows[:, size:]
    for k in reversed(range(size)):
        x[k] /= rows[k, k]
        x[:k] -= rows[:k, k : k + 1] * x[k]
    return x


def _solve(a: object, b: object) -> object:
    if np.ndim(b) == 1:
        return _solve(a, np.expand_dims(b, 1))[..., 0]
    return _each(_solved, _square(a), np.asarray(b))


def _inv(a: object) -> object:
    a = _square(a)
    return _solve(a, np.eye(a.shape[-1], dtype=a.dtype))


def _sign_and_log(a: object) -> tuple:
    sign = _eliminate(a)
    return (sign * np.prod(np.sign(np.diag(a))), sum(np.log(abs(np.diag(a))).tolist())) if sign else (0.0, -np.inf)


class SlogdetResult(tuple):
    sign, logabsdet = property(lambda self: self[0]), property(lambda self: self[1])

    def __repr__(self) -> str:
        return "SlogdetResult(sign=%r, logabsdet=%r)" % tuple(self)


def _slogdet(a: object) -> tuple:
    return SlogdetResult(unstack(_each(_sign_and_log, _square(a)), axis=-1))


def _det(a: object) -> object:
    def determinant(matrix: object) -> float:
        sign, log = _sign_and_log(matrix)
        return sign * np.exp(log)

    return _each(determinant, _square(a))[()]


def _lower_factor(a: object) -> object:
    for k in range(len(a)):
        if not a[k, k] > 0:
            raise LinAlgError("Matrix is not positive definite")
        a[k, k] = np.sqrt(a[k, k])
        a[k + 1 :, k] /= a[k, k]
        a[k + 1 :, k + 1 :] -= a[k + 1 :, k : k + 1] * a[k + 1 :, k]
    return np.tril(a)


def _matrix_power(a: object, n: int) -> object:
    _square(a)
    if n <= 0:
        return _matrix_power(_inv(a), -n) if n else np.zeros_like(a) + np.eye(np.shape(a)[-1], dtype=np.asarray(a).dtype)
    if n == 1:
        return np.asarray(a)
    half = _matrix_power(a, n // 2)
    return half @ half @ a if n % 2 else half @ half


def _singular_values(a: object) -> object:
    """Largest first. Pairs of rows are rotated until all are orthogonal, and their lengths are then the values."""
    if not np.isfinite(a).all():
        raise LinAlgError("SVD did not converge")
    scale = 2.0 ** np.floor(np.log2(abs(a).max() or 1))
    rows, turned = list((a if len(a) <= len(a.T) else a.T) / scale), True
    while turned:
        turned = False
        for i, j in [(i, j) for j in range(len(rows)) for i in range(j)]:
            u, v = rows[i], rows[j]
            uu, vv, uv = float(u @ u), float(v @ v), float(u @ v)
            if abs(uv) > 1e-15 * len(u) * (uu * vv) ** 0.5 and min(uu, vv) > 1e-40:
                gap = (vv - uu) / (2 * uv)
                tangent = (1 if gap >= 0 else -1) / (abs(gap) + (1 + gap * gap) ** 0.5)
                cosine, turned = (1 + tangent * tangent) ** -0.5, True
                rows[i], rows[j] = cosine * (u - tangent * v), cosine * (v + tangent * u)
    return -np.sort([-np._norm(row) * scale for row in rows])


def _svdvals(x: object) -> object:
    if np.ndim(x) < 2:
        raise LinAlgError("Array must be at least two-dimensional")
    return _each(_singular_values, np.asarray(x))


def _svd(a: object, full_matrices: bool = True, compute_uv: bool = True) -> object:
    if compute_uv:
        refuse("np.linalg.svd needs compute_uv=False here: the signs of its vectors would not be NumPy's.")
    return _svdvals(a)


def _matrix_rank(A: object, tol: float = None) -> object:
    values = _svdvals(np.atleast_2d(A))
    if tol is None:
        tol = values[..., :1] * max(np.shape(A)[-2:]) * np.finfo(values.dtype).eps
    return np.sum(values > tol, -1)


def _norm(x: object, ord: object = None, axis: object = None, keepdims: bool = False) -> object:
    if ord in (None, "fro") or (np.ndim(x) if axis is None else np.size(axis)) != 2:
        return np._norm(x, ord, axis, keepdims)
    x, axes = np.asarray(x), (0, 1) if axis is None else tuple(each % np.ndim(x) for each in axis)
    matrices = x.transpose([each for each in range(x.ndim) if each not in axes] + list(axes))
    if ord in (2, -2, "nuc"):
        sizes = _svdvals(matrices)
    elif ord in (1, -1, np.inf, -np.inf):
        sizes = np._norm(matrices, 1, -2 if abs(ord) == 1 else -1)
    else:
        raise ValueError("Invalid norm order for matrices.")
    result = (np.sum if ord == "nuc" else np.max if ord > 0 else np.min)(sizes, -1)
    return np.expand_dims(result, axes) if keepdims else result


linalg = module(
    "np.linalg",
    norm=_norm,
    svd=_svd,
    svdvals=_svdvals,
    matrix_rank=_matrix_rank,
    solve=_solve,
    inv=_inv,
    det=_det,
    slogdet=_slogdet,
    cholesky=lambda a: _each(_lower_factor, _square(a)),
    matrix_power=_matrix_power,
    LinAlgError=LinAlgError,
)
