class auto:
    pass


class Enum:
    __members__ = {}

    def __init_subclass__(cls) -> None:
        cls.__members__, value = {}, 0
        for name, given in list(vars(cls).items()):
            if name.startswith("_") or callable(given) or isinstance(given, (property, classmethod, staticmethod)):
                continue
            value = value + 1 if isinstance(given, auto) else given
            same = [member for member in cls if member.value == value]
            member = same[0] if same else object.__new__(cls)
            if not same:
                member.name, member.value = name, value
            cls.__members__[name] = member
            setattr(cls, name, member)

    def __new__(cls, value: object) -> object:
        for member in cls:
            if member is value or member.value == value:
                return member
        raise ValueError(f"{value!r} is not a valid {cls.__name__}")

    def __class_getitem__(cls, name: str) -> object:
        return cls.__members__[name]

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self.name}: {self.value!r}>"
