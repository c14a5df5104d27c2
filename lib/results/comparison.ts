import type { KnownFailure } from "../config/gate.js";
import { UsageError } from "../input/errors.js";
import { ROLES } from "../models/model.js";
import { compareBenches, type RankingChange } from "./bench-comparison.js";
import { acceptedReason, decide, type Gate } from "./gate.js";
import type { RunResults } from "./run-document.js";
import { type CaseChange, CHANGES, type Changes, compareCases } from "./statistics/changes.js";
import { CHANGE_NAMES, chance, listed, passedOf } from "./wording.js";

export type Side = Omit<RunResults, "cases" | "bench">;

/** The document of `brainproof compare --json`. */
export interface Comparison extends Changes {
  baseline: Side;
  candidate: Side;
  /** What else differs between the runs, or limits what the comparison shows. */
  caveats: string[];
  gate: Gate;
  /** For two benches. */
  rankings?: RankingChange[];
}

/** A script checks the brain alone and a model adds its own mistakes, so their rates do not measure the same thing. */
export function requireComparable(
  baseline: RunResults,
  { mode, workload = "cases" }: { mode: Side["mode"]; workload?: string },
): void {
  if (baseline.workload !== workload)
    throw new UsageError(
      `the baseline ${baseline.run_id} has the workload ${baseline.workload} and the candidate has ${workload}; only runs of one workload can be compared`,
    );
  // A bench's model has no part in its rankings.
  if (baseline.mode === mode || workload === "bench") return;
  throw new UsageError(
    `the baseline ${baseline.run_id} is a ${baseline.mode} run and the candidate is a ${mode} run; only runs of one mode can be compared`,
  );
}

function caveatsOf(before: RunResults, after: RunResults, { underpowered, reps_needed }: Changes): string[] {
  const settings = [
    ["target", before.target, after.target],
    ...ROLES.map((role) => [`${role} model`, before.models[role], after.models[role]]),
    ["threshold", before.threshold, after.threshold],
    ["depth", before.bench?.depth, after.bench?.depth],
  ];
  return [
    ...(before.run_id === after.run_id ? ["Both sides are the same run."] : []),
    ...settings.flatMap(([name, was, is]) =>
      was != null && is != null && was !== is ? `The ${name} differs: ${was}, then ${is}.` : [],
    ),
    ...(before.status === "finished" ? [] : [`The baseline did not finish; its status is ${before.status}.`]),
    ...(underpowered.length
      ? [
          `Too few repetitions for ${listed(underpowered, 5)}: not even a fall from all passing to none would count. That takes ${reps_needed} in each run (--reps ${reps_needed}), and a smaller fall takes more.`,
        ]
      : []),
  ];
}

function sideOf({ cases, bench, ...run }: RunResults & { reps?: unknown }): Side {
  const { reps, ...side } = run;
  return side;
}

export function compareRuns(baseline: RunResults, candidate: RunResults, known: KnownFailure[] = []): Comparison {
  requireComparable(baseline, candidate);
  const changes =
    candidate.workload === "bench"
      ? compareBenches(baseline, candidate)
      : compareCases(baseline.cases, candidate.cases, candidate.mode);
  return {
    baseline: sideOf(baseline),
    candidate: sideOf(candidate),
    gate: decide(candidate, known, changes.cases),
    caveats: caveatsOf(baseline, candidate, changes),
    ...changes,
  };
}

/** `regressed: 1; unchanged: 68` */
export const changesLine = ({ cases }: Comparison): string =>
  CHANGES.map((change) => [cases.filter((each) => each.change === change).length, CHANGE_NAMES[change]] as const)
    .flatMap(([count, name]) => (count ? `${name}: ${count}` : []))
    .join("; ");

/** Whether a case is worth a line of its own: all but those in which nothing happened. */
export const isNotable = ({ change }: CaseChange): boolean => change !== "unchanged" && change !== "not_run";

/** The notable cases as a table of plain text, with its heads. No rows if there is none. */
export function changeRows({ cases, gate }: Comparison): string[][] {
  const tested = cases.some((each) => isNotable(each) && each.p !== null);
  const rows = cases
    .filter(isNotable)
    .map(({ test_id, baseline, candidate, change, p }) => [
      ...[test_id, passedOf(baseline), passedOf(candidate)],
      `${CHANGE_NAMES[change]}${acceptedReason(gate, test_id) ? " (known failure)" : ""}`,
      ...(tested ? [p === null ? "" : chance(p)] : []),
    ]);
  return rows.length ? [["case", "baseline", "candidate", "change", ...(tested ? ["corrected p"] : [])], ...rows] : [];
}
