// matplotlib.pyplot. Each pair of axes becomes a figure in the program's output.
import type { PlotFigure } from "../figures.ts";
import { whole } from "../library/numpy/arrays.ts";
import type { World } from "../library/world.ts";
import { fail } from "../problem.ts";
import { LIMITS } from "../python/budget.ts";
import { Dict } from "../python/dicts.ts";
import { str } from "../python/format.ts";
import { builtin, functions } from "../python/functions.ts";
import { getItem } from "../python/items.ts";
import { integerOf, listOf, Namespace, PyObject, Tuple, type Value } from "../python/values.ts";
import { axesMethods, blankFigure, optionsOf } from "./axes.ts";
import { RAMP_NAMES } from "./colours.ts";

/** On axes these are spelt `set_title` and so on. */
const SETTERS = ["title", "xlabel", "ylabel", "xlim", "ylim", "xticks", "yticks"];

/** The array of axes that `subplots` gives. */
class AxesGrid extends PyObject {
  readonly typeName = "array of axes";
  readonly #all: Value[];
  readonly #rows: Value[];

  /** With no `columns` it is a single line. */
  constructor(all: Value[], columns: number | null) {
    super();
    this.#all = all;
    this.#rows = columns
      ? Array.from(
          { length: all.length / columns },
          (_, row) => new AxesGrid(all.slice(row * columns, (row + 1) * columns), null),
        )
      : all;
  }

  override attribute(name: string): Value | undefined {
    if (name === "flat") return new AxesGrid(this.#all, null);
    return name === "ravel" || name === "flatten"
      ? builtin(`${name}()`, () => new AxesGrid(this.#all, null))
      : undefined;
  }

  override whyMissing(name: string): string {
    return `An array of axes has no ${name} here.`;
  }

  override getItem(key: Value): Value {
    return key instanceof Tuple
      ? key.values.reduce((part: Value, index) => getItem(part, integerOf(index)), this)
      : getItem(this.#rows, key);
  }

  override items(): Value[] {
    return this.#rows;
  }

  override length(): number {
    return this.#rows.length;
  }
}

export function matplotlibModule(world: World): Namespace {
  let current: PlotFigure | undefined;
  let interactive = false;
  /** The axes of the current figure that `subplot` has made, by their place. */
  const placed = new Map<string, PlotFigure>();
  const numbered = new Set<string>();
  const start = () => {
    current = blankFigure();
    world.draw(current);
    return current;
  };
  const finish = () => {
    current = undefined;
    placed.clear();
  };
  const close = () => {
    finish();
    numbered.clear();
  };
  const axesFor = (figure: PlotFigure) =>
    new Namespace(
      "Axes",
      functions(axesMethods(world, () => figure)).map(([name, method]) => [
        SETTERS.includes(name) ? `set_${name}` : name,
        method,
      ]),
    );
  const subplot = (place: Value) => {
    const key = listOf(place).map(str).join("");
    current = placed.get(key) ?? start();
    placed.set(key, current);
    return axesFor(current);
  };
  const idle = () => null;
  const wholeFigure = functions({
    "tight_layout(**named)": idle,
    "colorbar(*args, **named)": idle,
    "savefig(*args, **named)": () => world.note("savefig writes no file here."),
    "add_subplot(*place)": subplot,
    "subplots_adjust(**named)": idle,
    "suptitle(t, **named)": (text) => world.draw({ kind: "note", text: str(text) }),
  });
  const figure = new Namespace("Figure", wholeFigure);
  const pyplot = new Namespace("matplotlib.pyplot", [
    ...functions(axesMethods(world, () => current ?? start())),
    ...wholeFigure,
    ...functions({
      "figure(num?, **named)": (number, named) => {
        optionsOf(named);
        if (number !== null && numbered.has(str(number)))
          fail("A figure cannot be opened again by its number here.");
        finish();
        if (number !== null) numbered.add(str(number));
        return figure;
      },
      "subplot(*place)": subplot,
      "subplots(nrows?, ncols?, **named)": (rows, columns, named) => {
        optionsOf(named);
        const [down, across] = [whole(rows ?? 1n), whole(columns ?? 1n)];
        if (Math.min(down, across) < 1 || down * across > LIMITS.figures)
          fail(`subplots makes 1 to ${LIMITS.figures} plots here.`);
        finish();
        const all = Array.from({ length: down * across }, () => axesFor(start()));
        return new Tuple([
          figure,
          all.length === 1 ? all[0] : new AxesGrid(all, Math.min(down, across) > 1 ? across : null),
        ]);
      },
      "gca()": () => axesFor(current ?? start()),
      "clf()": () => {
        for (const each of [...placed.values(), ...(current ? [current] : [])])
          Object.assign(each, blankFigure());
      },
      // In interactive mode the figure stays open, to be drawn over.
      "show(**named)": () => (interactive ? null : close()),
      "close(figure?)": close,
      "ion()": () => {
        interactive = true;
      },
      "ioff()": () => {
        interactive = false;
      },
      "pause(interval)": idle,
      "draw()": idle,
    }),
    ["rcParams", new Dict()],
    ["style", new Namespace("plt.style", functions({ "use(style)": idle }))],
    [
      "cm",
      new Namespace(
        "plt.cm",
        RAMP_NAMES.map((name) => [name, name]),
      ),
    ],
  ]);
  return new Namespace("matplotlib", [["pyplot", pyplot], ...functions({ "use(backend)": idle })]);
}
