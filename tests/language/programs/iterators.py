def countdown(n):
    print("started")
    while n:
        sent = yield n
        n = sent or n - 1
    return "done"


def relay():
    result = yield from countdown(2)
    yield result
    try:
        yield
    finally:
        print("closed")


class Evens:
    def __init__(self, limit): self.n, self.limit = 0, limit
    def __iter__(self): return self
    def __next__(self):
        self.n += 2
        if self.n > self.limit:
            raise StopIteration
        return self.n


def leaves(tree):
    for item in tree:
        if isinstance(item, list): yield from leaves(item)
        else: yield item


g = countdown(5)
print("made")
print(next(g), g.send(2), list(g), list(g), next(g, "empty"), list(relay()), list(Evens(6)), list(leaves([1, [2, [3]], 4])))
r = relay()
print([next(r) for _ in range(4)])
r.close()
squares = (print("making", x) or x * x for x in range(4))
print(any(s > 0 for s in squares), sum(squares), sum(squares))
pairs, numbers = zip("ab", [1, 2]), iter(range(7))
for n in numbers:
    if n == 1: break
print(dict(pairs), list(pairs), list(zip(numbers, numbers)), list(enumerate(map(str.upper, "ab"), 1)), list(filter(None, [0, 1])))
table = {"a": 1}
keys = table.keys()
table |= {"b": 2}
print(keys, table.values(), table.items(), keys & {"a"}, list(reversed(table)), dict.fromkeys("xy", 0), table.popitem())
print({3, 1, 2}, set([100, 7, 64, 8]), {10, 200, 3000, 17, 33, -1}, set(range(0, 300, 23)), {0.5, 2, 1.25}, {(1, 2), (0, 1), (2, 0)})
s = {n * 37 % 101 for n in range(30)}
s.discard(37); s.add(1000)
t = set(range(0, 90, 9))
print(s, s & t, s | t, t - s, s ^ t, s.pop(), t <= s, frozenset([1]) in {frozenset([1])}, max([], default=0))
items = list(range(8))
items[1:3] = "xyz"; del items[::3]; items *= 2
print(items, range(10)[2:8:2], range(3) == range(0, 3), slice(1, 2), items[slice(None, 2)], sorted(["b", "A", "a"], key=str.lower, reverse=True))
print(" a b  c ".split(None, 1), "a.b.c".rsplit(".", 1), "xxaxx".strip("x"), "a\nb\n".splitlines(), "ab".center(5, "*"), "-7".zfill(4))
print("it's a test".title(), "banana".find("na", 3), "banana".replace("a", "o", 2), "k=v".partition("="), repr("\0\x7f\té\\"))
print("%(a)s %(b)05.1f" % {"a": 1, "b": 2}, "%x %5s %-4d|" % (255, "a", 3), "{0[1]:>{w}}".format([1, 2], w=4), hex(255), int("ff", 16))
print(10.0 ** -5, 1.1 ** 10, 0.9 ** 100, pow(3, 200, 7), hash(1.5), hash((1, 2)), chr(ord("a") + 1), (2.0).is_integer(), 0 / -1)
