import numpy as np
from mini_tf import Constant, Operation, Session, Variable, constant_fold, gradients, multiply, reduce_sum

session = Session()
v, c = Variable([1, 2]), Constant([3, 5])
for node in [v - c, v - 1, 1 - v, -v, 2 * v, v * 2, 1 + v, v - v, v - np.array([1, 1]), sum([v, c, v]), v - (c - 1)]:
    print(session.run(node), session.evaluated)
print(constant_fold((c * 2 - 1) * v + c * c))


class Scale(Operation):
    kind = "scale"

    def __init__(self, a, factor):
        super().__init__([a])
        self.factor = factor

    def forward(self, a):
        return a * self.factor

    def gradient(self, g):
        return [g * self.factor]


class Exp(Operation):
    kind = "my_exp"

    def forward(self, a):
        return np.exp(a)

    def gradient(self, g):
        return [multiply(g, self)]


class Total(Operation):
    def forward(self, a):
        return a.sum()


loss = reduce_sum(Exp([Scale(v, 0.5)]))
dv, unused = gradients(loss, [v, Variable(0)])
print(session.run(dv), session.evaluated, unused, session.run(Total([v])), loss.inputs[0].kind)
