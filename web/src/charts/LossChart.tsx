import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { formatNumber } from "../model/format";
import type { Progress } from "../model/views";
import { dark, themeColour } from "../ui/theme";

const HEIGHT = 132;
const SHORTEST_AXIS = 10;
/** Losses that span more than this ratio are drawn on a logarithmic axis. */
const LOG_RATIO = 300;

function chartOptions(width: number, logarithmic: boolean): uPlot.Options {
  const axis: uPlot.Axis = {
    stroke: themeColour("muted"),
    font: `10.5px ${getComputedStyle(document.body).fontFamily}`,
    ticks: { show: false },
    gap: 4,
  };
  const tickText = (tick: number) => {
    if (!logarithmic) return formatNumber(tick, 3);
    return Math.abs(tick) <= 3 ? String(10 ** tick) : `1e${tick}`;
  };
  const wholeSteps = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((power) => [power, 2 * power, 5 * power]);
  return {
    width,
    height: HEIGHT,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, range: (_, _first, last) => [0, Math.max(SHORTEST_AXIS, last)] },
      y: {
        range: (_, low, high) =>
          logarithmic
            ? [Math.floor(low), Math.ceil(high)]
            : [Math.min(0, low), Math.max(0, high) * 1.08 || 1],
      },
    },
    axes: [
      { ...axis, size: 20, grid: { show: false }, incrs: wholeSteps },
      {
        ...axis,
        size: 38,
        space: 26,
        incrs: logarithmic ? wholeSteps : undefined,
        grid: { stroke: themeColour("line"), width: 1 },
        values: (_, ticks) => ticks.map(tickText),
      },
    ],
    series: [
      {},
      { stroke: themeColour("accent"), width: 2, points: { size: 5, fill: themeColour("accent") } },
      { stroke: themeColour("class-1"), width: 1.5, dash: [5, 4], points: { show: false } },
    ],
  };
}

export function LossChart({ progress: { steps, trainLoss, testLoss } }: { progress: Progress }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot | null>(null);
  const finite = trainLoss.filter(Number.isFinite);
  const logarithmic = Math.min(...finite) > 0 && Math.max(...finite) > LOG_RATIO * Math.min(...finite);
  const plotted = (loss: number | null) => {
    const value = loss !== null && logarithmic ? Math.log10(loss) : loss;
    return Number.isFinite(value) ? value : null;
  };
  const data: uPlot.AlignedData = [steps, trainLoss.map(plotted), testLoss.map(plotted)];

  useLayoutEffect(() => {
    const element = host.current as HTMLDivElement;
    const made = new uPlot(chartOptions(element.clientWidth, logarithmic), data, element);
    const resizes = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizes.observe(element);
    chart.current = made;
    return () => {
      resizes.disconnect();
      made.destroy();
    };
  }, [logarithmic, dark.value]);
  useLayoutEffect(() => chart.current?.setData(data), [steps]);

  const [train = Number.NaN, test = null] = [trainLoss.at(-1), testLoss.at(-1)];
  return (
    <figure>
      <figcaption>
        <b>Loss</b>
        <span class="keys">
          <span>
            <i class="swatch" />
            train {formatNumber(train, 3)}
          </span>
          {test !== null && (
            <span>
              <i class="swatch dashed" />
              test {formatNumber(test, 3)}
            </span>
          )}
        </span>
      </figcaption>
      <div
        ref={host}
        class="loss-chart"
        style={{ height: `${HEIGHT}px` }}
        role="img"
        aria-label={`The loss by step, from ${formatNumber(trainLoss[0])} to ${formatNumber(train)}`}
      />
    </figure>
  );
}
