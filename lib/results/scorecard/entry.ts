import { type Finding, rankOf } from "../../checks/findings/finding.js";
import { accountsForLoss } from "../../checks/findings/root-causes.js";
import { groupBy } from "../../system/group-by.js";
import { isKeptInFull, type PromiseResult, passedAlways } from "../promises.js";
import type { RunResults } from "../run-document.js";
import { measuredOf } from "../statistics/rates.js";

/** One column of a scorecard before it is worked out: one run, or one run of each workload on one target. */
export interface Subject {
  name: string;
  runs: RunResults[];
  /** What was not run for it, and why. */
  notes?: string[];
}

/** One size of the built-in corpus, or one dataset. */
export interface Retrieval {
  dataset: string;
  /** The same for the same documents and questions. */
  hash: string;
  metrics: Record<string, number>;
}

export interface Entry {
  name: string;
  server: string | null;
  runs: Pick<RunResults, "run_id" | "workload" | "mode" | "status" | "started_at" | "totals">[];
  /** Worst first. */
  findings: (Finding & { run_id: string })[];
  promises: PromiseResult[];
  /** A skipped case counts as not passed, so that skipping never helps. */
  cases: { passed: number; of: number } | null;
  /** `null` unless every default case was in the run. */
  promises_kept_in_full: number | null;
  /** Whether any case or history was judged. If not, to have no finding says nothing. */
  tested: boolean;
  explored_calls: number | null;
  /** Only what was measured in full. */
  retrieval: Retrieval[];
  notes: string[];
}

export const runOf = ({ runs }: Subject, workload: RunResults["workload"]): RunResults | undefined =>
  runs.find((run) => run.workload === workload);

/** A root cause that several runs met is told once, by its worst impact and then by a shrunk proof. */
function findingsOf(runs: RunResults[]): Entry["findings"] {
  const all = runs.flatMap(({ run_id, findings }) => findings.map((finding) => ({ ...finding, run_id })));
  const merged = [
    ...groupBy(all, ({ id, title }) => id?.replace("breakdown: refused", "refused") ?? title).values(),
  ].map((same) => {
    const [best = same[0]] = same.toSorted((a, b) => rankOf(a) - rankOf(b) || Number(!a.shrunk) - Number(!b.shrunk));
    const promises = [...new Set(same.flatMap((each) => each.promises ?? []))].sort((a, b) => a - b);
    return { ...best, promises };
  });
  return merged
    .filter((effect) => !merged.some((cause) => accountsForLoss(cause, effect)))
    .sort((a, b) => rankOf(a) - rankOf(b));
}

/** The suite's view, in which exploring can only break a promise. */
function promisesOf(cases?: RunResults, explored?: RunResults): PromiseResult[] {
  return ((cases ?? explored)?.promises ?? []).map((result, index) => {
    const other = explored?.promises[index];
    const isBroken = other?.status === "broken" && result.status !== "broken";
    return isBroken ? { ...result, status: other.status, reason: other.reason } : result;
  });
}

function doubtsOf({ run_id, totals, left_behind }: RunResults): string[] {
  return [
    ...(totals.error ? [`${totals.error} of the repetitions of run ${run_id} could not be measured.`] : []),
    ...(left_behind ? [`Run ${run_id} may have left ${left_behind} of its documents in the server.`] : []),
  ];
}

/** `suite` are the ids of the default cases. */
export function entryOf(subject: Subject, suite: string[]): Entry {
  const { name, runs, notes = [] } = subject;
  const [cases, explored, { bench } = { bench: undefined }] = [
    runOf(subject, "cases"),
    runOf(subject, "explore"),
    runOf(subject, "bench"),
  ];
  const [promises, asked] = [promisesOf(cases, explored), new Set(cases?.cases.map(({ test_id }) => test_id))];
  const lacking = suite.filter((id) => !asked.has(id)).length;
  const tested = [cases, explored].some((run) => run && measuredOf(run.totals));
  const remarks = [
    cases && lacking > 0 && `The run leaves out ${lacking} of the ${suite.length} default cases.`,
    (cases ?? explored) &&
      !tested &&
      "Nothing could be tested. `brainproof doctor` tells whether the profile is the cause.",
  ];
  return {
    name,
    server: runs[0]?.server ?? null,
    runs: runs.map(({ run_id, workload, mode, status, started_at, totals }) => ({
      run_id,
      workload,
      mode,
      status,
      started_at,
      totals,
    })),
    findings: findingsOf(runs),
    ...{ promises, tested, promises_kept_in_full: cases && !lacking ? promises.filter(isKeptInFull).length : null },
    cases: cases ? { passed: cases.cases.filter(passedAlways).length, of: cases.cases.length } : null,
    explored_calls: explored?.metrics.calls ?? null,
    retrieval:
      bench?.parts.flatMap(({ hash, metrics, complete }) =>
        complete && metrics.queries ? { dataset: bench.dataset, hash, metrics } : [],
      ) ?? [],
    notes: [...notes, ...remarks.flatMap((each) => each || []), ...runs.flatMap(doubtsOf)],
  };
}
