import pMap from "p-map";
import type { RunRequest, RunSummary } from "../engine/artifacts.js";
import { blankSummary, createFigures } from "../engine/figures.js";
import { asBegun } from "../engine/timed.js";
import { eachRep } from "../store/access.js";
import { unlessDamaged } from "../store/format.js";
import { KEYS } from "../store/keys.js";
import { addTotals, type CaseSummary, noTotals, type RunRecord, sumOf, type Totals } from "../store/records.js";
import type { Store } from "../store/store.js";

/** The most records that are read to make up for a summary that is not there. */
const COUNTED = 2000;

/** How many of the store's queries one report has open at a time. */
export const QUERIES = { concurrency: 25 };

/** An artifact, or nothing if it is missing, damaged, or lacks its list of cases. */
async function readIfSound<T extends { cases: { test_id: string }[] }>(
  store: Store,
  key: string,
): Promise<T | undefined> {
  const artifact = await store.readArtifact<T>(key).catch(unlessDamaged(undefined));
  return artifact && Array.isArray(artifact.cases) && artifact.cases.every((each) => each?.test_id)
    ? artifact
    : undefined;
}

export async function readRequest(store: Store, runId: string): Promise<RunRequest | undefined> {
  const request = await readIfSound<RunRequest>(store, KEYS.request(runId));
  return request && asBegun(store, runId, request);
}

export interface Summary extends RunSummary {
  /** Only the outcomes were counted: there are no scores, durations or tokens, and the causes are a sample's. */
  partial?: boolean;
}

async function fromTally(
  store: Store,
  run: RunRecord,
  request: RunRequest | undefined,
  tally: Map<string, Totals>,
): Promise<Summary> {
  const known = request?.cases ?? [...tally.keys()].map((test_id) => ({ test_id, category: "unknown", hash: "" }));
  async function summaryOf({ test_id, category, hash }: (typeof known)[number]): Promise<CaseSummary> {
    const totals = tally.get(test_id) ?? noTotals();
    const outcome = (["fail", "error", "skipped"] as const).find((each) => totals[each]);
    const first = outcome && (await store.listReps(run.run_id, { test_id, outcome, limit: 1 })).items[0];
    return {
      ...blankSummary(run, { test_id, category, hash }),
      totals,
      causes: first?.cause ? { [first.cause]: totals[first.outcome] } : {},
      example: first ? { rep: first.rep, outcome: first.outcome, cause: first.cause, reason: first.reason } : null,
    };
  }
  const cases = await pMap(known, summaryOf, QUERIES);
  return { totals: addTotals(tally.values()), cases, usage: {}, latency_ms: {}, index_lag_ms: {}, partial: true };
}

/** A run's figures: those stored when it ended, or else what can be counted quickly, whatever its size. */
export async function runSummary(store: Store, run: RunRecord, request?: RunRequest): Promise<Summary> {
  const stored = await readIfSound<RunSummary>(store, KEYS.summary(run.run_id, run.epoch));
  if (stored?.totals && stored.usage && stored.cases.every((each) => each.totals && each.causes)) return stored;
  const asked = request ?? (await readRequest(store, run.run_id));
  const tally = new Map(Object.entries(await store.tally(run.run_id)));
  if (!asked || sumOf(addTotals(tally.values())) > COUNTED) return fromTally(store, run, asked, tally);
  const figures = createFigures(run, asked.cases);
  for await (const record of eachRep(store, run.run_id)) figures.add(record);
  return figures.summary();
}
