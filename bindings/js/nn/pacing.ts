// Keeps a long loop from freezing a page.

/** As much of an AbortSignal as is needed, so that a program compiles without the types of the DOM or of Node. */
export interface Signal {
  readonly aborted: boolean;
  readonly reason?: unknown;
}

/** Half a frame at 60 Hz. */
const SLICE_MS = 8;

/** A message is not delayed as a timer is, by 4 ms or in a hidden tab by a second. Jest's jsdom has only timers. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof MessageChannel !== "function") return void setTimeout(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** A function to await before each piece of work. It lets the event loop run when that is due, and throws on an abort. */
export function pacer(signal: Signal | undefined): () => Promise<void> {
  let due = 0;
  return async () => {
    if (performance.now() >= due) {
      await nextTask();
      due = performance.now() + SLICE_MS;
    }
    if (signal?.aborted) throw signal.reason;
  };
}
