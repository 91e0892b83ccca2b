// What Graph and Session share: memory in the engine, freed by delete() or after garbage collection.
import { LazygradError } from "../base/errors.ts";
import type { Pointer } from "./abi.ts";
import { checkStatus, engineError } from "./failure.ts";
import { engine } from "./instance.ts";

type Destructor = "lg_graph_free" | "lg_session_free";

let liveCount = 0;

const dropped = new FinalizationRegistry<[Destructor, Pointer]>(([destructor, pointer]) => {
  engine()[destructor](pointer);
  liveCount--;
});

/** Whether any graph or session has memory in the engine, which then cannot be swapped. */
export function engineInUse(): boolean {
  return liveCount > 0;
}

// Hosts without `using` lack the symbol, and compilers that lower `using` for them look for this one.
const dispose: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for("Symbol.dispose");

/** An object that owns memory in the engine. One that is simply dropped is freed after garbage collection. */
export abstract class Handle {
  readonly #kind: "graph" | "session";
  #pointer: Pointer = 0;
  #deleted = false;

  /** @internal */
  constructor(kind: "graph" | "session") {
    this.#kind = kind;
  }

  /** @internal The engine's object, or 0 before adopt(). */
  get pointer(): Pointer {
    if (this.#deleted) throw new LazygradError("deleted", `This ${this.#kind} was deleted. Make a new one.`);
    return this.#pointer;
  }

  /** @internal */
  protected adopt(pointer: Pointer): Pointer {
    if (!pointer) throw engineError();
    this.#pointer = pointer;
    dropped.register(this, [`lg_${this.#kind}_free`, pointer], this);
    liveCount++;
    return pointer;
  }

  /** Frees the engine's memory now. Deleting twice does nothing; any other use is a `deleted` error. */
  delete(): void {
    if (this.#pointer) {
      checkStatus(engine()[`lg_${this.#kind}_free`](this.#pointer));
      dropped.unregister(this);
      liveCount--;
    }
    this.#pointer = 0;
    this.#deleted = true;
  }

  /** Whether delete() has been called. */
  isDeleted(): boolean {
    return this.#deleted;
  }

  static {
    Object.defineProperty(Handle.prototype, dispose, {
      value(this: Handle): void {
        this.delete();
      },
      writable: true,
      configurable: true,
    });
  }
}

/** `Disposable` where the program's TypeScript libraries know it, so that others compile too. */
export type MaybeDisposable = SymbolConstructor extends { readonly dispose: infer Key extends symbol }
  ? { [K in Key]: () => void }
  : object;
