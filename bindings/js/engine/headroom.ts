// A stack overflow in the middle of C code would leave the engine half way through a change, with its stack
// pointer astray. So the overflow is brought forward: each call first checks that the host's stack has room.

/** The most results that a WebAssembly function may have. As vectors they fill a frame of 16 KB. */
const RESULTS = 1000;
/** Room for the engine's deepest calls, and for the 40 KB that V8 wants before it compiles a callback. */
const FRAMES = 5;

/** Compilers inline only small functions, and inlining would merge the frames. */
const PADDING = 1000;

const [I32, V128] = [0x7f, 0x7b];

const twoByteNumber = (value: number): number[] => [(value & 127) | 128, value >> 7];
const sized = (bytes: number[]): number[] => [...twoByteNumber(bytes.length), ...bytes];

/**
 * Makes a function that throws the host's own error for a stack overflow unless FRAMES large frames fit. A frame
 * is large because it has room for the results of a call. That call is never made, so a check takes nanoseconds.
 */
export function createHeadroomCheck(): () => void {
  const checkType = [0x60, 1, I32, 0];
  const wideType = [0x60, 0, ...sized(new Array(RESULTS).fill(V128))];
  const body = [
    ...new Array(PADDING).fill(0x01), // nop
    ...[0x20, 0, 0x45, 0x0d, 0], // if (frames == 0) return
    ...[0x20, 0, 0x41, 0, 0x48, 0x04, 0x40], // if (frames < 0) {
    ...[0x20, 0, 0x11, 1, 0, 0x0f, 0x0b], //   call a function of the wide type, and return }
    ...[0x20, 0, 0x41, 1, 0x6b, 0x10, 0, 0x0b], // check(frames - 1)
  ];
  const bytes = [
    ...[0, 97, 115, 109, 1, 0, 0, 0],
    ...[1, ...sized([2, ...checkType, ...wideType])],
    ...[3, ...sized([1, 0])], // one function
    ...[4, ...sized([1, 0x70, 0, 0])], // an empty table
    ...[7, ...sized([1, 1, "f".charCodeAt(0), 0, 0])], // exported as f
    ...[10, ...sized([1, ...sized([0, ...body])])],
  ];
  const check = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes))).exports.f;
  return () => (check as (frames: number) => void)(FRAMES - 1);
}
