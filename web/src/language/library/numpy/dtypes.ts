// np.float32 and its kin, which are classes, and the objects that `array.dtype` gives.
import { type Native, OBJECT, PyClass } from "../../python/classes.ts";
import { FLOAT } from "../../python/types.ts";
import { PyObject, type Value } from "../../python/values.ts";
import { type DType, dtypeNamed, isFloat, NUMPY_DEFAULTS } from "../convert.ts";

export const ITEM_BYTES: Record<DType, number> = { bool: 1, int32: 4, int64: 8, float32: 4, float64: 8 };

export function numpyClass(name: string, bases: PyClass[], native: Native = {}): PyClass {
  return new PyClass(name, bases, [["__module__", "numpy"]], native);
}

const GENERIC = numpyClass("generic", [OBJECT]);
const NUMBER = numpyClass("number", [GENERIC]);
const [INTEGER, FLOATING] = ["integer", "floating"].map((name) => numpyClass(name, [NUMBER]));
export const ABSTRACT_CLASSES = [GENERIC, NUMBER, INTEGER, FLOATING];

function sameDtype(operator: string, operands: Value[]): Value | undefined {
  if (operator !== "==") return undefined;
  const [a, b] = operands.map((each) => dtypeNamed(each, NUMPY_DEFAULTS));
  return a === b;
}

export class ScalarClass extends PyClass {
  constructor(dtype: DType, convert: Native["convert"]) {
    const kind = dtype === "bool" ? GENERIC : isFloat(dtype) ? FLOATING : INTEGER;
    super(dtype, dtype === "float64" ? [kind, FLOAT] : [kind], [["__module__", "numpy"]], {
      convert,
      recognizes: () => false,
    });
  }

  /** A node's dtype is a string. */
  override operate(operator: string, operands: Value[]): Value | undefined {
    return operands.some((each) => typeof each === "string") ? sameDtype(operator, operands) : undefined;
  }
}

export class DTypeValue extends PyObject {
  readonly typeName = "dtype";
  readonly #class: PyClass;

  constructor(scalarClass: PyClass) {
    super();
    this.#class = scalarClass;
  }

  override attribute(name: string): Value | undefined {
    const dtype = this.str();
    if (name === "itemsize") return BigInt(ITEM_BYTES[dtype]);
    return name === "name" ? dtype : name === "kind" ? dtype[0] : name === "type" ? this.#class : undefined;
  }

  override operate(operator: string, operands: Value[]): Value | undefined {
    return sameDtype(operator, operands);
  }

  override hash(): Value {
    return this.str();
  }

  override str(): DType {
    return this.#class.name as DType;
  }

  override repr(): string {
    return `dtype('${this.str()}')`;
  }
}
