// The engine has no strings, but nearly every TensorFlow tutorial opens by fetching one.
import { builtin } from "../python/functions.ts";
import { PyObject, type Value } from "../python/values.ts";

/** What a session gives for a string: Python's bytes, as far as printing and decoding go. */
class Bytes extends PyObject {
  readonly typeName = "bytes";
  readonly #text: string;

  constructor(text: string) {
    super();
    this.#text = text;
  }

  override attribute(name: string): Value | undefined {
    return name === "decode" ? builtin("decode(encoding?)", () => this.#text) : undefined;
  }

  override whyMissing(name: string): string {
    return `Bytes have no ${name} here.`;
  }

  override repr(): string {
    const quote = this.#text.includes("'") && !this.#text.includes('"') ? '"' : "'";
    const named: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t", "\\": "\\", [quote]: quote };
    const written = Array.from(new TextEncoder().encode(this.#text), (byte) => {
      const character = String.fromCharCode(byte);
      if (named[character]) return `\\${named[character]}`;
      return byte < 32 || byte > 126 ? `\\x${byte.toString(16).padStart(2, "0")}` : character;
    });
    return `b${quote}${written.join("")}${quote}`;
  }
}

export class StringConstant extends PyObject {
  readonly typeName = "string tensor";
  readonly fetched: Value;
  readonly #name: string;

  constructor(text: string, name: string) {
    super();
    [this.fetched, this.#name] = [new Bytes(text), name];
  }

  override whyMissing(name: string): string {
    return `A string tensor has no ${name} here.`;
  }

  override str(): string {
    return `Tensor("${this.#name}:0", shape=(), dtype=string)`;
  }

  override repr(): string {
    return `<tf.Tensor '${this.#name}:0' shape=() dtype=string>`;
  }
}
