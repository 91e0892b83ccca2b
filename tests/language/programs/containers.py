items = [3, 1, 2]
items.append(5)
items.extend((8, 13))
items.insert(0, 0)
print(items, items.pop(), items.pop(0), items.index(2), items.count(1), len(items))
print(items[1:], items[:-1], items[::2], items[::-1], items[-2:0:-1], items[9:], items[-99:2], (1, 2, 3)[1:])
alias = items
alias += [21]
items[0] *= 10
del items[1]
print(items, items + [0], [0] * 3, 2 * (1,), sorted(items, reverse=True), list(reversed(items)))
a, (b, c), *rest = 1, (2, 3), 4, 5
a, b = b, a
first, *middle, last = range(5)
[only] = [7]
print(a, b, c, rest, first, middle, last, only, [*rest, *"ab"])
table = {"w": 1, 2: "two", (1, 2): None}
table["w"] += 1
table[2.0] = "same key"
print(table, table.get("x", 0), table.get((1, 2), 5), "w" in table, list(table), {**table, "w": 0}["w"])
for key, value in table.items():
    print(key, value)
table.setdefault("list", []).append(1)
print(table.pop("list"), dict(zip("ab", [1, 2]), c=3), sorted({3, 1, 3}), len(set([1, 1.0, True])))
print([i * j for i in range(4) if i % 2 for j in range(i)], {k: k * k for k in range(3)}, sum(i for i in range(5)))
print(list(enumerate("ab", 1)), list(zip([1, 2, 3], "ab")), list(range(5, 0, -2)), range(3), len(range(1, 10, 4)))
print(list(map(lambda p, q: p + q, [1, 2], [3, 4])), list(filter(None, [0, 1])), any([]), all([]))
print(sorted([(2, "a"), (1, "b"), (2, "0")], key=lambda pair: pair[0]), [1, [2]] == [1, [2.0]], [1] == (1,))
i = "kept"
squares = [i * i for i in range(3)]
squares.append(squares)
print(i, squares, 3 not in squares)
queue = [1, 2, 1]
queue.remove(1)
print(queue)
queue.clear()
print(queue)
try:
    dict([(1,)])
except ValueError:
    print("not a pair")
