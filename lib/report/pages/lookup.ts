import { nearest } from "../../input/suggest.js";
import type { CaseResult, RunResults } from "../../results/run-document.js";
import { type RunRecord, runIdSchema } from "../../store/records.js";
import { excerpt } from "../../system/plain-text.js";
import { MissingPage, type Site } from "./site.js";

/** Up to five ids that `asked` may be a slip for, or a part of. */
export const alike = (asked: string, ids: string[]): string[] =>
  [
    ...new Set([
      ...ids.filter((id) => id.toLowerCase().includes(asked.toLowerCase())),
      ...nearest(asked.slice(0, 100), ids),
    ]),
  ].slice(0, 5);

export async function runAt({ store }: Site, runId: string): Promise<RunRecord> {
  const run = runIdSchema.safeParse(runId).success ? await store.getRun(runId) : undefined;
  if (run) return run;
  const { items } = await store.listRuns({ limit: runId === "latest" ? 1 : 100 });
  if (runId === "latest" && items[0]) return items[0];
  const ids = items.map((each) => each.run_id);
  const meant = alike(runId, ids);
  throw new MissingPage(
    `There is no run "${excerpt(runId, 80)}"${ids.length ? "" : ": this store holds no run yet"}.`,
    (meant.length ? meant : ids.slice(0, 5)).map((run_id) => [run_id, { page: "run", run_id }]),
  );
}

export function caseIn({ run_id, cases }: RunResults, testId: string): CaseResult {
  const found = cases.find((each) => each.test_id === testId);
  if (found) return found;
  const meant = alike(
    testId,
    cases.map((each) => each.test_id),
  );
  throw new MissingPage(`Run ${run_id} has no case "${excerpt(testId, 80)}".`, [
    ...meant.map((test_id): MissingPage["meant"][number] => [test_id, { page: "repetitions", run_id, test_id }]),
    [run_id, { page: "run", run_id }],
  ]);
}
