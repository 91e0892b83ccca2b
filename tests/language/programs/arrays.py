import numpy as np

a = np.array([[1., 2., 3.], [4., 5., 6.]])
k = np.arange(6).reshape(2, 3)
print(a, k, a.shape, a.T.shape, a.ndim, a.size, len(a), a.dtype, sep="\n")
print(a + k, a / 4, k / 2, k // 2, k % 2, k * 0.5, -k, 2 ** k, 1 - a, a @ a.T, a > 2, (a > 2) & (k < 4), sep="\n")
print(a[0], a[-1, 1], a[:, 1], a[:, ::-1], a[..., :2], a[:, None, 0], a[[1, 0, 1]], a[:, [2, 0]], sep="\n")
print(a[a > 3], a[np.array([False, True])], a[np.arange(2), [2, -1]], a[5:].shape, [row.sum().item() for row in a])
print(a.sum(), a.sum(axis=0), np.mean(a, axis=1, keepdims=True), a.max(), np.argmax(a), a.argmin(axis=1), k.mean())
print(np.round(a.std(), 6), a.var(axis=0), np.linalg.norm([3, 4]), (a > 2).sum(), (a > 2).mean(), (a > 9).any())
print(np.zeros((1, 2)), np.ones(2), np.full(2, 7), np.eye(2), np.linspace(0, 1, 5), np.arange(0, 1, 0.25), sep="\n")
print(np.exp([0, 1]), np.sqrt(2), np.abs([-1, 2]), np.maximum(a - 3, 0), np.clip(k, 1, 3.5), np.where(a > 2, 1, 0))
print(np.hstack([a, a]), np.vstack([a[0], a[1]]), np.column_stack([[1, 2], [3, 4]]), np.concatenate([k, a], axis=0))
print(np.tril(np.ones((3, 3))), np.triu(k, 1), np.outer([1, 2], [3, 4]), np.dot([1, 2], [3, 4]), np.stack([k, k]))
print(np.allclose(a, a + 1e-9), np.allclose(a, k), np.array_equal(k, k + 0.0), (a > 2).astype(float), a.astype(int))
b = a.copy()
alias = b
b[0, 0] = 9
b[:, 1] *= 2
b[b > 9] = -1
b -= 1
print(alias, a.tolist(), k.flatten().tolist(), float(a[0, 1]), int(k[1, 1]), f"{a.mean():.3f}", a.reshape(-1, 1).shape)
print(np.array([1e-6, 1.5]), np.array([1 / 3, -20.5, np.nan]), np.array([1e9, 2]), a.dtype == np.float64, a.dtype != np.float32, np.float32([0.1]), np.int32(2.5), [a[0], k[0]])
print(np.arange(40) * 1.5, np.arange(2000).reshape(40, 50), repr(a), np.array([0.1], dtype=np.float32), sep="\n")
np.random.seed(7)
print(np.random.rand(2), np.random.randn(2, 2), np.random.randint(0, 10, size=5), np.random.permutation(6))
print(np.random.normal(1, 0.1, 2), np.random.uniform(-1, 1, (1, 2)), np.random.choice(9, 3, replace=False))
print(np.random.RandomState(1).rand(700)[-2:], f"{np.random.randn():.8f}")
print(np.isclose(np.array([1.0, np.inf, np.inf, np.nan]), np.array([np.inf, np.inf, -np.inf, np.nan])))
print(np.allclose([1.0], [np.inf]), np.allclose(1, 1.0), np.allclose([1, 2], [1, 3]))
