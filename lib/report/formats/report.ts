import type { Comparison } from "../../results/comparison.js";
import type { Gate } from "../../results/gate.js";
import type { RunDocument } from "../../results/run-document.js";

/** What every format is written from, so that all have the same counts. */
export interface Report {
  run: RunDocument;
  gate: Gate;
  comparison?: Comparison;
}
