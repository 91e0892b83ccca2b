import type { JSX } from "preact";
import { formatShape, plural, shorten } from "../model/format";
import type { Rect } from "./geometry";
import { LINE_HEIGHT, VALUE_CHARACTER_WIDTH } from "./labels";
import type { Box } from "./outline";
import type { Paint } from "./paint";
import { RoleShape } from "./RoleShape";

const TAG_CHARACTER_WIDTH = 5.9;

interface Props {
  box: Box;
  rect: Rect;
  paint: Paint;
  tabbable: boolean;
}

function Tag({ text, tone, x, y }: { text: string; tone: string; x: number; y: number }): JSX.Element {
  const width = text.length * TAG_CHARACTER_WIDTH + 10;
  return (
    <g class={`tag ${tone}`} transform={`translate(${x - width},${y})`}>
      <rect width={width} height={14} rx={7} />
      <text x={width / 2} y={10.5}>
        {text}
      </text>
    </g>
  );
}

function Toggle({ x, y, open }: { x: number; y: number; open: boolean }): JSX.Element {
  return <path class="toggle" d={`M${x - 4},${y}h8${open ? "" : "m-4,-4v8"}`} />;
}

/** One node, a closed group, or the frame of an open one. */
export function BoxShape({ box, rect: { x, y, width, height }, paint, tabbable }: Props): JSX.Element {
  const { label, members } = box;
  const has = (ids: Set<number>) => box.kind !== "frame" && members.some((id) => ids.has(id));
  const litCount = members.filter((id) => paint.lit?.has(id)).length;
  const waits = members.some((id) => paint.ahead.has(id));
  const node = box.kind === "node" ? box.node : null;
  const role = box.kind === "node" ? box.node.role : box.group.role;
  const fate = node && paint.fates.get(node.id);
  const faulty = box.kind !== "frame" && paint.faulty !== null && members.includes(paint.faulty);
  const value = node && (paint.lit?.has(node.id) ?? true) ? paint.values.get(node.id) : undefined;
  const count = `${paint.lit && litCount > 0 && litCount < members.length ? `${litCount} of ` : ""}${plural(members.length, "node")}`;
  const states = {
    lit: litCount > 0,
    ahead: litCount === 0 && waits,
    idle: paint.lit !== null && litCount === 0 && !waits,
    selected: node !== null && node.id === paint.selected,
    current: has(paint.current),
    partner: has(paint.partners),
    removed: fate?.removed,
    faulty,
  };
  const classes = [
    "box",
    box.kind,
    role,
    ...Object.entries(states).flatMap(([name, on]) => (on ? [name] : [])),
  ];
  const spoken = [
    box.kind === "node" ? `${box.node.name}, ${box.node.kind}` : `${box.group.title}, ${count}`,
    node?.dtype && `shape ${formatShape(node.shape)}`,
    value && `value ${value}`,
    has(paint.fetched) && "fetched",
    fate?.note,
    paint.lit && node && (states.lit ? "evaluated" : waits ? "still to come" : "not evaluated"),
  ]
    .filter(Boolean)
    .join(", ");

  const details = node ? label.details : [count];
  const centre = node ? width / 2 : (width - 14) / 2;
  const baseline = (line: number) => 18.5 + line * LINE_HEIGHT;
  const valueRoom = Math.floor((width - 10) / VALUE_CHARACTER_WIDTH);
  return (
    <g
      class={classes.join(" ")}
      transform={`translate(${x},${y})`}
      data-key={box.key}
      data-name={node?.name}
      role="treeitem"
      tabindex={tabbable ? 0 : -1}
      aria-selected={states.selected}
      aria-expanded={node ? undefined : box.kind === "frame"}
    >
      <title>{spoken}</title>
      <rect
        class="ring"
        x={-4}
        y={-4}
        width={width + 8}
        height={height + 8}
        rx={role === "placeholder" ? 26 : 11}
      />
      {box.kind === "frame" ? (
        <>
          <rect class="body" width={width} height={height} rx={12} />
          <rect class="handle" width={width} height={26} />
          <text class="title" x={12} y={18}>
            {label.title.join("")}
          </text>
          <Toggle x={width - 14} y={14} open />
        </>
      ) : (
        <g class="face">
          {!node && (
            <g transform={box.lane === "forward" ? "translate(3,3)" : "translate(3,-3)"}>
              <RoleShape role={role} width={width} height={height} />
            </g>
          )}
          <RoleShape role={role} width={width} height={height} />
          <text class="title">
            {label.title.map((line, index) => (
              <tspan key={index} x={centre} y={baseline(index)}>
                {line}
              </tspan>
            ))}
            {label.suffix && <tspan class="suffix">{label.suffix}</tspan>}
          </text>
          {details.map((line, index) => (
            <text key={index} class="detail" x={centre} y={baseline(label.title.length + index)}>
              {line}
            </text>
          ))}
          {label.showsValue && (
            <text
              class={value ? "value" : "detail"}
              x={centre}
              y={baseline(label.title.length + details.length)}
            >
              {value ? shorten(value, valueRoom) : "–"}
            </text>
          )}
          {!node && <Toggle x={width - 14} y={height / 2} open={false} />}
        </g>
      )}
      {has(paint.fetched) && <Tag text="fetch" tone="fetch" x={width + 6} y={-9} />}
      {(faulty || fate) && (
        <Tag
          text={faulty ? "fails here" : shorten(fate?.note ?? "", 24)}
          tone={faulty ? "fault" : "fate"}
          x={width + 6}
          y={height - 5}
        />
      )}
    </g>
  );
}
