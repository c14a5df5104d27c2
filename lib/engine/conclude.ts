import type { Result } from "../checks/result.js";
import { DamagedError } from "../store/format.js";
import { KEYS } from "../store/keys.js";
import type { Attempt } from "../store/records.js";
import type { Judgement } from "./artifacts.js";
import { type Evidence, readDiscarded, readEvidence, requireArtifact } from "./evidence.js";
import { repRecord } from "./record.js";
import type { Repetition } from "./repetition.js";

export interface Grounds extends Partial<Pick<Judgement, "checks" | "answers" | "judge">> {
  attempt?: Attempt;
  evidence?: Evidence;
  notes?: string[];
}

/** A damaged artifact must not keep the error that it caused from being recorded. */
const unlessDamaged =
  <T>(fallback: T) =>
  (error: unknown): T => {
    if (error instanceof DamagedError) return fallback;
    throw error;
  };

/** Stores a repetition's judgement and its record. Of two deliveries, the first judgement stands for both. */
export async function conclude(rep: Repetition, result: Result, grounds: Grounds = {}): Promise<void> {
  const { store, ref, run, request, testCase } = rep;
  const attempt = grounds.attempt ?? (await store.getAttempt(ref));
  const number = attempt?.number ?? 0;
  const evidence = grounds.evidence ?? (await readEvidence(store, ref, number).catch(unlessDamaged<Evidence>({})));
  const abandoned = attempt?.phase === "queried" ? number - 1 : number;
  const discarded = await readDiscarded(store, ref, { abandoned, attempt: number, epoch: run.epoch }).catch(
    unlessDamaged([]),
  );
  const { corpus, ingest, query } = evidence;
  const record = repRecord(run, testCase, ref.rep, result, {
    attempt: number,
    trace: [discarded, corpus?.trace ?? [], ingest?.trace ?? [], query?.trace ?? [], rep.trace].flat(),
    prices: request.prices,
    index_lag_ms: ingest?.lag_ms,
    notes: grounds.notes,
  });
  const { checks = [], answers = [], judge = null } = grounds;
  const key = KEYS.judgement(ref, run.epoch);
  const first = await store.createArtifact(key, {
    record,
    checks,
    answers,
    judge,
    trace: rep.trace,
  } satisfies Judgement);
  await store.putRep(first ? record : (await requireArtifact<Judgement>(store, key)).record);
}
