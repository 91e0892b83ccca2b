def _rise(heap: list, top: int, at: int) -> None:
    while at > top and heap[at] < heap[(at - 1) // 2]:
        parent = (at - 1) // 2
        heap[at], heap[parent], at = heap[parent], heap[at], parent


def _sink(heap: list, top: int) -> None:
    """Goes down to a leaf and back up, which leaves equal items where CPython does."""
    at = top
    while (child := 2 * at + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[at], heap[child], at = heap[child], heap[at], child
    _rise(heap, top, at)


def heappush(heap: list, item: object) -> None:
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


def heappop(heap: list) -> object:
    heap[0], heap[-1] = heap[-1], heap[0]
    least = heap.pop()
    _sink(heap, 0)
    return least


def heapify(heap: list) -> None:
    for top in reversed(range(len(heap) // 2)):
        _sink(heap, top)


def nsmallest(n: int, items: object, key: object = None) -> list:
    return sorted(items, key=key)[: max(n, 0)]


def nlargest(n: int, items: object, key: object = None) -> list:
    return sorted(items, key=key, reverse=True)[: max(n, 0)]
