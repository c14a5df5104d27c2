import type { Case } from "../cases/schema.js";
import type { Outcome } from "../checks/rep-result.js";
import { ROLES } from "../models/model.js";
import { addSpending } from "../models/usage.js";
import { FORMAT } from "../store/format.js";
import { addDuration, addHistogram } from "../store/histogram.js";
import {
  addTotals,
  type CaseSummary,
  type Histogram,
  noTotals,
  type RepRecord,
  type RunRecord,
} from "../store/records.js";
import type { RunSummary } from "./artifacts.js";

const GRAVITY: Record<Outcome, number> = { pass: 0, skipped: 1, error: 2, fail: 3 };

export interface Figures {
  add(record: RepRecord): void;
  summary(): RunSummary;
}

type CaseName = Pick<Case, "test_id" | "category" | "hash">;

/** A case's summary before any repetition is counted. */
export const blankSummary = (
  { run_id, mode, target, started_at }: RunRecord,
  { test_id, category, hash }: CaseName,
): CaseSummary => ({
  ...{ format: FORMAT, kind: "case", run_id, mode, target, started_at, test_id, category, hash },
  ...{ totals: noTotals(), mean_score: null, causes: {}, example: null },
});

/** Adds up a run's records one at a time, so that a run of any size fits in memory. */
export function createFigures(run: RunRecord, cases: Case[]): Figures {
  const byCase = new Map(
    cases.map((each) => [each.test_id, { summary: blankSummary(run, each), points: 0, scored: 0 }]),
  );
  const usage: RunSummary["usage"] = {};
  const latency = new Map<string, Histogram>();
  const lag: Histogram = {};

  function add(record: RepRecord): void {
    const own = byCase.get(record.test_id);
    if (!own) return;
    const { rep, outcome, cause, reason, score } = record;
    const { summary } = own;
    summary.totals[outcome]++;
    if (cause) summary.causes[cause] = (summary.causes[cause] ?? 0) + 1;
    if (GRAVITY[outcome] > GRAVITY[summary.example?.outcome ?? "pass"])
      summary.example = { rep, outcome, cause, reason };
    if (score !== null) {
      own.points += score;
      summary.mean_score = Math.round((10 * own.points) / ++own.scored) / 10;
    }
    for (const role of ROLES) if (record.usage[role]) usage[role] = addSpending(usage[role], record.usage[role]);
    for (const [tool, histogram] of Object.entries(record.latency_ms)) {
      const sum = latency.get(tool) ?? {};
      addHistogram(sum, histogram);
      latency.set(tool, sum);
    }
    if (record.index_lag_ms !== null) addDuration(lag, record.index_lag_ms);
  }

  function summary(): RunSummary {
    const summaries = [...byCase.values()].map((each) => each.summary);
    const totals = addTotals(summaries.map((each) => each.totals));
    return { totals, cases: summaries, usage, latency_ms: Object.fromEntries(latency), index_lag_ms: lag };
  }

  return { add, summary };
}
