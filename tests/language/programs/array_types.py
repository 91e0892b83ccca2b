import numpy as np

k, single, flags = np.array([50000, -7]), np.ones(2, np.float32), np.array([True, False])
print(k * k, np.arange(100000).sum(), np.prod([4096] * 3), np.array([2, 3]) ** 31, k // 2, k % 3, ~k, k & 5, k << 20, k / 4)
print([(x).dtype.name for x in [k, single * 0.1, single + k, single + np.float64(1), k.astype(np.int32) + 1, k * 1.0, flags + 1, flags.sum(), k.astype(np.int32).sum(), single.mean(), k.argmax(), k.astype(float), np.zeros(1, int)]])
print(flags + flags, flags * flags, flags ^ True, ~flags, flags.mean(), k == None, k.dtype == int, k.dtype == "int64", repr(single.dtype))
total = np.ones(2).sum()
print([total, k[0], flags[0], single[0], np.array(2.0), np.sqrt(4), np.add(1, 2), np.float32(1e7)], type(total), type(k), f"{single[0] / 3} {total:.1f}")
print(isinstance(total, float), isinstance(total, np.ndarray), isinstance(k[0], int), isinstance(k[0], np.integer), isinstance(np.array(1), np.ndarray), np.isscalar(total))
print(round(total / 3, 2), [round(total), round(total / 3, 2)], {k[1]: "key"}[-7], [0] * k.size, [0] * np.int64(2), "ab"[flags.sum()], list(range(flags.sum())), abs(k), sum(np.eye(2)), max(k))
print([k.astype(np.int32), np.zeros(0), np.zeros((0, 3), int), np.arange(2000), np.arange(20, dtype=np.float32), np.array([1e-100, 1e5]), np.float32([1e7, 2e7])])
np.set_printoptions(precision=3, suppress=True)
print(np.array([1 / 3, 1e-7, 1234.5]))
