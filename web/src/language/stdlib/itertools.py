def count(start: float = 0, step: float = 1) -> object:
    while True:
        yield start
        start = start + step


def cycle(items: object) -> object:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeat(item: object, times: int = None) -> object:
    return (item for _ in (count() if times is None else range(times)))


def chain(*lists: object) -> object:
    return chain.from_iterable(lists)


chain.from_iterable = lambda lists: (item for items in lists for item in items)


def islice(items: object, *bounds: int) -> object:
    window = slice(*bounds)
    start, step = window.start or 0, window.step or 1
    places = count() if window.stop is None else range(max(window.stop, start))
    return (item for i, item in zip(places, items) if i >= start and (i - start) % step == 0)


def accumulate(items: object, func: object = None, *, initial: object = None) -> object:
    for i, item in enumerate(items if initial is None else chain([initial], items)):
        total = item if i == 0 else func(total, item) if func else total + item
        yield total


def starmap(function: object, rows: object) -> object:
    return (function(*row) for row in rows)


def takewhile(test: object, items: object) -> object:
    for item in items:
        if not test(item):
            return
        yield item


def pairwise(items: object) -> object:
    rest = iter(items)
    before = next(rest, None)
    for item in rest:
        yield before, item
        before = item


def zip_longest(*lists: object, fillvalue: object = None) -> object:
    iterators, ended = [iter(items) for items in lists], object()
    while True:
        row = [next(iterator, ended) for iterator in iterators]
        if all(item is ended for item in row):
            return
        yield tuple([fillvalue if item is ended else item for item in row])


def product(*lists: object, repeat: int = 1) -> object:
    rows = iter([()])
    for pool in [tuple(items) for items in lists] * repeat:
        rows = _extended(rows, pool)
    return rows


def _extended(rows: object, pool: tuple) -> object:
    return (row + (item,) for row in rows for item in pool)


def _choose(pool: tuple, size: int, rest: object) -> object:
    """Tuples of `size` items, where `rest` says what is left after one is taken."""
    if size == 0:
        return iter([()])
    return ((item,) + tail for i, item in enumerate(pool) for tail in _choose(rest(pool, i), size - 1, rest))


def permutations(items: object, r: int = None) -> object:
    pool = tuple(items)
    return _choose(pool, len(pool) if r is None else r, lambda pool, i: pool[:i] + pool[i + 1 :])


def combinations(items: object, r: int) -> object:
    return _choose(tuple(items), r, lambda pool, i: pool[i + 1 :])


def combinations_with_replacement(items: object, r: int) -> object:
    return _choose(tuple(items), r, lambda pool, i: pool[i:])
