import { setImmediate as nextTurn } from "node:timers/promises";
import pMap from "p-map";
import { stopRun } from "../store/access.js";
import { addTotals, type RepRef, type RunRecord } from "../store/records.js";
import type { Work } from "../workloads/workload.js";
import type { Environment } from "./environment.js";
import { pendingReps } from "./plan.js";
import { MAX_CONSECUTIVE_ERRORS, type OnProgress } from "./runner.js";
import { runRepetition, runStep } from "./steps.js";
import { endOf, fillTime } from "./timed.js";

export interface Execution {
  env: Environment;
  run: RunRecord;
  /** Aborts the repetitions in flight. */
  signal: AbortSignal;
  /** Whether the run has been told to stop, so that no more repetitions begin. */
  isStopping(): boolean;
  onProgress: OnProgress;
}

/** Works through a run's pending repetitions. Throws, once those in flight have ended, if the store cannot be written. */
export async function executeReps({ env, run, signal, isStopping, onProgress }: Execution): Promise<void> {
  const { store } = env;
  const { concurrency, seconds } = await env.request(run.run_id);
  // Earlier errors are all pending again.
  const totals = { ...addTotals(Object.values(await store.tally(run.run_id))), error: 0 };
  let streak = 0;
  let failure: unknown;
  onProgress({ run, totals: { ...totals } });

  async function finish(ref: RepRef, endBy?: number): Promise<void> {
    const onWork = (work: Work): void => onProgress({ run, totals: { ...totals }, work: { ...ref, ...work } });
    await runRepetition(env, ref, { signal, endBy, onWork: run.workload === "bench" ? onWork : undefined });
    const rep = await store.getRep(ref);
    if (rep?.epoch !== run.epoch) return;
    totals[rep.outcome]++;
    onProgress({ run, totals: { ...totals }, rep });
    if (rep.outcome !== "skipped") streak = rep.cause === "infrastructure" ? streak + 1 : 0;
    if (streak === MAX_CONSECUTIVE_ERRORS + concurrency) {
      await stopRun(store, run.run_id, {
        status: "failed",
        reason: `${streak} repetitions in a row could not be measured: ${rep.reason}`,
      });
    }
    // The local store never waits, so signals and timers need a turn of their own.
    await nextTurn();
  }

  const isOver = (): boolean => failure !== undefined || isStopping();
  async function take(ref: RepRef, endBy?: number): Promise<void> {
    if (isOver()) return;
    await finish(ref, endBy).catch((error: unknown) => {
      failure ??= error;
    });
  }

  const endBy = seconds && (await endOf(store, run, seconds));
  await pMap(await pendingReps(env, run.run_id), (ref) => take(ref, endBy), { concurrency });
  if (endBy && !isOver()) await fillTime({ env, run, endBy, take, isOver });
  if (failure) throw failure;
  if (isStopping())
    await pMap(await store.listUncleanAttempts(run.run_id), (attempt) => runStep("clean-up", env, attempt), {
      concurrency,
    });
}
