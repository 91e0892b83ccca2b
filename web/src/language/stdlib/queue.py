"""There is one thread, so a call that would wait for another is refused."""
import _native


class Empty(Exception):
    pass


class Full(Exception):
    pass


class Queue:
    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize, self._items = maxsize, []

    def qsize(self) -> int:
        return len(self._items)

    def empty(self) -> bool:
        return not self._items

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self._items)

    def _stuck(self, error: type, block: bool, timeout: float) -> None:
        if block and timeout is None:
            _native.refuse(f"This would wait for ever: the queue is {error.__name__.lower()}.")
        raise error

    def put(self, item: object, block: bool = True, timeout: float = None) -> None:
        if self.full():
            self._stuck(Full, block, timeout)
        self._items.append(item)

    def get(self, block: bool = True, timeout: float = None) -> object:
        if not self._items:
            self._stuck(Empty, block, timeout)
        return self._items.pop(self._next())

    def put_nowait(self, item: object) -> None:
        self.put(item, False)

    def get_nowait(self) -> object:
        return self.get(False)

    def _next(self) -> int:
        return 0


class LifoQueue(Queue):
    def _next(self) -> int:
        return -1


class PriorityQueue(Queue):
    def _next(self) -> int:
        return self._items.index(min(self._items))


SimpleQueue = Queue
