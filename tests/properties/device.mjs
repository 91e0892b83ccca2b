// A second device, as plain as one can be: it carries out a schedule from its data alone. Its memory is its own,
// and its kernels are single ops, computed at once by another engine.
import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { scheduleOf } from "#schedule";
import { ARRAYS, computeKind } from "../support/bare-engine.mjs";

/** Unlike the CPU in every setting. */
export const NARROW_TARGET = {
  kernel: (kind) =>
    ["softmax", "log_softmax", "clip", "matmul_to_shape", "add_into_view", "scatter_into"].includes(kind)
      ? undefined
      : { takesEpilogue: kind === "matmul" },
  alignment: 256,
  mostSlots: 12,
  mostProgramInputs: 4,
  overwritesInputs: false,
};

/** Where each of an operand's elements is, in row-major order. */
function placesOf({ shape, strides, offset }) {
  return shape.reduce(
    (places, size, axis) =>
      places.flatMap((place) => Array.from({ length: size }, (_, i) => place + i * strides[axis])),
    [offset],
  );
}

class Memory {
  constructor(schedule, feeds) {
    this.arena = new ArrayBuffer(schedule.arenaBytes);
    this.feeds = feeds;
    this.variables = new Map();
  }

  variable(node) {
    if (!this.variables.has(node)) this.variables.set(node, node.value.data);
    return this.variables.get(node);
  }

  elements({ dtype, buffer }) {
    if (buffer.home === "feed") return this.feeds[buffer.index][1].data;
    if (buffer.home === "variable") return this.variable(buffer.node);
    if (buffer.home === "constant") return new ARRAYS[dtype](buffer.data.buffer);
    return new ARRAYS[dtype](this.arena, buffer.offset, buffer.bytes / ARRAYS[dtype].BYTES_PER_ELEMENT);
  }

  read(operand) {
    const { dtype, shape, buffer } = operand;
    if (!dtype) return null;
    if (!buffer) return lg.zeros(shape, { dtype });
    const elements = this.elements(operand);
    return lg.tensor(
      ARRAYS[dtype].from(placesOf(operand), (place) => elements[place]),
      { shape, dtype },
    );
  }

  write(operand, value) {
    assert.deepEqual([value.dtype, value.shape], [operand.dtype, operand.shape]);
    const elements = this.elements(operand);
    for (const [i, place] of placesOf(operand).entries()) elements[place] = value.data[i];
  }
}

/** Carries out a body on a value for each parameter, and gives its results. It updates its states among `values`. */
function runBody(body, values, target) {
  assert.equal(body.failure, null);
  return carryOut(
    body,
    new Memory(
      body,
      values.map((value) => [null, value]),
    ),
    target,
  );
}

/** The values of the outputs that a cond or a loop is asked for. */
function runControl({ kind, attributes, bodies, outputs }, inputs, target) {
  if (kind === "cond") return runBody(bodies[inputs[0].item() ? 0 : 1], inputs.slice(1), target);
  const [states, sequences, reverse, limited] = kind === "scan" ? attributes : [attributes[0], 0, 0, 0];
  const values = inputs.slice(limited);
  const length = sequences ? values[states].shape[0] : attributes[1];
  const count = limited ? inputs[0].item() : length;
  const stacks = outputs
    .slice(states)
    .filter(({ dtype }) => dtype?.startsWith("float"))
    .map(({ shape, dtype }) => lg.zeros(shape, { dtype }));
  const histories = outputs.slice(kind === "scan" ? -states || Infinity : states).slice(0, states);
  let turn = 0;
  for (; turn < count && (!bodies[0] || runBody(bodies[0], values, target)[0].item()); turn++) {
    const position = reverse ? count - 1 - turn : turn;
    const before = histories.flatMap(({ dtype }, i) =>
      dtype ? [lg.tensor(values[i].data, { shape: values[i].shape })] : [],
    );
    const given = values.map((value, i) =>
      i >= states && i < states + sequences ? value.gather(position) : value,
    );
    const rows = [...runBody(bodies[1], given, target).slice(states), ...before];
    for (const [i, row] of rows.entries()) stacks[i].data.set(row.data, position * row.size);
  }
  return [...values.slice(0, states), ...stacks, lg.tensor(turn, { dtype: "int32" })];
}

function runStep(step, memory, target) {
  const inputs = step.inputs.map((input) => memory.read(input));
  if (step.bodies.length > 0) {
    const values = runControl(step, inputs, target);
    for (const [i, output] of step.outputs.filter(({ dtype }) => dtype).entries())
      memory.write(output, values[i]);
    return;
  }
  if (step.action === "check") {
    const { least, most, excludesZero } = step.bounds;
    assert.ok(inputs[0].data.every((x) => x >= least && x <= most && !(excludesZero && Number(x) === 0)));
  }
  if (step.action === "copy") memory.write(step.result, inputs[0]);
  if (step.action === "kernel") {
    assert.ok(target.kernel(step.kind), step.kind);
    memory.write(step.outputs[0], computeKind(step.kind, inputs, step.attributes));
  }
  if (step.instructions.length === 0) return;
  const slots = step.programInputs.map((input) => memory.read(input));
  assert.ok(slots.length <= target.mostProgramInputs);
  for (const { kind, dtype, slots: operands } of step.instructions) {
    assert.ok(target.kernel(kind), kind);
    const values = operands.map((slot) => slots[slot]);
    slots.push(kind === "cast" ? values[0].cast(dtype) : computeKind(kind, values));
  }
  assert.ok(slots.length <= target.mostSlots);
  memory.write(step.result, slots.at(-1));
}

/** Buffers are aligned, and those that are alive at one time do not overlap. */
function checkLayout({ buffers, steps, arenaBytes }, target) {
  const inArena = buffers.filter(({ home }) => home === "arena");
  for (const a of inArena) {
    assert.ok(a.offset % target.alignment === 0 && a.offset + a.bytes <= arenaBytes);
    for (const b of inArena) {
      const meets = a !== b && a.firstStep <= b.lastStep && b.firstStep <= a.lastStep;
      assert.ok(!meets || a.offset + a.bytes <= b.offset || b.offset + b.bytes <= a.offset);
    }
  }
  const storage = ({ buffer }) => (buffer?.home === "variable" ? buffer.node : buffer);
  for (const { result, inputs, programInputs } of steps) {
    if (result && !target.overwritesInputs)
      assert.ok(![...inputs, ...programInputs].map(storage).includes(storage(result)));
  }
}

function carryOut(schedule, memory, target) {
  checkLayout(schedule, target);
  for (const step of schedule.steps) runStep(step, memory, target);
  for (const { buffer, value } of schedule.commits) memory.elements({ buffer }).set(memory.read(value).data);
  return schedule.results.map((result) => memory.read(result));
}

/** Like Session.run, for a list of fetches and of [node, tensor] feeds. */
export function runOn(target, effort, fetches, feeds) {
  const schedule = scheduleOf(fetches, feeds, { target, effort });
  const memory = new Memory(schedule, feeds);
  const results = carryOut(schedule, memory, target);
  for (const [node, data] of memory.variables) node.value = lg.tensor(data, { shape: node.shape });
  return results;
}
