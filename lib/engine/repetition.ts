import { ProfileMismatch } from "../adapters/mcp/connection.js";
import type { Case } from "../cases/schema.js";
import { errorResult } from "../checks/result.js";
import { UsageError } from "../input/errors.js";
import { ModelError } from "../models/model.js";
import { requireRun, updateRun } from "../store/access.js";
import { DamagedError } from "../store/format.js";
import type { Cause, RepRecord, RepRef, RunRecord, Stop } from "../store/records.js";
import type { Store } from "../store/store.js";
import { TimeLimitError } from "../system/time-limit.js";
import type { RunRequest, Trace } from "./artifacts.js";
import { conclude } from "./conclude.js";
import type { Bounds, Environment } from "./environment.js";

export type StepName = "generate" | "ingest" | "query" | "judge" | "clean-up";

/** What to call next, and after how long. Any step can be called at any time: one with nothing to do points onward. */
export interface Next {
  next: StepName | "done";
  wait_ms: number;
}

export const goTo = (next: Next["next"], wait_ms = 0): Next => ({ next, wait_ms });

export type Step = (env: Environment, ref: RepRef, bounds?: Bounds) => Promise<Next>;

/** One call of a step, with what every step needs. */
export interface Repetition extends Bounds {
  env: Environment;
  store: Store;
  ref: RepRef;
  run: RunRecord;
  request: RunRequest;
  testCase: Case;
  /** Calls that belong to no attempt: the generator's and the judge's. */
  trace: Trace;
}

/** No valid measurement can be made. */
export class RepError extends Error {
  constructor(
    readonly blame: Cause,
    message: string,
  ) {
    super(message);
  }
}

export async function openRepetition(
  env: Environment,
  { run_id, test_id, rep }: RepRef,
  bounds: Bounds = {},
): Promise<Repetition> {
  const [run, request] = await Promise.all([requireRun(env.store, run_id), env.request(run_id)]);
  const testCase = request.cases.find((each) => each.test_id === test_id);
  if (!testCase || !(rep >= 1 && rep <= testCase.repetitions))
    throw new UsageError(`run ${run_id} has no repetition ${rep} of ${test_id}`);
  return { ...bounds, env, store: env.store, ref: { run_id, test_id, rep }, run, request, testCase, trace: [] };
}

/** An error stands only until the run is resumed. */
export const isSettled = (record: RepRecord | undefined, run: RunRecord): boolean =>
  record !== undefined && (record.outcome !== "error" || record.epoch >= run.epoch);

/** Raises the flag that every step checks. The first reason stands. */
export const stopRun = (store: Store, runId: string, stop: Stop): Promise<RunRecord> =>
  updateRun(store, runId, (run) => (run.status === "running" && !run.stop ? { stop } : undefined));

/** Whose error this is; nothing for one that a retry of the step may get past, such as the store's. */
function blameFor(error: unknown, rep: Repetition): Cause | undefined {
  if (error instanceof RepError) return error.blame;
  const ours = [ModelError, ProfileMismatch, TimeLimitError, DamagedError, UsageError].some(
    (kind) => error instanceof kind,
  );
  return ours || (rep.signal?.aborted && error === rep.signal.reason) ? "infrastructure" : undefined;
}

/** Makes a step of `work`: it does nothing once the repetition is settled, obeys the stop flag, and records errors. */
export function step(work: (rep: Repetition) => Promise<Next>): Step {
  return async (env, ref, bounds) => {
    const [rep, record] = await Promise.all([openRepetition(env, ref, bounds), env.store.getRep(ref)]);
    if (isSettled(record, rep.run)) return goTo("clean-up");
    try {
      if (rep.run.stop) throw new RepError("infrastructure", rep.run.stop.reason);
      rep.signal?.throwIfAborted();
      return await work(rep);
    } catch (thrown) {
      const error = rep.signal?.aborted ? rep.signal.reason : thrown;
      const blame = blameFor(error, rep);
      if (!blame || !(error instanceof Error)) throw error;
      if (error instanceof UsageError || (error instanceof ModelError && error.lasting)) {
        await stopRun(rep.store, ref.run_id, { status: "failed", reason: error.message });
      }
      await conclude(rep, errorResult(blame, error.message));
      return goTo("clean-up");
    }
  };
}

/** Records a repetition as an error after a step has thrown, unless it has its result already. */
export async function recordError(env: Environment, ref: RepRef, reason: string): Promise<Next> {
  const rep = await openRepetition(env, ref);
  if (!isSettled(await env.store.getRep(ref), rep.run)) await conclude(rep, errorResult("infrastructure", reason));
  return goTo("clean-up");
}
