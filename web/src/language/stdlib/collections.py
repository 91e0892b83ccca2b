import _native


class _Kind:
    def __init__(self, test: object) -> None:
        self._test = test

    def __instancecheck__(self, value: object) -> bool:
        return self._test(value)

    def __getitem__(self, parameters: object) -> object:
        return self


abc = _native.module(
    "collections.abc",
    Callable=_Kind(callable),
    Iterable=_Kind(lambda value: hasattr(value, "__iter__")),
    Iterator=_Kind(lambda value: hasattr(value, "__next__")),
    Mapping=_Kind(lambda value: isinstance(value, dict)),
    Sequence=_Kind(lambda value: isinstance(value, (list, tuple, str, range, deque))),
)


class _Record(tuple):
    @classmethod
    def _declare(cls, names: list, defaults: dict) -> None:
        cls._fields, cls._field_defaults = tuple(names), defaults
        for index, name in enumerate(names):
            setattr(cls, name, property(lambda self, index=index: tuple.__getitem__(self, index)))

    def __new__(cls, /, *args: object, **named: object) -> tuple:
        if named or len(args) != len(cls._fields):
            args = _native.bind(f"{cls.__name__}.__new__", cls._fields, (), cls._field_defaults, args, named)
        return tuple.__new__(cls, args)

    @classmethod
    def _make(cls, items: object) -> tuple:
        return cls(*items)

    def _asdict(self) -> dict:
        return dict(zip(self._fields, self))

    def _replace(self, /, **changes: object) -> tuple:
        return type(self)(**(self._asdict() | changes))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in zip(self._fields, self))})"


def namedtuple(typename: str, field_names: object, *, defaults: object = None) -> type:
    names = field_names.replace(",", " ").split() if isinstance(field_names, str) else list(field_names)
    made = type(typename, (_Record,), {})
    made._declare(names, dict(reversed(list(zip(names[::-1], list(defaults or ())[::-1])))))
    return made


class defaultdict(dict):
    def __init__(self, default_factory: object = None, /, *args: object, **named: object) -> None:
        self.default_factory = default_factory
        dict.__init__(self, *args, **named)

    def __missing__(self, key: object) -> object:
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = value = self.default_factory()
        return value

    def copy(self) -> dict:
        return type(self)(self.default_factory, self)

    def __or__(self, other: dict) -> dict:
        return type(self)(self.default_factory, {**self, **other})

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.default_factory!r}, {dict.__repr__(self)})"


class OrderedDict(dict):
    def move_to_end(self, key: object, last: bool = True) -> None:
        value = self.pop(key)
        others = [] if last else list(self.items())
        if others:
            self.clear()
        self.update([(key, value)] + others)

    def popitem(self, last: bool = True) -> tuple:
        if not self:
            raise KeyError("dictionary is empty")
        key = next(reversed(self) if last else iter(self))
        return key, self.pop(key)

    @classmethod
    def fromkeys(cls, keys: object, value: object = None) -> dict:
        return cls(dict.fromkeys(keys, value))

    def copy(self) -> dict:
        return type(self)(self)

    def __or__(self, other: dict) -> dict:
        return type(self)({**self, **other})

    def __eq__(self, other: object) -> bool:
        return list(self.items()) == list(other.items()) if isinstance(other, OrderedDict) else dict(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.items()) or ''})"


class Counter(dict):
    def __init__(self, items: object = (), /, **named: int) -> None:
        self.update(items, **named)

    def __missing__(self, key: object) -> int:
        return 0

    def __delitem__(self, key: object) -> None:
        self.pop(key, None)

    def update(self, items: object = (), /, **named: int) -> None:
        pairs = list(items.items()) if isinstance(items, dict) else [(item, 1) for item in items]
        for key, count in pairs + list(named.items()):
            self[key] = self.get(key, 0) + count

    def subtract(self, items: object) -> None:
        self.update({key: -count for key, count in Counter(items).items()})

    def most_common(self, n: int = None) -> list:
        return sorted(self.items(), key=lambda pair: pair[1], reverse=True)[:n]

    def elements(self) -> object:
        return (key for key, count in self.items() for _ in range(count))

    def total(self) -> int:
        return sum(self.values())

    def copy(self) -> dict:
        return Counter(self)

    def _combine(self, other: dict, rule: object) -> dict:
        counts = {key: rule(self[key], other[key]) for key in {**self, **other}}
        return Counter({key: count for key, count in counts.items() if count > 0})

    def __add__(self, other: dict) -> dict:
        return self._combine(other, lambda a, b: a + b)

    def __sub__(self, other: dict) -> dict:
        return self._combine(other, lambda a, b: a - b)

    def __or__(self, other: dict) -> dict:
        return self._combine(other, max)

    def __and__(self, other: dict) -> dict:
        return self._combine(other, min)

    def __repr__(self) -> str:
        return f"Counter({dict(self.most_common()) or ''})"


class deque:
    def __init__(self, iterable: object = (), maxlen: int = None) -> None:
        self._items, self.maxlen = [], maxlen
        self.extend(iterable)

    def append(self, item: object) -> None:
        self._items.append(item)
        if self.maxlen is not None and len(self._items) > self.maxlen:
            del self._items[0]

    def appendleft(self, item: object) -> None:
        self._items.insert(0, item)
        if self.maxlen is not None and len(self._items) > self.maxlen:
            del self._items[-1]

    def extend(self, items: object) -> None:
        for item in list(items):
            self.append(item)

    def extendleft(self, items: object) -> None:
        for item in list(items):
            self.appendleft(item)

    def _take(self, index: int) -> object:
        if not self._items:
            raise IndexError("pop from an empty deque")
        return self._items.pop(index)

    def pop(self) -> object:
        return self._take(-1)

    def popleft(self) -> object:
        return self._take(0)

    def rotate(self, n: int = 1) -> None:
        cut = -n % (len(self._items) or 1)
        self._items[:] = self._items[cut:] + self._items[:cut]

    def copy(self) -> object:
        return deque(self, self.maxlen)

    def __getattr__(self, name: str) -> object:
        if name in ("clear", "count", "index", "insert", "remove", "reverse"):
            return getattr(self._items, name)
        return object.__getattribute__(self, name)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> object:
        size = len(self._items)
        for item in self._items:
            yield item
            if len(self._items) != size:
                raise RuntimeError("deque mutated during iteration")

    def __getitem__(self, index: int) -> object:
        if isinstance(index, slice):
            raise TypeError("sequence index must be integer, not 'slice'")
        return self._items[index]

    def __setitem__(self, index: int, item: object) -> None:
        self._items[index] = item

    def __eq__(self, other: object) -> bool:
        return isinstance(other, deque) and self._items == other._items

    def __repr__(self) -> str:
        return f"deque({self._items}{'' if self.maxlen is None else f', maxlen={self.maxlen}'})"
