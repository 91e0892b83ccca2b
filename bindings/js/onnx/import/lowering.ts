// Makes and names the nodes for each step of a standard model, and gathers what cannot be imported.
import { LazygradError, type Node } from "../../index.ts";
import { formatError, reading, Unsupported } from "../errors.ts";
import { DOMAIN } from "../records.ts";
import type { Builder } from "./builder.ts";
import { Call, requireLength, Skipped, type Surroundings } from "./call.ts";
import { inAnyLayout } from "./channels.ts";
import { claimName } from "./names.ts";
import { RULES } from "./rules.ts";
import { type Block, isStandard, MAX_STEPS, type Step } from "./steps.ts";
import { checkVersion } from "./versions.ts";

export class Lowering implements Surroundings {
  readonly values = new Map<string, Node>();
  /** What cannot be imported, with the first place where it was met. */
  readonly unsupported = new Map<string, string>();
  /** What the open name scopes put before each name. */
  private prefix: string | undefined;
  private nestedSteps = 0;

  /** `reserved` has the names of all the model's values, and `unread` those of stored tensors that nothing reads. */
  constructor(
    private readonly builder: Builder,
    readonly producer: string,
    private readonly reserved: ReadonlySet<string>,
    private readonly unread: ReadonlySet<string>,
  ) {}

  /** Makes the nodes for some values of the model. Past something unsupported, it goes on to find the rest. */
  define(what: string, names: string[], make: () => Node | (Node | undefined)[]): void {
    const place = names.find(Boolean) ?? "";
    reading(`${what} "${place}"`, () => {
      try {
        this.name(names, [make()].flat());
      } catch (error) {
        if (error instanceof Skipped) return;
        if (!(error instanceof Unsupported)) throw error;
        if (this.unread.has(place)) return;
        const feature = error.message ? `${what} with ${error.message}` : what;
        if (!this.unsupported.has(feature)) this.unsupported.set(feature, place);
      } finally {
        this.builder.added.length = 0;
      }
    });
  }

  /** Each value gets a node of its own under its name, and the helpers go into a scope of that name. */
  private name(names: string[], results: (Node | undefined)[]): void {
    const { builder } = this;
    const fresh = new Set(builder.added);
    const named = new Map<Node, string>();
    names.forEach((name, i) => {
      let node = results[i];
      if (!name) return;
      if (!node) throw formatError(`it has no output ${i}`);
      if (!fresh.delete(node)) node = inAnyLayout(builder, [node], (x) => builder.apply("identity", x));
      named.set(node, name);
    });
    const scope = names.find(Boolean);
    this.prefix ??= builder.added[0]?.name.replace(/[^/]*$/, "");
    // In a loop that is written out, the first step keeps the names. A failed attempt leaves only removed nodes.
    const isRepeat = scope !== undefined && (this.values.get(scope)?.place ?? -1) !== -1;
    // Helpers move first, because a default name such as "add_3" may be one that a value needs.
    for (const node of builder.added) {
      if (scope && (isRepeat || !named.has(node) || this.isReserved(node))) this.moveInto(scope, node);
    }
    for (const [node, name] of named) this.values.set(name, isRepeat ? node : claimName(node, name));
  }

  private isReserved({ name }: Node): boolean {
    return this.reserved.has(name.slice(this.prefix?.length));
  }

  private moveInto(scope: string, node: Node): void {
    let name = `${scope}/${node.kind}`;
    // The name that results may have a suffix, so it is the one to check.
    while (this.isReserved(claimName(node, name))) name += "_";
  }

  read(name: string): Node {
    const node = this.values.get(name);
    if (!node) throw new Skipped();
    return node;
  }

  run({ inputs, outputs, steps }: Block, given: Node[]): Node[] {
    requireLength("the inputs of its subgraph", inputs, given.length);
    this.nestedSteps += 1 + inputs.length + outputs.length + steps.length;
    if (this.nestedSteps > MAX_STEPS)
      throw new LazygradError(
        "limit",
        `the model has more than ${MAX_STEPS} nodes, with its loops written out`,
      );
    for (const [i, { name }] of inputs.entries()) this.values.set(name, given[i]);
    // Each step names the nodes that were added since the one before, so those of the owner wait.
    const owners = this.builder.added;
    this.builder.added = [];
    try {
      for (const step of steps) this.add(step);
      return outputs.map((name) => this.read(name));
    } finally {
      this.builder.added = owners;
    }
  }

  add(step: Step): void {
    const { domain, opType, opset, isDropped } = step;
    if (isDropped) return;
    const rule = isStandard(domain) ? RULES.get(opType) : undefined;
    this.define(isStandard(domain) ? opType : `${domain}.${opType}`, step.outputs, () => {
      if (!rule) throw new Unsupported(domain === DOMAIN ? "changes made by another tool" : "");
      return rule(new Call(step, checkVersion(opType, opset), this), this.builder);
    });
  }
}
