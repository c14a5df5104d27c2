import type { Case } from "../../cases/schema.js";
import type { Draw } from "../../cases/values.js";
import { errorResult, type Outcome } from "../../checks/rep-result.js";
import type { Capabilities } from "../../contract/adapter.js";
import type { RunRequest } from "../../engine/artifacts.js";
import { openConnections } from "../../engine/environment.js";
import { LOCAL } from "../../engine/local-runner.js";
import { newRunId } from "../../engine/run-record.js";
import { messageOf } from "../../input/errors.js";
import { runTrial, type Trial } from "../../workloads/trial.js";
import { inProcess } from "../in-process.js";
import { isAlike, type Symptom, symptomsOf } from "./symptom.js";

/** The search cannot go on. Its message completes "it ended early, because…". */
export class Stopped extends Error {}

/** How trials are made. */
export interface TrialOptions {
  /** Each on a new connection, which for a server that we start is a new server. */
  restart?: boolean;
  /** In place of the target's own wait for its index. */
  indexWaitS?: number;
}

export interface Failure {
  trial: Trial;
  symptom: Symptom;
  ms: number;
}

/** Runs cases on the target and on the reference brain, and counts the target's trials. */
export interface Prover {
  trials(): number;
  /** Documents of the trials that the target still holds. */
  left: Trial["left"];
  capabilities(): Promise<Capabilities>;
  onReference(testCase: Case): Promise<Outcome>;
  /** The first of up to `tries` trials that fails like `wanted`, or in any way without it. */
  fails(
    testCase: Case,
    wanted: Symptom | undefined,
    tries: number,
    options?: TrialOptions,
  ): Promise<Failure | undefined>;
  close(): Promise<void>;
}

const MAX_ERRORS = 5;

export function createProver({ target, seed }: RunRequest, signal?: AbortSignal): Prover {
  const { target: reference, adapter: healthy } = inProcess();
  const connections = openConnections(LOCAL);
  const draw = (): Omit<Draw, "test_id"> => ({ run_id: newRunId(), rep: 1, seed });
  const left: Trial["left"] = [];
  let [trials, errors] = [0, 0];

  async function onTarget(
    testCase: Case,
    { restart, indexWaitS = target.index_wait_s }: TrialOptions = {},
  ): Promise<Trial> {
    if (restart) await connections.close();
    const trial = await runTrial(
      await connections.adapter(target),
      { ...target, index_wait_s: indexWaitS },
      testCase,
      draw(),
      { signal },
    ).catch(
      (error: unknown): Trial => ({ result: errorResult("infrastructure", messageOf(error)), history: [], left: [] }),
    );
    left.push(...trial.left);
    if (signal?.aborted) throw new Stopped("it was interrupted");
    trials++;
    errors = trial.result.outcome === "error" ? errors + 1 : 0;
    // What one trial leaves in a server must not decide the next.
    if (trial.left.length || errors) await connections.close();
    if (errors === MAX_ERRORS)
      throw new Stopped(`${MAX_ERRORS} trials in a row ended in an error: ${trial.result.reason}`);
    return trial;
  }

  return {
    trials: () => trials,
    left,
    capabilities: async () => (await connections.adapter(target)).capabilities(),
    onReference: async (testCase) => (await runTrial(healthy, reference, testCase, draw())).result.outcome,
    async fails(testCase, wanted, tries, options) {
      for (let tried = 0; tried < tries; tried++) {
        const start = performance.now();
        const trial = await onTarget(testCase, options);
        const symptom = symptomsOf(trial).find((each) => !wanted || isAlike(each, wanted));
        if (symptom) return { trial, symptom, ms: performance.now() - start };
        if (trial.result.outcome === "skipped") break;
      }
      return undefined;
    },
    close: connections.close,
  };
}
