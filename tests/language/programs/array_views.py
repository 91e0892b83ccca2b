import numpy as np

a = np.zeros((2, 3))
a[0][1] = 5
for row in a: row += 1
a.T[2, 0] = 7; a.reshape(-1)[3] = 8; a[:, ::-1][1, 0] = 9; a.ravel()[0] -= 3
print(a)
a.T.reshape(-1)[0] = a.flatten()[1] = a[[0]][0, 0] = np.array(a)[0, 0] = a.T.ravel()[0] = 100
first, line, same = a[0, 0], a[1], np.asarray(a)
a *= 2
first += 1
print(a, first, line, same is a, np.shares_memory(a, line), np.shares_memory(a[0], a[1]))
left, right = np.split(a, [1], axis=1)
left[:] = -1; np.expand_dims(right, 0)[0, 0] = [3, 4]; np.swapaxes(a, 0, 1)[2, 1] = 0; a.flat[4] = 6; a.T.flat[1] = 11
a[:, 1:] = a[:, :-1]
print(a, np.flip(a, 1), a[None, ..., 1].shape, a[5:].shape)
k = np.arange(24).reshape(2, 3, 4)
print(k[0, :, [1, 2]], k[:, [0, 2], [1, 3]], k[[1, 0], :, [[0], [3]]].shape, k[k % 7 == 0], k[:, k[0] > 9], k[..., -1][::-1], sep="\n")
k[0, [0, 0, 1], 0] += 1; k[k > 20] = 1.9; k[1, :, 0].sort()
np.add.at(k[0, 2], [0, 0, 3], [1, 2, 3])
print(k, 5 in k, k[1].item(5), k.nbytes, list(np.ndindex(2, 1)))
x = np.array([[1.0, 2.0], [3.0, 4.0]])
it = np.nditer(x, flags=["multi_index"], op_flags=["readwrite"])
while not it.finished:
    x[it.multi_index] += sum(it.multi_index)
    it.iternext()
print(x)


def add_in_place(target, value): target += value


for attempt in [
    lambda: add_in_place(k, 0.5), lambda: add_in_place(x[0], x), lambda: add_in_place(np.broadcast_to(x, (2, 2, 2)), 1),
    lambda: np.ones(2, bool) - np.ones(2, bool), lambda: k ** -1, lambda: {x: 1}, lambda: np.array([[1], [2, 3]]),
]:
    try: attempt()
    except (TypeError, ValueError) as error: print(isinstance(error, TypeError), end=" ")
for attempt in [
    lambda: x + np.ones(3), lambda: x[2], lambda: x[0, 0, 0], lambda: x.reshape(3), lambda: np.dot(x, np.ones(3)),
    lambda: bool(x), lambda: x[np.array([True])], lambda: x[0.5],
]:
    try: attempt()
    except (IndexError, ValueError) as error: print(type(error).__name__, error)
