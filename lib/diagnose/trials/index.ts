import { isDisposable, type Target } from "../../adapters/profile.js";
import { openSamples } from "../../adapters/sample.js";
import type { Session } from "../../adapters/session.js";
import { type Adapter, UnreadableReply } from "../../contract/adapter.js";
import { type Removed, removeDocuments } from "../../workloads/remove.js";
import { LENGTH_TRIALS } from "./lengths.js";
import { LONG_READ_TRIALS } from "./long-reads.js";
import { emptySearch, READ_TRIALS } from "./reads.js";
import type { Bench, Mistake, Trial } from "./trial.js";
import { WRITE_TRIALS } from "./writes.js";

export const TRIALS: Trial[] = [emptySearch, ...LENGTH_TRIALS, ...LONG_READ_TRIALS, ...WRITE_TRIALS, ...READ_TRIALS];

export interface TrialResult {
  mistake?: Mistake;
  /** Samples that may still be in the server. No further trial should add to them. */
  left: Removed["left"];
}

/** A sample that the profile cannot fetch, such as one of several pages, is shown to be ours by a search. */
async function sessionToCleanUp(session: Session, adapter: Adapter): Promise<Session> {
  const { capabilities, history, ledger, target } = session;
  if (!history.some(({ operation, reason }) => operation === "fetch" && reason === "unreadable")) return session;
  const { documents } = ledger.corpus;
  const known = documents.flatMap((document) => ledger.writesAt(document));
  const operations = { ...capabilities.operations, fetch: undefined };
  return openSamples(adapter, target, documents, known, { ...capabilities, operations });
}

export async function runProfileTrial(trial: Trial, adapter: Adapter, target: Target): Promise<TrialResult> {
  const left: Removed["left"] = [];
  const using: Bench["using"] = async (documents, work) => {
    const session = await openSamples(adapter, target, documents);
    try {
      return await work(session);
    } finally {
      const removed = await removeDocuments(await sessionToCleanUp(session, adapter));
      if (!isDisposable(target)) left.push(...removed.left);
    }
  };
  const mistake = await trial({ target, capabilities: await adapter.capabilities(), using }).catch((error: unknown) => {
    if (error instanceof UnreadableReply) return { key: "", problem: error.message };
    throw error;
  });
  return { mistake, left };
}
