import { isDeepStrictEqual } from "node:util";
import { describeFailure } from "../../checks/check-result.js";
import { type RawCall, rawCalls } from "../../checks/findings/raw-calls.js";
import type { Outcome } from "../../checks/rep-result.js";
import { MAX_LEFT_LISTED } from "../../engine/clean-up.js";
import type { Replay } from "../replay.js";
import { type Candidates, candidatesOf } from "./candidates.js";
import { keepsItsGrounds, waitsAsLong } from "./fairness.js";
import { createProver, type Failure, type Prover, Stopped, type TrialOptions } from "./prover.js";
import { reduce, type Search } from "./reductions.js";
import { isConcurrent, type Scenario, type Size, sizeOf } from "./scenario.js";

export const SHRINK_DEFAULTS = { maxTrials: 500, tries: 5 } as const;

export interface ShrinkOptions {
  /** Trials on the target after which the search ends. Those that confirm its result come on top. */
  maxTrials?: number;
  /** Trials for a candidate whose outcome can vary, before it counts as passing. */
  tries?: number;
  /** Ends the search once the trial in hand is cleaned up. The smallest failure so far is returned. */
  signal?: AbortSignal;
  onSmaller?(size: Size, trials: number): void;
}

export interface Confirmed {
  failed: number;
  of: number;
}

export interface Shrunk {
  /** The case file's text. */
  yaml: string;
  reason: string;
  calls: RawCall[];
  before: Size;
  after: Size;
  /** How the reference brain did on the original. Only after a `pass` was each candidate held against it. */
  reference: Outcome | null;
  /** How often the result failed on a new connection; `null` if the search was cut off before that. */
  confirmed: Confirmed | null;
}

export interface Shrinking {
  /** `null` if no trial of the original failed. */
  result: Shrunk | null;
  /** Why the search ended early, if it did. */
  stopped: string | null;
  trials: number;
  /** Documents of the trials that the target could not delete. */
  left_behind: number;
  left_documents: { source_id: string; reason: string }[];
}

/** A failure that sits out the whole wait for the index is searched for with this wait, and confirmed with the whole. */
const SHORT_WAIT_S = 0.2;

/** Where the search stands. It is changed in place, so that it holds the best result whenever the search is cut off. */
interface State {
  best?: Failure & { scenario: Scenario };
  reference: Shrunk["reference"];
  confirmed: Confirmed | null;
  stopped: string | null;
}

