import _native

_UNCHANGING = ("NoneType", "bool", "int", "float", "str", "range", "type", "function", "builtin_function_or_method",
               "float32", "float64", "int32", "int64", "dtype")


def _rebuild(value: object, inner: object, memo: dict) -> object:
    kind = type(value)
    if kind in (set, frozenset):
        return kind([inner(item) for item in value])
    if kind.__name__ == "ndarray":
        return value.copy()
    if isinstance(value, tuple):
        items = [inner(item) for item in value]
        return tuple(items) if kind is tuple else tuple.__new__(kind, items)
    if kind not in (list, dict) and not hasattr(value, "__dict__"):
        _native.refuse(f"The playground cannot copy a {kind.__name__}.")
    made = memo[id(value)] = kind() if kind in (list, dict) else kind.__new__(kind)
    if isinstance(value, list):
        list.extend(made, [inner(item) for item in value])
    if isinstance(value, dict):
        dict.update(made, [(inner(key), inner(item)) for key, item in value.items()])
    if hasattr(value, "__dict__"):
        vars(made).update([(name, inner(item)) for name, item in vars(value).items()])
    return made


def copy(x: object) -> object:
    if type(x).__name__ in _UNCHANGING:
        return x
    if type(x).__name__ == "deque":
        return x.copy()
    return x.__copy__() if hasattr(type(x), "__copy__") else _rebuild(x, lambda item: item, {})


def deepcopy(x: object, memo: dict = None) -> object:
    memo = {} if memo is None else memo
    if type(x).__name__ in _UNCHANGING:
        return x
    if id(x) not in memo:
        own = hasattr(type(x), "__deepcopy__")
        memo[id(x)] = x.__deepcopy__(memo) if own else _rebuild(x, lambda item: deepcopy(item, memo), memo)
    return memo[id(x)]
