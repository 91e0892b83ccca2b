import { messageOf } from "../model/format";

export interface Request {
  id: number;
  method: string;
  args: unknown[];
}

export type Reply = { id: number } & ({ ok: true; value: unknown } | { ok: false; message: string });

/** Inside a worker: answers calls to the methods of `service`, one at a time and in order. */
export function serve(service: Promise<object>): void {
  let queue: Promise<void> = Promise.resolve();
  self.onmessage = ({ data: { id, method, args } }: MessageEvent<Request>) => {
    queue = queue.then(async () => {
      try {
        const methods = (await service) as Record<string, (...args: unknown[]) => unknown>;
        self.postMessage({ id, ok: true, value: await methods[method](...args) } satisfies Reply);
      } catch (error) {
        self.postMessage({ id, ok: false, message: messageOf(error) } satisfies Reply);
      }
    });
  };
}
