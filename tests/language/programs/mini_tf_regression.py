import numpy as np
import mini_tf as tf

np.random.seed(0)
X = np.random.randn(20, 3)
Y = X @ np.array([[1.0], [-2.0], [0.5]]) + 0.3

graph = tf.reset_default_graph()
x = tf.Placeholder((None, 3), name="x")
y = tf.Placeholder((None, 1), name="y")
W = tf.Variable(np.zeros((3, 1)), name="W")
b = tf.Variable(0, name="b")
prediction = x @ W + b
error = prediction - y
loss = tf.reduce_sum(error * error) * (1 / len(X))
print(x, W, len(graph.nodes), [n.kind for n in tf.topo_order([loss])])

train_step = tf.GradientDescentOptimizer(lr=0.1).minimize(loss)
sess = tf.Session()
feed = {x: X, y: Y}
for label, fetch in [("prediction", prediction), ("loss", loss), ("train", train_step)]:
    sess.run(fetch, feed_dict=feed)
    print(f"{label:<10} evaluated {sess.evaluated:3d}")
for step in range(100):
    _, value = sess.run([train_step, loss], feed)
    if step % 25 == 0:
        print(f"step {step:3d} loss {float(value):.6f}")
print(np.round(W.value.T, 4), f"{float(b.value):.4f}")
try:
    sess.run(loss, {x: X})
except KeyError:
    print("y was not fed")
