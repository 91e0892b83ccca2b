// What can be drawn on one pair of axes.
import type { PlotFigure, Series } from "../figures.ts";
import { arrayOf } from "../library/numpy/arrays.ts";
import type { World } from "../library/world.ts";
import { fail } from "../problem.ts";
import { exceed, LIMITS, spend } from "../python/budget.ts";
import { raise } from "../python/errors.ts";
import { str } from "../python/format.ts";
import { type Body, spread } from "../python/functions.ts";
import { floatOf, listOf, Namespace, sequenceOf, textOf, type Value } from "../python/values.ts";
import { colourOf, rampOf } from "./colours.ts";

/** Options that only change how things look. The page has its own look. */
const STYLE =
  /^(lw|linewidths?|alpha|s|ms|markersize|edgecolors?|zorder|interpolation|aspect|font\w+|size|loc|ha|va|rotation|frameon|figsize|dpi|share[xy]|block)$/;
const FORMAT = /^(?:(C\d|[bgrcmykw])|(--|-\.|[-:])|([.,ov^<>sp*hH+xDd]))+$/;
const COLOUR_STEPS = 5;

/** The options of a call that are not mere style. Any that is not `known` is refused. */
export function optionsOf(named: Value, known: string[] = []): Map<string, Value> {
  const { keywords } = spread(null, named);
  const unknown = [...keywords.keys()].find((name) => !known.includes(name) && !STYLE.test(name));
  return unknown ? fail(`The playground's matplotlib has no option ${unknown} here.`) : keywords;
}

export const blankFigure = (): PlotFigure => ({
  kind: "plot",
  title: "",
  xlabel: "",
  ylabel: "",
  xlim: null,
  ylim: null,
  legend: false,
  series: [],
  texts: [],
  image: null,
});

