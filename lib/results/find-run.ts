import { NotFoundError, requireRun } from "../store/access.js";
import { type RunRecord, runIdSchema } from "../store/records.js";
import type { Store } from "../store/store.js";

/** How far back a target's name is looked for. */
const SEARCHED = 1000;

/**
 * A run by its id, `latest`, or a target's name. A name stands for the target's newest finished run, of `mode` if
 * there is such a run. Neither it nor `latest` stands for the run `except`, which would be compared with itself.
 */
export async function findRun(
  store: Store,
  name: string,
  { mode, except }: { mode?: RunRecord["mode"]; except?: string } = {},
): Promise<RunRecord> {
  if (name === "latest" && except) {
    const other = (await store.listRuns({ limit: 2 })).items.find((run) => run.run_id !== except);
    if (other) return other;
    throw new NotFoundError(`there is no run but ${except} to compare it with`);
  }
  if (name === "latest" || runIdSchema.safeParse(name).success) return requireRun(store, name);
  let ofOtherMode: RunRecord | undefined;
  let cursor: string | undefined;
  for (let seen = 0; seen === 0 || (cursor && seen < SEARCHED); seen += 100) {
    const page = await store.listRuns({ cursor, limit: 100 });
    const own = page.items.filter(
      (run) => run.target === name && run.status === "finished" && !run.derived && run.run_id !== except,
    );
    const found = own.find((run) => run.mode === (mode ?? run.mode));
    if (found) return found;
    ofOtherMode ??= own[0];
    cursor = page.next;
  }
  return ofOtherMode ?? requireRun(store, name);
}
