"""After `seed` with a whole number, these draw the numbers that Python 3.11 draws."""
import _native
import math as _math


class Random:
    def __init__(self, x: int = None) -> None:
        self.seed(x)

    def seed(self, a: int = None) -> None:
        if a is not None and not isinstance(a, int):
            _native.refuse("random.seed takes a whole number here.")
        self._stream, self._spare = _native.stream(a), None

    def random(self) -> float:
        return self._stream.random()

    def getrandbits(self, k: int) -> int:
        return self._stream.bits(k)

    def _below(self, limit: int) -> int:
        while (drawn := self._stream.bits(limit.bit_length())) >= limit:
            pass
        return drawn

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self._stream.random()

    def randrange(self, start: int, stop: int = None, step: int = 1) -> int:
        choices = range(start) if stop is None else range(start, stop, step)
        if not choices:
            raise ValueError("empty range for randrange()")
        return choices.start + step * self._below(-((choices.start - choices.stop) // step))

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: object) -> object:
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def choices(self, population: object, weights: object = None, *, k: int = 1) -> list:
        if weights is None:
            return [population[int(self.random() * len(population))] for _ in range(k)]
        if len(weights) != len(population):
            raise ValueError("The number of weights does not match the population")
        total = 0
        bounds = [total := total + weight for weight in weights]
        points = [self.random() * total for _ in range(k)]
        return [population[sum([bound <= point for bound in bounds[:-1]])] for point in points]

    def shuffle(self, x: object) -> None:
        for i in range(len(x) - 1, 0, -1):
            j = self._below(i + 1)
            x[i], x[j] = x[j], x[i]

    def sample(self, population: object, k: int) -> list:
        if not isinstance(population, (list, tuple, str, range)):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        size = len(population)
        if not 0 <= k <= size:
            raise ValueError("Sample larger than population or is negative")
        # Python redraws repeats from a large population, and strikes them out of a small one.
        if size > 21 + (4 ** _math.ceil(_math.log(k * 3, 4)) if k > 5 else 0):
            taken = {}
            while len(taken) < k:
                taken[self._below(size)] = True
            return [population[i] for i in taken]
        pool, chosen = list(population), []
        for left in range(size, size - k, -1):
            i = self._below(left)
            chosen.append(pool[i])
            pool[i] = pool[left - 1]
        return chosen

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        drawn, self._spare = self._spare, None
        if drawn is None:
            angle, radius = self.random() * _math.tau, _math.sqrt(-2.0 * _math.log(1.0 - self.random()))
            drawn, self._spare = _math.cos(angle) * radius, _math.sin(angle) * radius
        return mu + drawn * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        while True:
            u, v = self.random(), 1.0 - self.random()
            ratio = 1.7155277699214135 * (u - 0.5) / v
            if ratio * ratio / 4.0 <= -_math.log(v):
                return mu + ratio * sigma


_shared = Random()
seed, random, getrandbits, uniform = _shared.seed, _shared.random, _shared.getrandbits, _shared.uniform
randrange, randint, choice, choices = _shared.randrange, _shared.randint, _shared.choice, _shared.choices
shuffle, sample, gauss, normalvariate = _shared.shuffle, _shared.sample, _shared.gauss, _shared.normalvariate
