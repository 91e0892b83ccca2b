import collections as _collections

_CacheInfo = _collections.namedtuple("CacheInfo", "hits misses maxsize currsize")


def reduce(function: object, items: object, *initial: object) -> object:
    started, total = bool(initial), initial[0] if initial else None
    for item in items:
        started, total = True, function(total, item) if started else item
    if not started:
        raise TypeError("reduce() of empty iterable with no initial value")
    return total


class partial:
    def __init__(self, func: object, /, *args: object, **keywords: object) -> None:
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, /, *args: object, **keywords: object) -> object:
        return self.func(*self.args, *args, **(self.keywords | keywords))


def update_wrapper(wrapper: object, wrapped: object) -> object:
    for name in ("__name__", "__qualname__", "__doc__", "__module__"):
        if hasattr(wrapped, name):
            setattr(wrapper, name, getattr(wrapped, name))
    vars(wrapper).update(getattr(wrapped, "__dict__", {}), __wrapped__=wrapped)
    return wrapper


def wraps(wrapped: object) -> object:
    return lambda wrapper: update_wrapper(wrapper, wrapped)


def lru_cache(maxsize: object = 128) -> object:
    def decorate(function: object) -> object:
        results, counts = {}, [0, 0]

        def cached(*args: object, **named: object) -> object:
            key = args, tuple(named.items())
            missed = key not in results
            counts[missed] += 1
            result = results[key] = function(*args, **named) if missed else results.pop(key)
            if maxsize is not None and len(results) > maxsize:
                del results[next(iter(results))]
            return result

        def clear() -> None:
            results.clear()
            counts[:] = 0, 0

        cached.cache_info, cached.cache_clear = lambda: _CacheInfo(*counts, maxsize, len(results)), clear
        return update_wrapper(cached, function)

    return lru_cache()(maxsize) if callable(maxsize) else decorate


cache = lru_cache(None)


class cached_property:
    def __init__(self, func: object) -> None:
        self.func = func

    def __get__(self, instance: object, owner: type) -> object:
        return self if instance is None else vars(instance).setdefault(self.func.__name__, self.func(instance))


def cmp_to_key(compare: object) -> type:
    class Key:
        def __init__(self, value: object) -> None:
            self.value = value

        def __lt__(self, other: object) -> bool:
            return compare(self.value, other.value) < 0

    return Key


def total_ordering(cls: type) -> type:
    signs = {"__lt__": (-1,), "__le__": (-1, 0), "__gt__": (1,), "__ge__": (1, 0)}
    known = next(name for name in signs if hasattr(cls, name))

    def derived(wanted: tuple) -> object:
        def compare(a: object, b: object) -> object:
            answer = getattr(a, known)(b)
            if answer is NotImplemented:
                return answer
            return (0 if a == b else signs[known][0] * (1 if answer else -1)) in wanted

        return compare

    for name, wanted in signs.items():
        if not hasattr(cls, name):
            setattr(cls, name, derived(wanted))
    return cls
