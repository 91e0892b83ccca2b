// The training loop.
import {
  checkBoolean,
  checkCount,
  checkFunction,
  checkInteger,
  checkOptions,
  checkSeed,
  isRecord,
} from "../base/arguments.ts";
import { LazygradError, mustBe, show } from "../base/errors.ts";
import { checkNode, checkNodes } from "../graph/membership.ts";
import { type Feeds, type FeedValue, type Node, Session, type Tensor } from "../index.ts";
import { flattenFeeds } from "../session/feeds.ts";
import { type Batch, Dataset } from "./dataset.ts";
import { inferenceFeeds } from "./inference.ts";
import { pacer, type Signal } from "./pacing.ts";

/** As much of a session as fit() needs. `run` may give a promise. */
export interface Runner {
  run(fetches: Node[], feeds: [Node, FeedValue][]): unknown;
}

/** What one step did. `epoch` and `step` count from 1, and `steps` is the number in all epochs. */
export interface Progress {
  epoch: number;
  step: number;
  steps: number;
  /** Of this step's batch. */
  loss: number;
}

/** The means over one epoch's rows. */
export interface Epoch<Metric extends string = string> {
  epoch: number;
  loss: number;
  metrics: Record<Metric, number>;
  /** These two are there if fit() was given `validation`. */
  validationLoss?: number;
  validationMetrics?: Record<Metric, number>;
}

export interface FitOptions<Metric extends string = string> {
  /** The mean loss of a batch, or a loss for each row. */
  loss: Node;
  /** What one step runs, such as the result of minimize(). */
  train: Node | readonly Node[];
  /** Feeds whose first axis has a row for each example. */
  data: Feeds;
  /** More such rows, measured after each epoch with the layers in inference mode. */
  validation?: Feeds;
  /** Other nodes to average, such as an accuracy. */
  metrics?: Record<Metric, Node>;
  /** Fed whole to every run. */
  feeds?: Feeds;
  /** 1 by default. */
  epochs?: number;
  /** 32 by default. */
  batchSize?: number;
  /** Whether training leaves out a last batch that is short. False by default. */
  dropLast?: boolean;
  /** Whether each epoch has an order of its own, which follows from `seed`. True by default. */
  shuffle?: boolean;
  /** By default the graph's. */
  seed?: number;
  /** By default a new Session. */
  session?: Runner;
  /** Called after each step. A promise from it is awaited. */
  onProgress?: (progress: Progress) => unknown;
  /** Called after each epoch. A promise from it is awaited. */
  onEpoch?: (epoch: Epoch<Metric>) => unknown;
  /** An AbortSignal, which stops the training between two steps. fit() then rejects with the signal's reason. */
  signal?: Signal;
}

const OPTIONS =
  "loss train data validation metrics feeds epochs batchSize dropLast shuffle seed session onProgress onEpoch signal";

function checkMeasure(value: unknown, what: string): Node {
  const node = checkNode(value, what);
  if (node.dtype) return node;
  throw new LazygradError("argument", `${what} must have a value, but ${show(node.name)} has none.`, {
    node,
  });
}

function readOptions(options: FitOptions) {
  const given = checkOptions(options, OPTIONS.split(" ") as (keyof FitOptions)[], "nn.fit");
  const loss = checkMeasure(given.loss, "The loss of nn.fit");
  const { graph } = loss;
  const metrics = given.metrics ?? {};
  if (!isRecord(metrics)) throw mustBe("The metrics of nn.fit", "an object of nodes", metrics);
  const { session, signal } = given;
  if (session && typeof session.run !== "function")
    throw mustBe("The session of nn.fit", "a session", session);
  if (signal && typeof signal.aborted !== "boolean")
    throw mustBe("The signal of nn.fit", "an AbortSignal", signal);
  const size = checkInteger(given.batchSize ?? 32, "The batchSize of nn.fit", 1);
  const dropLast = checkBoolean(given.dropLast ?? false, "The option dropLast");
  const fixed = flattenFeeds(graph, given.feeds);
  const measures = [
    loss,
    ...Object.entries(metrics).map(([name, node]) => checkMeasure(node, `The metric ${show(name)}`)),
  ];
  const data = new Dataset(graph, given.data, "The data of nn.fit", size, dropLast);
  // Every row is measured, unless the graph cannot take a short batch.
  const validation =
    given.validation &&
    new Dataset(graph, given.validation, "The validation of nn.fit", size, dropLast && data.hasFixedBatch);
  validation?.checkServes(measures, fixed.nodes);
  return {
    names: Object.keys(metrics),
    measures,
    train: checkNodes(given.train as Node, "The train of nn.fit"),
    data,
    validation,
    feeds: fixed.nodes.map((node, i) => [node, fixed.values[i]] as [Node, FeedValue]),
    epochs: checkInteger(given.epochs ?? 1, "The epochs of nn.fit", 0),
    shuffle: checkBoolean(given.shuffle ?? true, "The option shuffle"),
    seed: checkSeed(given.seed ?? graph.seed, "nn.fit"),
    onProgress: checkFunction(given.onProgress ?? (() => {}), "The option onProgress"),
    onEpoch: checkFunction(given.onEpoch ?? (() => {}), "The option onEpoch"),
    pause: pacer(signal),
  };
}

function meanOf({ data }: Tensor): number {
  let sum = 0;
  for (const element of data) sum += Number(element);
  return sum / data.length;
}

async function runEpochs(job: ReturnType<typeof readOptions>, session: Runner): Promise<Epoch[]> {
  const { measures, data, validation, shuffle, seed } = job;
  const run = async (fetches: Node[], feeds: [Node, FeedValue][]) =>
    (await session.run(fetches, feeds)) as Tensor[];

  /** The mean loss and metrics, in which each batch counts by its rows. */
  async function measure(
    pass: Iterable<Batch>,
    also: Node[],
    more: [Node, FeedValue][],
    report?: (loss: number) => unknown,
  ) {
    let [sums, count] = [measures.map(() => 0), 0];
    for (const { feeds, rows } of pass) {
      await job.pause();
      const results = await run([...measures, ...also], [...feeds, ...job.feeds, ...more]);
      const means = results.slice(0, measures.length).map(meanOf);
      [sums, count] = [sums.map((sum, i) => sum + means[i] * rows), count + rows];
      await report?.(means[0]);
    }
    const [loss, ...others] = sums.map((sum) => sum / count);
    return { loss, metrics: Object.fromEntries(job.names.map((name, i) => [name, others[i]])) };
  }

  const inference = validation ? inferenceFeeds(measures) : [];
  const history: Epoch[] = [];
  const steps = job.epochs * data.length;
  for (let epoch = 1, step = 0; epoch <= job.epochs; epoch++) {
    const report = (loss: number) => job.onProgress({ epoch, step: ++step, steps, loss });
    const record: Epoch = {
      epoch,
      ...(await measure(data.pass({ shuffle, seed, epoch }), job.train, [], report)),
    };
    if (validation) {
      const { loss, metrics } = await measure(validation.pass(), [], inference);
      Object.assign(record, { validationLoss: loss, validationMetrics: metrics });
    }
    history.push(record);
    await job.onEpoch(record);
  }
  return history;
}

/** Runs `train` on batches of `data`, and gives a record of each epoch. A page stays responsive meanwhile. */
export async function fit<Metric extends string = never>(
  options: FitOptions<Metric>,
): Promise<Epoch<Metric>[]> {
  checkCount("nn.fit", arguments, 1);
  const job = readOptions(options as FitOptions);
  if (options.session) return runEpochs(job, options.session);
  const session = new Session();
  return runEpochs(job, session).finally(() => session.delete());
}
