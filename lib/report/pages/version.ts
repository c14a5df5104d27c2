import { createHash } from "node:crypto";
import type { Store } from "../../store/store.js";

/** The header in which a page's script and the server tell each other the version that they have. */
export const VERSION_HEADER = "brainproof-version";

const WATCHED = 50;

/**
 * A value that changes when a run starts, ends or is taken up again, so that an idle page costs one or two queries.
 * Nothing while a run goes on, because its results arrive without a change to its record.
 */
export async function storeVersion(store: Store, runId?: string): Promise<string | undefined> {
  const [{ items }, own] = await Promise.all([store.listRuns({ limit: WATCHED }), runId && store.getRun(runId)]);
  const runs = own ? [...items, own] : items;
  if (runs.some(({ status }) => status === "running")) return undefined;
  return createHash("sha256")
    .update(runs.map(({ run_id, revision }) => `${run_id} ${revision}`).join())
    .digest("hex");
}
