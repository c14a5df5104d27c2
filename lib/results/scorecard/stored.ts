import { eachRun } from "../../store/access.js";
import { type RunRecord, sumOf } from "../../store/records.js";
import type { Store } from "../../store/store.js";
import { groupBy } from "../../system/group-by.js";

/** How many of the newest runs are looked through. */
const SEARCHED = 200;

export const WORKLOADS = ["cases", "explore", "bench"] as const;

/** The finished scripted runs that are no replay or rescore and measured something, newest first. */
export async function standingRuns(store: Store): Promise<RunRecord[]> {
  const runs: RunRecord[] = [];
  for await (const run of eachRun(store)) if (runs.push(run) >= SEARCHED) break;
  return runs.filter(
    ({ status, derived, mode, totals }) =>
      status === "finished" && !derived && mode === "scripted" && sumOf(totals) > totals.error,
  );
}

const caseCount = ({ totals }: RunRecord): number => sumOf(totals);

/** For each target, the latest run of each workload. Of its runs of cases, the latest of the largest. */
export function latestByTarget(runs: RunRecord[]): Map<string, RunRecord[]> {
  const latest = (own: RunRecord[], workload: string): RunRecord[] => {
    const candidates = own.filter((run) => (run.workload ?? "cases") === workload);
    return (workload === "cases" ? candidates.toSorted((a, b) => caseCount(b) - caseCount(a)) : candidates).slice(0, 1);
  };
  return new Map(
    [...groupBy(runs, ({ target }) => target)].map(([target, own]) => [
      target,
      WORKLOADS.flatMap((each) => latest(own, each)),
    ]),
  );
}