function extent(values: number[]): [number, number] {
  const finite = values.filter(Number.isFinite);
  return [
    finite.reduce((a, b) => Math.min(a, b), Infinity),
    finite.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

export function axesMethods(world: World, figure: () => PlotFigure): Record<string, Body> {
  const numbers = (x: Value) => arrayOf(world, x).elements().map(Number);
  const ramp = (name: Value) => {
    const found = rampOf(textOf(name ?? "viridis"));
    if (!found) world.note(`The colour map ${name} is drawn as viridis.`);
    return found ?? rampOf("viridis") ?? [];
  };
  const add = (
    mark: Series["mark"],
    xs: number[],
    ys: number[],
    look: Pick<Series, "colour" | "dashed" | "label">,
  ) => {
    if (xs.length !== ys.length)
      raise("ValueError", `x and y must have the same size, but have ${xs.length} and ${ys.length}`);
    const { series, image } = figure();
    if (image) fail("An image and points cannot share their axes here.");
    spend(xs.length / 4 + series.length);
    if (series.reduce((total, { points }) => total + points.length + 50, xs.length) > LIMITS.plotted)
      exceed(`A plot may have at most ${LIMITS.plotted} points.`);
    series.push({ mark, points: xs.map((x, i) => [x, ys[i]]), ...look });
  };
  const lookOf = (options: Map<string, Value>, letter: Value = null, line = "") => {
    const colour = options.get("color") ?? options.get("c") ?? letter;
    const used = new Set(figure().series.map((each) => each.colour));
    return {
      colour: colour === null ? used.size : colourOf(colour),
      dashed: line !== "" && line !== "-" && line !== "solid",
      label: str(options.get("label") ?? ""),
    };
  };
  /** A matrix is drawn column by column. */
  const columnsOf = (x: Value) => {
    const [values, { shape }] = [numbers(x), arrayOf(world, x)];
    if (shape.length > 2) raise("ValueError", "x and y can be no greater than 2D");
    spend(((shape[1] ?? 1) * values.length) / 100);
    return Array.from({ length: shape[1] ?? 1 }, (_, column) =>
      values.filter((_, i) => i % (shape[1] ?? 1) === column),
    );
  };
  const plot: Body = (given, named) => {
    const options = optionsOf(named, ["c", "color", "label", "linestyle", "ls", "marker"]);
    const lines: Value[] = [];
    for (const args = listOf(given); args.length > 0; ) {
      const data = args.splice(0, args.length > 1 && typeof args[1] !== "string" ? 2 : 1).map(columnsOf);
      const style = typeof args[0] === "string" ? textOf(args.shift() ?? "") : "";
      if (style && !FORMAT.test(style) && !/^[a-z]+$/.test(style))
        fail(`The playground cannot read the format ${style}.`);
      const isName = style !== "" && !FORMAT.test(style);
      const letter = isName ? style : (/C\d|[bgrcmykw]/.exec(style)?.[0] ?? null);
      const line = textOf(
        options.get("linestyle") ?? options.get("ls") ?? /--|-\.|[-:]/.exec(style)?.[0] ?? "",
      );
      const dots = !isName && /[^bgrcmykwC\d]/.test(style.replace(/--|-\.|[-:]/, ""));
      const [ys, xs = [(ys[0] ?? []).map((_, i) => i)]] = data.reverse();
      if (xs.length > 1 && ys.length > 1 && xs.length !== ys.length)
        raise("ValueError", `x has ${xs.length} columns but y has ${ys.length} columns`);
      for (let i = 0; i < Math.max(xs.length, ys.length); i++) {
        const [look, x, y] = [lookOf(options, letter, line), xs[i] ?? xs[0], ys[i] ?? ys[0]];
        const joined = line ? !/^none$/i.test(line) : !dots;
        if (joined) add("line", x, y, look);
        if (dots || options.get("marker")) add("dots", x, y, joined ? { ...look, label: "" } : look);
        lines.push(new Namespace("Line2D"));
      }
    }
    return lines;
  };
  const scatter: Body = (x, y, _size, colour, named) => {
    const options = optionsOf(named, ["color", "label", "marker", "cmap"]);
    const [xs, ys] = [numbers(x), numbers(y)];
    if (colour === null || typeof colour === "string") return add("dots", xs, ys, lookOf(options, colour));
    const names = sequenceOf(colour)?.filter((each) => typeof each === "string") ?? [];
    const values = names.length > 0 ? [] : numbers(colour);
    if ((names.length || values.length) !== xs.length)
      raise("ValueError", "c must have a colour or a number for each point");
    const [low, high] = extent(values);
    // Up to ten classes get a colour each, and other numbers the nearest step of the colour map.
    const classes = [...new Set(values)].sort((a, b) => a - b);
    const steps = classes.length > 10 ? ramp("viridis") : [];
    if (options.get("cmap")) world.note("scatter has the page's colours, whatever its cmap.");
    const shade = (value: number) =>
      steps.length > 0
        ? `rgb(${steps[Math.round(((value - low) / (high - low)) * (COLOUR_STEPS - 1))] ?? steps[0]})`
        : classes.indexOf(value);
    const colours = names.length > 0 ? names.map(colourOf) : values.map(shade);
    for (const [n, each] of [...new Set(colours)].entries()) {
      const [across, up] = [xs, ys].map((all) => all.filter((_, i) => colours[i] === each));
      spend(xs.length / 20);
      add("dots", across, up, {
        colour: each,
        dashed: false,
        label: n === 0 ? str(options.get("label") ?? "") : "",
      });
    }
  };
  const imshow: Body = (x, cmap, named) => {
    const options = optionsOf(named, ["vmin", "vmax"]);
    const { shape, dtype, size } = arrayOf(world, x);
    const channels = shape[2] ?? 1;
    if (shape.length < 2 || shape.length > 3 || size === 0)
      raise("TypeError", `Invalid shape (${shape.join(", ")}) for image data`);
    if (channels !== 1 && channels !== 3) fail("imshow draws one number or three for each pixel here.");
    if (size > LIMITS.plotted * 3) exceed(`An image may have at most ${LIMITS.plotted * 3} numbers.`);
    const values = numbers(x).map((value) =>
      channels === 3 && !dtype.startsWith("float") ? value / 255 : value,
    );
    const [low, high] = extent(values).map((own, i) =>
      floatOf(options.get(i === 0 ? "vmin" : "vmax") ?? own),
    );
    if (figure().series.length > 0) fail("An image and points cannot share their axes here.");
    figure().image = { columns: shape[1], values, channels, range: [low, high], ramp: ramp(cmap) };
  };
  const naming =
    (part: "title" | "xlabel" | "ylabel"): Body =>
    (text, named) => {
      optionsOf(named, ["color", "pad"]);
      figure()[part] = str(text);
    };
  const limiting =
    (part: "xlim" | "ylim"): Body =>
    (given) => {
      const ends = listOf(given).flatMap(numbers);
      figure()[part] =
        ends.length === 2 && ends[0] < ends[1]
          ? [ends[0], ends[1]]
          : fail(`${part} needs a low end and a high one here.`);
    };
  return {
    "plot(*args, **named)": plot,
    "scatter(x, y, s?, c?, **named)": scatter,
    "imshow(X, cmap?, **named)": imshow,
    "text(x, y, s, **named)": (x, y, text, named) => {
      optionsOf(named, ["color"]);
      if (figure().texts.push({ x: floatOf(x), y: floatOf(y), text: str(text) }) > 1000)
        exceed("A plot may have at most 1000 texts.");
    },
    "legend(labels?, **named)": (labels, named) => {
      optionsOf(named);
      const { series } = Object.assign(figure(), { legend: true });
      for (const [i, label] of listOf(labels ?? [])
        .slice(0, series.length)
        .entries())
        series[i].label = textOf(label);
    },
    "title(label, **named)": naming("title"),
    "xlabel(xlabel, **named)": naming("xlabel"),
    "ylabel(ylabel, **named)": naming("ylabel"),
    "xlim(*ends)": limiting("xlim"),
    "ylim(*ends)": limiting("ylim"),
    "cla()": () => void Object.assign(figure(), blankFigure()),
    "grid(*args, **named)": () => null,
    ...Object.fromEntries(
      ["xticks", "yticks"].map((name) => [
        `${name}(*args, **named)`,
        () => world.note("The page chooses the ticks of a plot."),
      ]),
    ),
    "axis(option)": (option) => {
      if (typeof option === "string") return;
      limiting("xlim")(listOf(option).slice(0, 2));
      limiting("ylim")(listOf(option).slice(2));
    },
  };
}
