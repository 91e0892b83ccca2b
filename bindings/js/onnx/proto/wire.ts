// Reads and writes protobuf messages from tables of their fields.
import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { LazygradError } from "../../base/errors.ts";

type Scalar = "int32" | "int64" | "float" | "double" | "string" | "bytes";
type Field = readonly [number: number, type: Scalar | Fields, rule?: "optional" | "repeated"];
interface Fields {
  readonly [name: string]: Field;
}
/** A field with no rule reads as 0 or "" when it is absent. No schema contains itself. */
export type Schema<Message> = { readonly [Name in keyof Message]-?: Field };
type Values = Record<string, unknown>;

// Two bytes of a file can ask for a whole object, so the memory that decoding takes has its own limit.
const MAX_DECODED_BYTES = 512 * 2 ** 20;
const MESSAGE = { wire: WireType.LengthDelimited, cost: 160 };
const SCALARS = {
  int32: { wire: WireType.Varint, cost: 8 },
  int64: { wire: WireType.Varint, cost: 32 },
  float: { wire: WireType.Bit32, cost: 8 },
  double: { wire: WireType.Bit64, cost: 8 },
  string: { wire: WireType.LengthDelimited, cost: 32 },
  bytes: { wire: WireType.LengthDelimited, cost: 128 },
};
const NO_ITEMS: readonly never[] = Object.freeze([]);

interface Layout {
  names: Map<number, string>;
  defaults: Values;
}
const layouts = new Map<Fields, Layout>();

function layoutOf(fields: Fields): Layout {
  let layout = layouts.get(fields);
  if (layout) return layout;
  layout = { names: new Map(), defaults: {} };
  for (const [name, [number, type, rule]] of Object.entries(fields)) {
    layout.names.set(number, name);
    if (rule === "repeated") layout.defaults[name] = NO_ITEMS;
    else if (!rule) layout.defaults[name] = type === "string" ? "" : 0;
  }
  layouts.set(fields, layout);
  return layout;
}

/** A message with the given fields, and the others absent. */
export function create<Message>(schema: Schema<Message>, fields: Partial<Message>): Message {
  return { ...layoutOf(schema).defaults, ...fields } as Message;
}

/** The memory that decoding has taken. The parts of one file share it. */
interface Budget {
  spent: number;
}

class Decoder {
  private readonly reader: BinaryReader;

  constructor(
    bytes: Uint8Array,
    private readonly budget: Budget,
  ) {
    this.reader = new BinaryReader(bytes);
  }

  message(fields: Fields, end: number): Values {
    const { names, defaults } = layoutOf(fields);
    const values = { ...defaults };
    while (this.reader.pos < end) {
      const [number, wire] = this.reader.tag();
      const name = names.get(number);
      if (name === undefined) this.reader.skip(wire, number);
      else this.field(values, name, fields[name], wire, end);
    }
    if (this.reader.pos > end) throw new Error("a field runs past the end of its message");
    return values;
  }

  private field(values: Values, name: string, [, type, rule]: Field, wire: WireType, end: number): void {
    const expected = (typeof type === "string" ? SCALARS[type] : MESSAGE).wire;
    const packed = wire !== expected && wire === WireType.LengthDelimited && rule === "repeated";
    if (wire !== expected && !packed) throw new Error(`the field "${name}" has the wrong encoding`);
    if (rule !== "repeated") {
      values[name] = this.value(type, end);
      return;
    }
    if (values[name] === NO_ITEMS) values[name] = [];
    const items = values[name] as unknown[];
    if (!packed) {
      items.push(this.value(type, end));
      return;
    }
    const stop = this.lengthEnd(end);
    while (this.reader.pos < stop) items.push(this.value(type, stop));
    if (this.reader.pos > stop) throw new Error(`the list "${name}" ends inside a number`);
  }

  private value(type: Scalar | Fields, end: number): unknown {
    this.budget.spent += (typeof type === "string" ? SCALARS[type] : MESSAGE).cost;
    if (this.budget.spent > MAX_DECODED_BYTES) {
      throw new LazygradError("limit", "it has too many fields to decode in 512 MiB");
    }
    if (typeof type !== "string") return this.message(type, this.lengthEnd(end));
    return type === "int64" ? BigInt(this.reader.int64()) : this.reader[type]();
  }

  private lengthEnd(end: number): number {
    const length = this.reader.uint32();
    if (length > end - this.reader.pos) throw new Error("a length points past the end of the data");
    return this.reader.pos + length;
  }
}

export function decode<Message>(
  schema: Schema<Message>,
  bytes: Uint8Array,
  budget: Budget = { spent: 0 },
): Message {
  try {
    return new Decoder(bytes, budget).message(schema, bytes.length) as Message;
  } catch (error) {
    if (error instanceof LazygradError) throw error;
    const cause = (error as Error).message;
    throw new LazygradError("format", `it is not ONNX, or is cut short or damaged (${cause})`);
  }
}

function write(writer: BinaryWriter, fields: Fields, values: Values): BinaryWriter {
  for (const [name, [number, type, rule]] of Object.entries(fields)) {
    const value = values[name];
    if (rule ? value === undefined : !value) continue;
    for (const item of rule === "repeated" ? (value as unknown[]) : [value]) {
      if (typeof type === "string") writer.tag(number, SCALARS[type].wire)[type](item as never);
      else write(writer.tag(number, MESSAGE.wire).fork(), type, item as Values).join();
    }
  }
  return writer;
}

export function encode<Message>(schema: Schema<Message>, message: Message): Uint8Array<ArrayBuffer> {
  return write(new BinaryWriter(), schema, message as Values).finish();
}
