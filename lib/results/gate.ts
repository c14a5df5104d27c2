import type { KnownFailure } from "../config/gate.js";
import { counted } from "../system/plain-text.js";
import type { RunResults } from "./run-document.js";
import type { CaseChange, Change } from "./statistics/changes.js";
import { measuredOf } from "./statistics/rates.js";
import { checkThresholds } from "./thresholds.js";
import { listed } from "./wording.js";

/** What a pipeline should make of a run. */
export interface Gate {
  status: "passed" | "failed" | "inconclusive";
  /** Why, as sentences. */
  reason: string;
  /** The cases whose failures were left out of the decision. */
  accepted: { test_id: string; reason: string }[];
  /** Entries of `known_failures` that need another look. */
  remarks: string[];
}

export const acceptedReason = (gate: Gate, testId: string): string | undefined =>
  gate.accepted.find((each) => each.test_id === testId)?.reason;

function acceptance(run: RunResults, known: KnownFailure[], today: string): Pick<Gate, "accepted" | "remarks"> {
  const accepted: Gate["accepted"] = [];
  const remarks: string[] = [];
  const own = known.filter(({ target = run.target, mode = run.mode }) => target === run.target && mode === run.mode);
  for (const { test_id, totals, declared_flaky } of run.cases) {
    const entries = own.filter((entry) => entry.case.toLowerCase() === test_id.toLowerCase());
    const current = entries.find(({ until = today }) => until >= today);
    if (totals.fail && current) accepted.push({ test_id, reason: current.reason });
    else if (totals.fail && entries[0]) remarks.push(`${test_id} was accepted only until ${entries[0].until}.`);
    else if (totals.pass && current && !declared_flaky)
      remarks.push(`${test_id} passed; it may no longer belong in known_failures.`);
  }
  return { accepted, remarks };
}

/** A sentence about some cases; none if there are none. */
const about = (what: string, cases: { test_id: string }[]): string[] =>
  cases.length ? [`${counted(cases.length, "case")} ${what}: ${listed(cases.map((each) => each.test_id))}.`] : [];

/** What keeps a comparison from clearing the candidate. */
function doubtsOf(changes: CaseChange[], open: CaseChange[], samples: string): string[] {
  const of = (cases: CaseChange[], ...kinds: Change[]): CaseChange[] =>
    cases.filter((each) => kinds.includes(each.change));
  const uncompared = of(changes, "unmeasured", "edited", "new", "not_run");
  return [
    ...about(`fell, with too few ${samples} to know`, of(open, "too_few")),
    ...about("had a result before and none now", of(changes, "unmeasured")),
    ...about(
      "failed with nothing to compare to",
      of(open, "edited", "new").filter((each) => each.candidate?.fail),
    ),
    ...(uncompared.length === changes.length ? ["No case could be compared."] : []),
  ];
}

/** A size that the time limit stopped is left out whole. A dataset that lacks some of its collections is not the dataset. */
function benchDoubts({ workload, bench, totals }: RunResults): string[] {
  if (workload !== "bench" || totals.error) return [];
  return bench
    ? about(
        "could be measured only in part",
        bench.parts.filter(({ complete }) => !complete),
      )
    : ["The run's settings are damaged."];
}

/** Without `changes` any failure that is not accepted fails the gate; with them, only a regression does. */
export function decide(run: RunResults, known: KnownFailure[], changes?: CaseChange[], now: Date = new Date()): Gate {
  const { accepted, remarks } = acceptance(run, known, now.toISOString().slice(0, 10));
  const isOpen = ({ test_id }: { test_id: string }): boolean => !accepted.some((each) => each.test_id === test_id);
  const failures = changes
    ? about("regressed", changes.filter((each) => each.change === "regressed").filter(isOpen))
    : about("failed", run.cases.filter((each) => each.totals.fail).filter(isOpen));
  // Exploring may have to end because deletes do not work, before any history has shown that.
  const leaks =
    run.workload === "explore" ? run.findings.filter(({ impact, example }) => impact === "leak" && !example) : [];
  failures.push(...leaks.map(({ title }) => `${title}.`));
  const thresholds = checkThresholds(run);
  const told = (wanted: string): string[] =>
    thresholds.flatMap(({ status, sentence }) => (status === wanted ? sentence : []));
  failures.push(...told("missed"));
  const doubts = [
    ...(run.status === "running" || run.status === "interrupted" ? ["The run has not ended."] : []),
    ...(run.totals.error ? [`${counted(run.totals.error, "repetition")} could not be measured.`] : []),
    ...(run.totals.error || measuredOf(run.totals) ? [] : ["Nothing was measured."]),
    ...benchDoubts(run),
    ...told("unmeasured"),
    ...(changes ? doubtsOf(changes, changes.filter(isOpen), run.bench ? "questions" : "repetitions") : []),
  ];
  const plain = changes ? "No case regressed" : run.bench ? "Every search was answered" : "No case failed";
  const clear = thresholds.length ? `${plain}, and every threshold holds` : plain;
  return {
    status: failures.length ? "failed" : doubts.length ? "inconclusive" : "passed",
    reason:
      [...failures, ...doubts].join(" ") ||
      (accepted.length ? `${clear}, apart from ${counted(accepted.length, "known failure")}.` : `${clear}.`),
    accepted,
    remarks,
  };
}