async function search(
  replay: Replay,
  candidates: Candidates,
  prover: Prover,
  state: State,
  options: ShrinkOptions,
): Promise<void> {
  const { maxTrials = SHRINK_DEFAULTS.maxTrials, tries = SHRINK_DEFAULTS.tries, onSmaller } = options;
  const { original, cut, caseOf, completed } = candidates;
  const waitS = replay.request.target.index_wait_s;
  const whole = caseOf(original);
  const first = await prover.fails(whole, undefined, tries);
  if (!first) return;
  const { symptom } = first;
  state.best = { ...first, scenario: original };
  const unsteady = replay.testCase.flaky || prover.trials() > 1;
  const triesFor = (scenario: Scenario): number => (unsteady || isConcurrent(scenario) ? tries : 1);
  state.reference = await prover.onReference(whole);
  const vouched = state.reference === "pass";
  const isSpent = (): boolean => prover.trials() >= maxTrials;

  async function failureOf(scenario: Scenario, how: TrialOptions, rejected: Set<string>): Promise<Failure | undefined> {
    if (waitS > 0 && !waitsAsLong(completed(scenario), original)) return undefined;
    if (!vouched && !keepsItsGrounds(completed(scenario), original)) return undefined;
    const candidate = candidates.validCaseOf(scenario);
    if (!candidate || rejected.has(candidate.hash)) return undefined;
    if (isSpent()) throw new Stopped(`it reached its limit of ${maxTrials} trials`);
    const fair = !vouched || (await prover.onReference(candidate)) === "pass";
    const failure = fair ? await prover.fails(candidate, symptom, triesFor(scenario), how) : undefined;
    if (!failure) rejected.add(candidate.hash);
    return failure;
  }

  /** Reduces the original, and says whether the result fails again on a new connection and with the whole wait. */
  async function attempt(how: TrialOptions): Promise<boolean> {
    const rejected = new Set<string>();
    const reducing: Search = {
      best: original,
      symptom,
      cut,
      async offer(scenario) {
        if (isDeepStrictEqual(scenario, reducing.best)) return true;
        const failure = await failureOf(scenario, how, rejected);
        if (!failure) return false;
        reducing.best = scenario;
        state.best = { ...failure, scenario };
        onSmaller?.(sizeOf(completed(scenario)), prover.trials());
        return true;
      },
    };
    await reduce(reducing, { texts: vouched }).catch((error: unknown) => {
      if (!(error instanceof Stopped && isSpent())) throw error;
      state.stopped = error.message;
    });
    const scenario = reducing.best;
    const confirmed = { failed: 0, of: triesFor(scenario) };
    for (let n = 0; n < confirmed.of; n++) {
      const failure = await prover.fails(caseOf(scenario), symptom, 1, { restart: n === 0 });
      if (failure) state.best = { ...failure, scenario };
      if (failure) confirmed.failed++;
    }
    if (confirmed.failed || scenario === original) state.confirmed = confirmed;
    else if (first) state.best = { ...first, scenario: original };
    return state.confirmed !== null;
  }

  const short = { indexWaitS: SHORT_WAIT_S };
  const satOut = waitS > SHORT_WAIT_S && first.ms >= waitS * 1000;
  const hurried = satOut && (await prover.fails(whole, symptom, triesFor(original), short));
  // A result that does not hold owed its failure to the short wait, or to what earlier trials did to the server.
  if (!(await attempt(hurried ? short : {}))) await attempt({ restart: true });
}

/** Enough repetitions to show a race in 99 runs of 100, even where the machine's load makes it three times as rare. */
export const repetitionsFor = ({ failed, of }: Confirmed): number =>
  Math.ceil(Math.log(0.01) / Math.log(1 - Math.max(1, failed) / (of + 1) / 3));

function resultOf({ of }: Replay, candidates: Candidates, { best, reference, confirmed }: State): Shrunk | null {
  if (!best) return null;
  const { scenario, trial, symptom } = best;
  const varies = isConcurrent(scenario) || (confirmed !== null && confirmed.of > 1);
  const { yaml } = candidates.caseOf(scenario, {
    title: `Shrunk from repetition ${of.rep} of ${of.test_id} in run ${of.run_id}`,
    ...(varies && { flaky: true, repetitions: repetitionsFor(confirmed ?? { failed: 1, of: 1 }) }),
  });
  return {
    yaml,
    reason: describeFailure(symptom.check),
    calls: rawCalls(trial.history, symptom.event, scenario.parallel_ingest),
    before: sizeOf(candidates.original),
    after: sizeOf(candidates.completed(scenario)),
    reference,
    confirmed,
  };
}

/** Reduces a scripted repetition to the least that still fails in the same way on the replay's target. */
export async function shrink(replay: Replay, options: ShrinkOptions = {}): Promise<Shrinking> {
  const prover = createProver(replay.request, options.signal);
  try {
    const candidates = candidatesOf(replay, await prover.capabilities());
    const state: State = { reference: null, confirmed: null, stopped: null };
    await search(replay, candidates, prover, state, options).catch((error: unknown) => {
      if (!(error instanceof Stopped)) throw error;
      state.stopped = error.message;
    });
    const result = resultOf(replay, candidates, state);
    const left_documents = prover.left
      .slice(0, MAX_LEFT_LISTED)
      .map(({ source_id, reason }) => ({ source_id, reason }));
    return { result, stopped: state.stopped, trials: prover.trials(), left_behind: prover.left.length, left_documents };
  } finally {
    await prover.close();
  }
}
