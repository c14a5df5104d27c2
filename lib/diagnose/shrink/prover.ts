import type { Case } from "../../cases/schema.js";
import { isAlike, type Symptom } from "./symptom.js";
import type { Bench, Trial } from "./trials.js";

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
}

/** Asks the target and the reference brain about cases, and counts the target's trials. */
export interface Prover {
  trials(): number;
  onTarget(testCase: Case, options?: TrialOptions): Promise<Trial>;
  onReference(testCase: Case): Promise<Trial>;
  /** The first of up to `tries` trials that fails like `wanted`, or in any way without it. */
  fails(
    testCase: Case,
    wanted: Symptom | undefined,
    tries: number,
    options?: TrialOptions,
  ): Promise<Failure | undefined>;
}

const MOST_ERRORS = 5;

export function createProver(target: Bench, reference: Bench, signal?: AbortSignal): Prover {
  const errors = new Map<Bench, number>();
  let trials = 0;

  async function trialOf(bench: Bench, testCase: Case, { restart, indexWaitS }: TrialOptions = {}): Promise<Trial> {
    if (restart) await bench.restart();
    const trial = signal?.aborted ? undefined : await bench.run(testCase, indexWaitS);
    if (!trial || signal?.aborted) throw new Stopped("it was interrupted");
    if (bench === target) trials++;
    errors.set(bench, trial.outcome === "error" ? (errors.get(bench) ?? 0) + 1 : 0);
    if (errors.get(bench) === MOST_ERRORS)
      throw new Stopped(`${MOST_ERRORS} trials in a row ended in an error: ${trial.reason}`);
    return trial;
  }

  return {
    trials: () => trials,
    onTarget: (testCase, options) => trialOf(target, testCase, options),
    onReference: (testCase) => trialOf(reference, testCase),
    async fails(testCase, wanted, tries, options) {
      for (let left = tries; left > 0; left--) {
        const trial = await trialOf(target, testCase, options);
        const symptom = trial.symptoms.find((each) => !wanted || isAlike(each, wanted));
        if (symptom) return { trial, symptom };
        if (trial.outcome === "skipped") break;
      }
      return undefined;
    },
  };
}
