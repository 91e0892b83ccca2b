import _native

maxsize = 2**63 - 1
argv = [""]
path = []
float_info = _native.module("sys.float_info", epsilon=2.0**-52, max=1.7976931348623157e308, min=2.2250738585072014e-308)


def _write(text: str) -> int:
    print(text, end="")
    return len(text)


stdout = stderr = _native.module("sys.stdout", write=_write, flush=lambda: None)


def getrecursionlimit() -> int:
    return _native.recursion_limit()


def setrecursionlimit(limit: int) -> None:
    _native.recursion_limit(limit)


def exit(status: object = None) -> None:
    raise SystemExit(status)
