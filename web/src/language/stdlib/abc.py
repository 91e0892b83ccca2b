def abstractmethod(function: object) -> object:
    function.__isabstractmethod__ = True
    return function


def _is_abstract(member: object) -> bool:
    function = getattr(member, "fget", None) or getattr(member, "__func__", member)
    return callable(function) and getattr(function, "__isabstractmethod__", False)


class ABC:
    __slots__ = ()
    __abstractmethods__ = frozenset()

    def __init_subclass__(cls, **named: object) -> None:
        super().__init_subclass__(**named)
        members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
        cls.__abstractmethods__ = frozenset(name for name, member in members.items() if _is_abstract(member))

    def __new__(cls, *args: object, **named: object) -> object:
        missing = sorted(cls.__abstractmethods__)
        if missing:
            noun = "method" if len(missing) == 1 else "methods"
            raise TypeError(f"Can't instantiate abstract class {cls.__name__} with abstract {noun} {', '.join(missing)}")
        return super().__new__(cls, *args, **named)


ABCMeta = ABC
