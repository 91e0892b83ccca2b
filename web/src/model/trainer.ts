import { type Node, Session } from "lazygrad";
import { firstNonFinite, isFiniteTensor } from "./divergence";
import type { Feeder } from "./feeder";
import { checkpoint, type Probe } from "./probe";
import { ancestorsOf, type Feeds, isAssignment, type Subject } from "./subject";
import { numbersOf } from "./tensor-view";
import type { Divergence, Progress } from "./views";

const MAX_SAMPLES = 600;
/** With so few numbers to train, their path can be drawn. */
const MAX_DRAWN_PARAMETERS = 2;

interface Sample {
  step: number;
  train: number;
  test: number | null;
}

/** Keeps every other item of a long record, and always the last. */
const thin = <Item>(items: Item[]): Item[] =>
  items.length > MAX_SAMPLES ? items.filter((_, at) => at % 2 === 0 || at === items.length - 1) : items;

/** Takes train steps, records the loss, and stops before the first step that is not finite. */
export class Trainer {
  step = 0;
  divergence: Divergence | null = null;
  /** The variables whose path is drawn: none, or those that hold the only one or two trained numbers. */
  readonly drawn: Node[];
  path: number[][] = [];
  private samples: Sample[] = [];
  private readonly moved: Node[];
  private readonly session = new Session();

  constructor(
    private readonly subject: Subject,
    private readonly feeder: Feeder,
    private readonly probe: Probe,
  ) {
    const { train, loss, graph } = subject;
    const assigned = new Set(
      [...ancestorsOf(train ? [train] : [])].filter(isAssignment).map((node) => node.inputs[0]),
    );
    this.moved = graph.variables.filter((variable) => assigned.has(variable));
    const behindLoss = ancestorsOf(loss ? [loss] : []);
    const trained = this.moved.filter((variable) => behindLoss.has(variable));
    const count = trained.reduce((sum, variable) => sum + variable.value.size, 0);
    this.drawn = count <= MAX_DRAWN_PARAMETERS ? trained : [];
    this.noteChange();
  }

  get progress(): Progress {
    return {
      step: this.step,
      steps: this.samples.map((sample) => sample.step),
      trainLoss: this.samples.map((sample) => sample.train),
      testLoss: this.samples.map((sample) => sample.test),
      divergence: this.divergence,
    };
  }

  /** Takes up to `count` steps, and fewer once `budgetMs` have passed. */
  advance(count: number, budgetMs = Number.POSITIVE_INFINITY): void {
    if (this.divergence || !this.subject.train) return;
    const deadline = performance.now() + budgetMs;
    const start = { step: this.step, path: this.path.length, restore: checkpoint(this.subject.graph) };
    let finite = true;
    while (finite && this.step < start.step + count) {
      finite = this.takeStep();
      if (performance.now() > deadline) break;
    }
    if (!finite || !this.variablesAreFinite()) {
      const end = this.step;
      start.restore();
      this.step = start.step;
      this.path.length = start.path;
      this.replayToDivergence(end);
    }
    this.path = thin(this.path);
    this.recordLoss();
  }

  /** Call after the variables were changed from outside. */
  noteChange(): void {
    this.divergence = null;
    this.recordPosition();
    this.recordLoss();
  }

  lossOn(feeds: Feeds): number {
    const values = numbersOf(this.probe.read(this.subject.loss as Node, feeds));
    return values.reduce((sum, value) => sum + value, 0);
  }

  delete(): void {
    this.session.delete();
  }

  private get fetches(): Node[] {
    return [this.subject.loss, this.subject.train].filter((node) => node !== null);
  }

  /** Returns whether the loss was finite. */
  private takeStep(): boolean {
    const [first] = this.session.run(this.fetches, this.feeder.forStep(this.step));
    this.step++;
    this.recordPosition();
    return isFiniteTensor(first);
  }

  private variablesAreFinite(): boolean {
    return this.moved.every((variable) => isFiniteTensor(variable.value));
  }

  /** Checking every step is slow, so it is done only on a second pass over steps known to go wrong. */
  private replayToDivergence(end: number): void {
    while (this.step < end) {
      const restore = checkpoint(this.subject.graph);
      const pathLength = this.path.length;
      if (this.takeStep() && this.variablesAreFinite()) continue;
      restore();
      this.step--;
      this.path.length = pathLength;
      break;
    }
    const found = firstNonFinite(this.session.trace(this.fetches, this.feeder.forStep(this.step)).steps);
    this.divergence = {
      step: this.step + 1,
      node: this.subject.nodes.indexOf(found?.node ?? this.fetches[0]),
      explanation: found?.explanation ?? "A value grew too large for its type. Try a smaller learning rate.",
    };
  }

  private recordPosition(): void {
    if (this.drawn.length > 0)
      this.path.push(this.drawn.flatMap((variable) => [...numbersOf(variable.value)]));
  }

  private recordLoss(): void {
    if (!this.subject.loss) return;
    if (this.samples.at(-1)?.step === this.step) this.samples.pop();
    try {
      const { train, test } = this.feeder;
      this.samples.push({ step: this.step, train: this.lossOn(train), test: test && this.lossOn(test) });
    } catch {
      // A missing or wrong feed is reported by the run that the student asks for.
    }
    this.samples = thin(this.samples);
  }
}
