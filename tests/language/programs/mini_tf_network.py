import numpy as np
from mini_tf import *

np.random.seed(1)
X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
Y = np.array([[0], [1], [1], [0]])
x, y = Placeholder((4, 2)), Placeholder((4, 1))
parameters = []


def layer(h, n_in, n_out, activation=relu):
    w, b = Variable(np.random.randn(n_in, n_out)), Variable(np.zeros(n_out) + 0.1)
    parameters.extend([w, b])
    return activation(add(matmul(h, w), b))


p = layer(layer(x, 2, 6), 6, 1, activation=sigmoid)
loss = -reduce_sum(reduce_sum(y * log(p) + (1 - y) * log(1 - p), axis=1))
session, feed = Session(), {x: X, y: Y}
for gradient in gradients(loss, parameters):
    value = session.run(gradient, feed)
    print(value.shape, session.evaluated, f"{np.abs(value).sum():.6f}")
train = GradientDescentOptimizer(0.2).minimize(loss)
for _ in range(200):
    session.run(train, feed)
print(session.evaluated, np.round(session.run(p, feed).ravel(), 3), session.evaluated)
print(sum(isinstance(n, Operation) for n in topo_order([loss])), sum(isinstance(n, Variable) for n in topo_order([p])))

w = parameters[0]
before = float(session.run(loss, feed))
w.value[0, 0] += 0.5
print(f"{float(session.run(loss, feed)) - before:.6f}")
