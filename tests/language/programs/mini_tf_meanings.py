import numpy as np
from mini_tf import *

x, y = Placeholder(), Placeholder(name="labels")
w, b = Variable([[1.0], [2.0]]), Variable(0.1)
p = sigmoid(x @ w + b)
loss = -reduce_sum(y * log(p) + (1 - y) * log(1 - p))
print(x, y, p, w.name, type(p) is Sigmoid, type(w) == Variable, isinstance(p, Operation), w == w, w != b, bool(p))
train = GradientDescentOptimizer(0.1).minimize(loss)
session, feed = Session(), {x: [[1, 2], [0, -1]], y: [[1], [0]]}
for node in [p, loss, train, train]:
    session.run(node, feed)
    print(session.evaluated)
print(np.round(w.value, 12).tolist(), session.run((Constant(0.1), Constant(0.1) + 0.2)), gradients(loss, [x]))
print(session.run(Multiply([w, Negative([w])])), session.run(ReduceSum(w, 0)).shape)
deep = reduce_sum(relu(x @ Variable(np.eye(2))) @ w)
session.run(GradientDescentOptimizer(0.1).minimize(deep), feed)
print(w.value.round(8).tolist())
