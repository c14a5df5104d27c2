import type { Case } from "../cases/schema.js";
import type { RepResult } from "../checks/rep-result.js";
import type { Price } from "../config/model.js";
import { spendingOf, totalSpending } from "../models/usage.js";
import { FORMAT, unlessDamaged } from "../store/format.js";
import { addDuration } from "../store/histogram.js";
import { KEYS } from "../store/keys.js";
import type { Attempt, Histogram, RepRecord, RunRecord } from "../store/records.js";
import type { Assessment } from "../workloads/workload.js";
import { type Judgement, modelCallsOf, type Trace, toolCallsOf } from "./artifacts.js";
import { type Evidence, readDiscarded, readEvidence, requireArtifact } from "./evidence.js";
import type { Repetition } from "./repetition.js";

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
  result: RepResult,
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
    workload: run.workload ?? "cases",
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

/** Stores a repetition's judgement and its record. Of two deliveries, the first judgement stands for both. */
export async function conclude(
  rep: Repetition,
  assessment: Assessment,
  scored?: Attempt,
  read?: Evidence,
): Promise<void> {
  const { store, ref, run, request, testCase } = rep;
  const attempt = scored ?? (await store.getAttempt(ref));
  const number = attempt?.number ?? 0;
  // A damaged artifact must not keep the error that it caused from being recorded.
  const evidence = read ?? (await readEvidence(store, ref, number).catch(unlessDamaged<Evidence>({})));
  const abandoned = attempt?.phase === "queried" ? number - 1 : number;
  const discarded = await readDiscarded(store, ref, { abandoned, attempt: number, epoch: run.epoch }).catch(
    unlessDamaged([]),
  );
  const { corpus, ingest, query } = evidence;
  const { result, notes, checks = [], answers = [], judge = null, measurement } = assessment;
  const record = repRecord(run, testCase, ref.rep, result, {
    attempt: number,
    trace: [discarded, corpus?.trace ?? [], ingest?.trace ?? [], query?.trace ?? [], rep.trace].flat(),
    prices: request.prices,
    index_lag_ms: assessment.lag_ms ? Math.max(assessment.lag_ms, ingest?.lag_ms ?? 0) : ingest?.lag_ms,
    notes,
  });

  const key = KEYS.judgement(ref, run.epoch);
  const first = await store.createArtifact(key, {
    record,
    checks,
    answers,
    judge,
    measurement,
    trace: rep.trace,
  } satisfies Judgement);
  await store.putRep(first ? record : (await requireArtifact<Judgement>(store, key)).record);
}
