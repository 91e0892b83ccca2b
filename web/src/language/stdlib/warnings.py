"""Nothing here warns, so there is nothing to filter."""


def simplefilter(action: str, *args: object, **named: object) -> None:
    if action == "error":
        import _native

        _native.refuse("The playground cannot turn warnings into errors.")


filterwarnings = simplefilter
