import { cleanUp } from "./clean-up.js";
import { generate } from "./generate.js";
import { ingest } from "./ingest.js";
import { judge } from "./judge.js";
import { query } from "./query.js";
import type { Step, StepName } from "./repetition.js";

/** A repetition starts at `generate`; each step says which comes next. */
export const STEPS: Record<StepName, Step> = { generate, ingest, query, judge, "clean-up": cleanUp };
