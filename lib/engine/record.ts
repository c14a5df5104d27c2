import type { Case } from "../cases/schema.js";
import { addDuration } from "../checks/histogram.js";
import type { Result } from "../checks/result.js";
import type { Price } from "../config/model.js";
import { spendingOf, totalSpending } from "../models/usage.js";
import { FORMAT } from "../store/format.js";
import type { Histogram, RepRecord, RunRecord } from "../store/records.js";
import { modelCallsOf, type Trace, toolCallsOf } from "./artifacts.js";

export interface Measured {
  attempt?: number;
  /** Every call that the repetition made. */
  trace?: Trace;
  prices?: Record<string, Price>;
  index_lag_ms?: number | null;
  notes?: string[];
}

/** Keeps a record far below DynamoDB's item limit, whatever a server replied. */
const clipped = (text: string): string =>
  (text.length > 2000 ? `${text.slice(0, 2000)}…` : text).replace(/\p{Cs}/gu, "\ufffd");

export function repRecord(
  run: RunRecord,
  testCase: Case,
  rep: number,
  result: Result,
  measured: Measured = {},
): RepRecord {
  const { attempt = 0, trace = [], prices = {}, index_lag_ms = null, notes = [] } = measured;
  const calls = toolCallsOf(trace).filter((call) => call.reply);
  const latency = new Map<string, Histogram>();
  for (const { tool, ms } of calls) {
    const histogram = latency.get(tool) ?? {};
    addDuration(histogram, ms);
    latency.set(tool, histogram);
  }
  const usage = spendingOf(modelCallsOf(trace), prices);
  const spent = totalSpending(usage);
  return {
    format: FORMAT,
    kind: "rep",
    run_id: run.run_id,
    mode: run.mode,
    target: run.target,
    test_id: testCase.test_id,
    category: testCase.category,
    severity: testCase.severity,
    rep,
    ...result,
    reason: clipped(result.reason),
    expected: result.expected && clipped(result.expected),
    found: result.found && clipped(result.found),
    notes: notes.slice(0, 20).map(clipped),
    epoch: run.epoch,
    attempt,
    finished_at: new Date().toISOString(),
    duration_ms: Math.round(trace.reduce((sum, call) => sum + call.ms, 0)),
    index_lag_ms,
    tool_calls: calls.length,
    latency_ms: Object.fromEntries(latency),
    tokens: spent.input + spent.output,
    cost: spent.cost,
    usage,
  };
}
