import { isDisposable, type Target } from "../../adapters/profile.js";
import { openSamples } from "../../adapters/sample.js";
import { type Adapter, UnreadableReply } from "../../contract/adapter.js";
import { type Removed, removeDocuments } from "../../workloads/remove.js";
import { LENGTH_TRIALS } from "./lengths.js";
import { READ_TRIALS } from "./reads.js";
import type { Bench, Mistake, Trial } from "./trial.js";
import { WRITE_TRIALS } from "./writes.js";

export const TRIALS: Trial[] = [...LENGTH_TRIALS, ...WRITE_TRIALS, ...READ_TRIALS];

export interface TrialResult {
  mistake?: Mistake;
  /** Samples that may still be in the server. No further trial should add to them. */
  left: Removed["left"];
}

export async function runProfileTrial(trial: Trial, adapter: Adapter, target: Target): Promise<TrialResult> {
  const left: Removed["left"] = [];
  const using: Bench["using"] = async (documents, work) => {
    const session = await openSamples(adapter, target, documents);
    try {
      return await work(session);
    } finally {
      const removed = await removeDocuments(session);
      if (!isDisposable(target)) left.push(...removed.left);
    }
  };
  const mistake = await trial({ target, capabilities: await adapter.capabilities(), using }).catch((error: unknown) => {
    if (error instanceof UnreadableReply) return { key: "", problem: error.message };
    throw error;
  });
  return { mistake, left };
}
