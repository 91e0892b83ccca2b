"""A program has no files, and starts with an empty environment."""
environ = {}


def getenv(key: str, default: str = None) -> str:
    return environ.get(key, default)
