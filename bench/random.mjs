/**
 * Uniform draws between 0 and 1 that are the same for every library, in every process.
 * @returns {() => number}
 */
export function seededUniform() {
  let state = 1;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}
