import functools as _functools


class _Steps:
    """Runs a generator up to its yield on the way in, and the rest on the way out."""

    def __init__(self, start: object) -> None:
        self._start = start

    def __enter__(self) -> object:
        self._steps = self._start()
        return next(self._steps)

    def __exit__(self, kind: type, error: BaseException, trace: object) -> bool:
        try:
            next(self._steps) if kind is None else self._steps.throw(error)
        except StopIteration as stop:
            return stop is not error
        raise RuntimeError("generator didn't stop")

    def __call__(self, function: object) -> object:
        def inside(*args: object, **named: object) -> object:
            with _Steps(self._start):
                return function(*args, **named)

        return _functools.update_wrapper(inside, function)


def contextmanager(function: object) -> object:
    return _functools.update_wrapper(lambda *args, **named: _Steps(lambda: function(*args, **named)), function)


@contextmanager
def nullcontext(enter_result: object = None) -> object:
    yield enter_result


@contextmanager
def suppress(*kinds: type) -> object:
    try:
        yield
    except kinds:
        pass
