import copy, functools, itertools, math, operator, os, random, sys
from abc import ABC, abstractmethod
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Iterable
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from queue import PriorityQueue, Queue
from typing import Dict, Generic, List, NamedTuple, Optional, TypeVar

os.environ["LEVEL"] = "2"
Shape = Optional[List[int]]
random.seed(1337)
deck = list(range(10))
random.shuffle(deck)
print(os.getenv("LEVEL"), random.random(), random.uniform(-1, 1), random.randint(1, 6), random.choice("abc"), deck)
print(random.sample(range(100), 3), random.sample(deck, 3), random.choices("abc", [1, 2, 7], k=4), random.randrange(0, 50, 5))
print(f"{random.gauss(0, 1):.12f} {random.gauss(0, 1):.12f} {random.normalvariate(1, 2):.12f}", random.Random(2 ** 40).random())

groups = defaultdict(list)
groups["a"].append(1)
counts, ordered, line = Counter("abracadabra"), OrderedDict(a=1, b=2), deque([1, 2, 3], maxlen=3)
ordered.move_to_end("a"); line.append(4); line.rotate(1)
print(groups, dict(groups), "b" in groups, counts.most_common(2), counts["z"], counts - Counter("aaaaab"), ordered, line, line.popleft())
Pair = namedtuple("Pair", "left right", defaults=[0])


class Edge(NamedTuple):
    source: str
    weight: float = 1.0


left, right = pair = Pair(1)
print(pair, pair.left, pair == (1, 0), pair._replace(right=2), {pair: 1}[1, 0], Edge("a"), Edge(weight=2, source="b")._asdict())


@dataclass(order=True)
class Config:
    rate: float
    layers: List[int] = field(default_factory=list)
    name: str = field(default="net", repr=False)

    def __post_init__(self): self.layers.append(1)


@dataclass(frozen=True)
class Key(Generic[TypeVar("T")]):
    id: int


class Op(ABC):
    @abstractmethod
    def run(self): ...


class Add(Op):
    def run(self): return "ran"


for attempt in [Op, Config, lambda: setattr(Key(1), "id", 2), lambda: {Config(1)}, Queue().get_nowait, lambda: math.log(0), lambda: math.exp(1000)]:
    try: attempt()
    except Exception as error: print(type(error).__name__, error)
config = Config(0.1)
twin = copy.deepcopy(config)
twin.layers.append(2)
print(config, twin, config < twin, config == Config(0.1), asdict(config), replace(Key(1), id=2), len({Key(1), Key(1)}), Add().run())


@functools.lru_cache(maxsize=None)
def fib(n):
    """Rabbits."""
    return n if n < 2 else fib(n - 1) + fib(n - 2)


@contextmanager
def section(name):
    print("open", name)
    try:
        yield name.upper()
    finally:
        print("close")


with suppress(KeyError), section("a") as title:
    print(title, fib(150), fib.__name__, fib.__doc__, fib.cache_info())
    {}[0]
jobs = PriorityQueue()
for job in [(2, "b"), (1, "a")]: jobs.put(job)
print(functools.reduce(operator.mul, [2, 3, 4], 1), functools.partial(pow, 2)(5), operator.itemgetter(1, 0)("ab"), jobs.get(), jobs.qsize())
print(list(itertools.product("ab", repeat=2)), list(itertools.combinations(range(3), 2)), list(itertools.permutations("abc"))[3])
print(list(itertools.islice(itertools.count(5), 1, 6, 2)), list(itertools.accumulate([1, 2, 3])), list(itertools.chain("a", [1])))
print(list(itertools.zip_longest("ab", [1])), isinstance([], Iterable), isinstance(1, Iterable), isinstance([], List), file=sys.stdout)
print(math.comb(6, 2), math.factorial(20), math.gcd(12, -18), math.fsum([0.1] * 10), math.isclose(1, 1 + 1e-10), math.log10(1000), math.trunc(-1.5))
