// The built-in lessons, in the format of share links. Nothing here imports the engine or the images.
import { GRAPH_LESSONS } from "./graphs.ts";
import type { Lesson } from "./lesson.ts";
import { NETWORK_LESSONS } from "./networks.ts";
import { SYSTEM_LESSONS } from "./systems.ts";
import { TRAINING_LESSONS } from "./training.ts";

export type { Lesson };

export const LESSONS: Lesson[] = [
  ...GRAPH_LESSONS,
  ...TRAINING_LESSONS,
  ...SYSTEM_LESSONS,
  ...NETWORK_LESSONS,
];

/** What a first visit opens on: small, and ready to step. */
export const FIRST_LESSON_ID = "logistic-regression";
