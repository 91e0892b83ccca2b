import heapq
import math
import numbers
from enum import Enum, auto


class Kind(Enum):
    ADD = auto()
    MUL = auto()
    RELU = 7
    RECTIFY = 7
    EXP = auto()

    def arity(self):
        return 2 if self in (Kind.ADD, Kind.MUL) else 1


print(Kind.ADD, [Kind.EXP], list(Kind), len(Kind), Kind["MUL"].value, Kind(7).name, Kind.RECTIFY is Kind.RELU)
print({kind: kind.arity() for kind in Kind}[Kind.EXP], Kind.ADD == 1, isinstance(Kind.ADD, Kind), f"{Kind.MUL}")
try:
    Kind(3)
except ValueError as error:
    print(error)

heap = [(i * 7) % 11 for i in range(14)]
heapq.heapify(heap)
heapq.heappush(heap, 2.0)
print(heap, [heapq.heappop(heap) for _ in range(6)], heapq.nlargest(2, heap))
print([isinstance(x, numbers.Number) for x in (1, 2.5, True, "1", [1])], isinstance(1.0, numbers.Integral))
print(round(math.erf(0.5), 12))
