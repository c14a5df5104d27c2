import type { Mode } from "../../cases/schema.js";
import type { Totals } from "../../store/records.js";
import { chanceOfDrop, holm } from "./exact-test.js";
import { isFlaky, measuredOf, rateOf } from "./rates.js";

/** The most that the chance of any false alarm may be, over a whole comparison. */
export const ALPHA = 0.05;

/** What became of a case between two runs, gravest first. */
export const CHANGES = [
  "regressed",
  "too_few",
  "unmeasured",
  "edited",
  "new",
  "noise",
  "improved",
  "still_failing",
  "unchanged",
  "not_run",
] as const;
export type Change = (typeof CHANGES)[number];

export interface CaseCounts {
  test_id: string;
  hash: string;
  declared_flaky: boolean;
  totals: Totals;
}

export interface CaseChange {
  test_id: string;
  change: Change;
  baseline: Totals | null;
  candidate: Totals | null;
  /** The corrected p-value of a drop. `null` where no test was made. */
  p: number | null;
}

export interface Changes {
  cases: CaseChange[];
  /** How many cases got the exact test. */
  tested: number;
  /** Those of them with so few repetitions that not even a fall from all to none would count. */
  underpowered: string[];
  /** The repetitions, in each run, from which such a fall counts. */
  reps_needed: number | null;
}

const canShow = (before: number, after: number, tested: number): boolean =>
  tested * chanceOfDrop({ pass: before, fail: 0 }, { pass: 0, fail: after }) <= ALPHA;

export function repsNeeded(tested: number): number {
  let reps = 1;
  while (!canShow(reps, reps, tested)) reps++;
  return reps;
}

/** What can be said without a test; nothing for a case whose outcome is a matter of chance. */
function plainChange(before: CaseCounts | undefined, after: CaseCounts, mode: Mode): Change | undefined {
  if (!measuredOf(after.totals)) return before && measuredOf(before.totals) ? "unmeasured" : "not_run";
  if (!before || !measuredOf(before.totals)) return "new";
  if (before.hash !== after.hash) return "edited";
  // A baseline that both passed and failed has shown that the case varies, declared or not.
  if (mode === "model" || after.declared_flaky || isFlaky(before.totals)) return undefined;
  if (after.totals.fail) return before.totals.fail ? "still_failing" : "regressed";
  return before.totals.fail ? "improved" : "unchanged";
}

/** Tells, case by case, a change from noise. Both runs are of `mode`. */
export function compareCases(baseline: CaseCounts[], candidate: CaseCounts[], mode: Mode): Changes {
  const earlier = new Map(baseline.map((each) => [each.test_id, each]));
  const cases: CaseChange[] = [];
  const pairs: { test_id: string; baseline: Totals; candidate: Totals }[] = [];
  for (const after of candidate) {
    const before = earlier.get(after.test_id);
    earlier.delete(after.test_id);
    const change = plainChange(before, after, mode);
    const { test_id, totals } = after;
    if (change) cases.push({ test_id, change, baseline: before?.totals ?? null, candidate: totals, p: null });
    else if (before) pairs.push({ test_id, baseline: before.totals, candidate: totals });
  }
  for (const { test_id, totals } of earlier.values())
    cases.push({ test_id, change: "not_run", baseline: totals, candidate: null, p: null });

  const drops = holm(pairs.map((pair) => chanceOfDrop(pair.baseline, pair.candidate)));
  const rises = holm(pairs.map((pair) => chanceOfDrop(pair.candidate, pair.baseline)));
  const weak = pairs.map((pair) => !canShow(measuredOf(pair.baseline), measuredOf(pair.candidate), pairs.length));
  function testedChange(index: number, shift: number, passes: number): Change {
    if ((drops[index] ?? 1) <= ALPHA) return "regressed";
    if ((rises[index] ?? 1) <= ALPHA) return "improved";
    if (shift === 0) return passes ? "unchanged" : "still_failing";
    return shift < 0 && weak[index] ? "too_few" : "noise";
  }
  pairs.forEach((pair, index) => {
    const shift = (rateOf(pair.candidate) ?? 0) - (rateOf(pair.baseline) ?? 0);
    cases.push({ ...pair, change: testedChange(index, shift, pair.candidate.pass), p: drops[index] ?? null });
  });

  return {
    cases: cases.sort((a, b) => CHANGES.indexOf(a.change) - CHANGES.indexOf(b.change)),
    tested: pairs.length,
    underpowered: pairs.filter((_, index) => weak[index]).map((pair) => pair.test_id),
    reps_needed: pairs.length ? repsNeeded(pairs.length) : null,
  };
}
