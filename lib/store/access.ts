import { UsageError } from "../input/errors.js";
import { nearest } from "../input/suggest.js";
import type { RepRecord, RunRecord, Stop } from "./records.js";
import type { Page, PageRequest, RepFilter, Store } from "./store.js";

/** A run, case or repetition that the store does not hold. */
export class NotFoundError extends UsageError {
  override readonly name = "NotFoundError";
}

/** A run by its id, or the newest one for `latest`. */
export async function requireRun(store: Store, runId: string): Promise<RunRecord> {
  const run = runId === "latest" ? (await store.listRuns({ limit: 1 })).items[0] : await store.getRun(runId);
  if (run) return run;
  const known = (await store.listRuns({ limit: 50 })).items.map((each) => each.run_id);
  const meant = known.find((id) => id.includes(runId)) ?? nearest(runId, known)[0];
  const hint = meant ? `did you mean ${meant}?` : known.length ? `the latest is ${known[0]}` : "it holds no run yet";
  throw new NotFoundError(`${store.locate("")} has no run "${runId}"; ${hint}`);
}

/** Changes a run's record, again if someone else changed it meanwhile. `change` returns nothing to leave it. */
export async function updateRun(
  store: Store,
  runId: string,
  change: (run: RunRecord) => Partial<RunRecord> | undefined,
): Promise<RunRecord> {
  for (;;) {
    const run = await requireRun(store, runId);
    const changes = change(run);
    if (!changes) return run;
    const next = { ...run, ...changes, revision: run.revision + 1 };
    if (await store.putRun(next)) return next;
  }
}

/** Raises the flag that every step checks. The first reason stands. */
export const stopRun = (store: Store, runId: string, stop: Stop): Promise<RunRecord> =>
  updateRun(store, runId, (run) => (run.status === "running" && !run.stop ? { stop } : undefined));

async function* eachOf<T>(list: (page: PageRequest) => Promise<Page<T>>): AsyncGenerator<T> {
  let cursor: string | undefined;
  do {
    const page = await list({ cursor, limit: 200 });
    yield* page.items;
    cursor = page.next;
  } while (cursor);
}

/** All runs, newest first, a page at a time. */
export const eachRun = (store: Store): AsyncGenerator<RunRecord> => eachOf((page) => store.listRuns(page));

export const eachRep = (store: Store, runId: string, filter: RepFilter = {}): AsyncGenerator<RepRecord> =>
  eachOf((page) => store.listReps(runId, { ...filter, ...page }));
