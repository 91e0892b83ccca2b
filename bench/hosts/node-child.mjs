import { stopwatchFor } from "../stopwatch.mjs";

const stopwatch = import(`../libraries/${process.argv[2]}.mjs`).then(stopwatchFor);

process.on("message", async ({ command, argument }) => {
  try {
    process.send({ value: await (await stopwatch)[command](argument) });
  } catch (error) {
    process.send({ error: error.message });
  }
});
