import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Target } from "../../adapters/profile.js";
import type { Case } from "../../cases/schema.js";
import type { Plan, RunRequest } from "../../engine/artifacts.js";
import { type Evidence, readEvidence } from "../../engine/evidence.js";
import { createLocalRunner, localEnvironment } from "../../engine/local-runner.js";
import { draftPlan } from "../../engine/plan.js";
import { messageOf } from "../../input/errors.js";
import { runPrefix } from "../../store/keys.js";
import { openLocalStore } from "../../store/local/open.js";
import type { Outcome } from "../../store/records.js";
import { type Symptom, symptomsOf } from "./symptom.js";

export interface Trial {
  outcome: Outcome;
  reason: string;
  symptoms: Symptom[];
  evidence: Evidence;
  ms: number;
}

/** Runs cases on one target, one repetition at a time, through the steps of any run but in a store of its own. */
export interface Bench {
  /** Resolves once the trial's documents have been cleaned up. */
  run(testCase: Case, indexWaitS?: number): Promise<Trial>;
  plan(testCase: Case): Promise<Plan>;
  /** Ends a server that we started, so that the next trial meets a new one. */
  restart(): Promise<void>;
  /** Documents that the target could not delete. */
  leftBehind(): number;
  close(): Promise<void>;
}

export function openBench(base: RunRequest, target: Target, signal?: AbortSignal): Bench {
  const dir = mkdtempSync(join(tmpdir(), "brainproof-shrink-"));
  const remove = (): void => rmSync(dir, { recursive: true, force: true });
  process.once("exit", remove);
  // Without a database file, the records stay in memory.
  const store = openLocalStore(dir, { create: false });
  const env = localEnvironment(store);
  // One server serves every trial, however long the trial waits for its index.
  const runner = createLocalRunner(store, () => ({
    ...env,
    connection: () => env.connection(target),
    async close() {},
  }));
  const cancel = (): void => void runner.close();
  signal?.addEventListener("abort", cancel);
  let leftBehind = 0;

  async function run(testCase: Case, index_wait_s = target.index_wait_s): Promise<Trial> {
    const { run_id } = await runner.start({ ...base, cases: [testCase], target: { ...target, index_wait_s } });
    const start = performance.now();
    if (signal?.aborted) cancel();
    const { left_behind } = await runner.watch(run_id);
    const ms = performance.now() - start;
    const ref = { run_id, test_id: testCase.test_id, rep: 1 };
    const { outcome = "error", reason = "the trial left no result", attempt = 0 } = (await store.getRep(ref)) ?? {};
    const evidence = outcome === "fail" ? await readEvidence(store, ref, attempt) : {};
    rmSync(store.locate(runPrefix(run_id)), { recursive: true, force: true });
    leftBehind += left_behind;
    // What one trial leaves in a server must not decide the next.
    if (left_behind || outcome === "error") await env.close();
    return { outcome, reason, symptoms: symptomsOf(evidence), evidence, ms };
  }

  return {
    run: (testCase, indexWaitS) =>
      run(testCase, indexWaitS).catch(async (error: unknown) => {
        await env.close();
        return { outcome: "error", reason: messageOf(error), symptoms: [], evidence: {}, ms: 0 };
      }),
    plan: (testCase) => draftPlan(env, { ...base, cases: [testCase], target }),
    restart: env.close,
    leftBehind: () => leftBehind,
    async close() {
      signal?.removeEventListener("abort", cancel);
      await runner.close();
      await env.close();
      await store.close();
      process.off("exit", remove);
      remove();
    },
  };
}
