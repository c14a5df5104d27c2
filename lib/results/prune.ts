import { eachRun } from "../store/access.js";
import type { RunRecord } from "../store/records.js";
import type { Store } from "../store/store.js";
import { counted } from "../system/plain-text.js";

/** A run stays if either rule keeps it. */
export interface Retention {
  /** How many of the newest runs stay. */
  keep?: number;
  /** Runs that began within so many milliseconds stay. */
  ageMs?: number;
}

export interface Pruning {
  removed: string[];
  /** Runs that are old enough, and are still needed. */
  kept: { run_id: string; reason: string }[];
}

/** A run's record is all that says which documents in a server are ours. */
function whyNeeded({ status, left_behind, target }: RunRecord): string | undefined {
  if (status === "running") return "it has not ended; resume or cancel it";
  return left_behind
    ? `${counted(left_behind, "document")} may still be in ${target}; resume it to clean up`
    : undefined;
}

/** Decides which runs can go. It changes nothing. */
export async function planPruning(store: Store, { keep = 0, ageMs = 0 }: Retention): Promise<Pruning> {
  const pruning: Pruning = { removed: [], kept: [] };
  let position = 0;
  for await (const run of eachRun(store)) {
    if (++position <= keep || Date.parse(run.started_at) > Date.now() - ageMs) continue;
    const reason = whyNeeded(run);
    if (reason) pruning.kept.push({ run_id: run.run_id, reason });
    else pruning.removed.push(run.run_id);
  }
  return pruning;
}
