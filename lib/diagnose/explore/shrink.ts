import { isDeepStrictEqual } from "node:util";
import type { Target } from "../../adapters/profile.js";
import { parseCase } from "../../cases/parse.js";
import type { Case } from "../../cases/schema.js";
import type { CheckResult } from "../../checks/check-result.js";
import { type Corpus, documentOf, type ScriptCall } from "../../checks/corpus.js";
import { type RawCall, rawCalls } from "../../checks/findings/raw-calls.js";
import { circumstanceIn, isRule, RULES } from "../../checks/state/rules.js";
import type { Adapter } from "../../contract/adapter.js";
import type { Event, History } from "../../contract/history.js";
import { isWrite, takesDocument } from "../../contract/operations/index.js";
import { newRunId } from "../../engine/run-record.js";
import { parseYaml } from "../../input/yaml-source.js";
import { explore } from "../../workloads/explore/index.js";
import { runTrial, type Trial } from "../../workloads/trial.js";
import type { Workload } from "../../workloads/workload.js";
import { inProcess } from "../in-process.js";
import { caseText, shrunkId } from "../shrink/case-file.js";
import { Stopped } from "../shrink/prover.js";
import { type Confirmed, repetitionsFor } from "../shrink/shrink.js";
import { cutAt, withFreshTokens } from "../tokens.js";
import { type Draft, guessesFor, type Reduction, reduceCalls, reduceTexts, upTo } from "./reduce.js";

/** A violation, and the generated history that it stands in. */
export interface Violated {
  testCase: Case;
  corpus: Corpus;
  history: History;
  check: CheckResult;
}

export interface ShrinkSettings {
  target: Target;
  adapter: Adapter;
  /** What the case is called. */
  name: string;
  /** When the search ends, in milliseconds since 1970. Its result is then confirmed. */
  until: number;
  /** The longest that a write was seen to take to show. */
  lagMs?: number;
  signal?: AbortSignal;
  /** Is told of each trial. It throws a `Stopped` if there may be no more. */
  onTrial?(trial: Trial): void;
  /** Is told when only the confirming is left. */
  onSearched?(): void;
}

export interface ShrunkHistory {
  yaml: string;
  check: CheckResult;
  history: History;
  calls: RawCall[];
  /** How many calls its script has. */
  size: number;
  confirmed: Confirmed;
  /** Whether the search came to its end. */
  minimal: boolean;
}

/** A race has to show twice in so many trials, or a reduction would drift toward one that is hardly ever seen. */
const RACE = { tries: 5, failures: 2 };
const SHORT_WAIT_MS = 10;

/** A failure may shed its circumstances as it shrinks. It may not turn into another. */
const isAlike = (found: CheckResult, wanted: CheckResult): boolean =>
  !found.passed &&
  found.name === wanted.name &&
  (!found.manner || found.manner === wanted.manner || !!circumstanceIn(wanted.manner));

const PROMISE_OF_WRITE: Record<string, number> = { delete: 7, update: 11 };

/** In a minimal history everything matters: a restart, or a last write that was to another document. */
function withCause(check: CheckResult, history: History, event: Event): CheckResult {
  if (history.some(({ lifecycle }) => lifecycle)) return { ...check, promise: 13 };
  const write = history
    .slice(0, history.indexOf(event))
    .findLast(({ by, operation }) => by === "script" && isWrite(operation));
  if (!write || !check.about || (check.promise ?? 0) > 3) return check;
  if (write.args.domain !== event.args.domain) return { ...check, promise: 8 };
  const promise = write.subject === check.about ? undefined : PROMISE_OF_WRITE[`${write.operation}`];
  return promise ? { ...check, promise } : check;
}

const isRace = ({ script }: Draft): boolean =>
  script.some((calls) => calls.length > 1 && calls.some(({ operation }) => isWrite(operation)));
const triesFor = (draft: Draft): number => (isRace(draft) ? RACE.tries : 1);

interface Failure {
  trial: Trial;
  check: CheckResult;
}

/** Reduces a violation to a case of its own. Returns nothing if it does not happen again. */
export async function shrinkHistory(violated: Violated, settings: ShrinkSettings): Promise<ShrunkHistory | undefined> {
  const { testCase, corpus, history, check: wanted } = violated;
  const { target, adapter, name, until, lagMs = 0, signal, onTrial, onSearched } = settings;
  const capabilities = await adapter.capabilities();
  const cut = cutAt(corpus.tokens);
  const draw = (): Parameters<typeof runTrial>[3] => ({ run_id: newRunId(), rep: 1, seed: "shrink" });

  async function fails(on: Target, each: Case, workload?: Workload): Promise<Failure | undefined> {
    const trial = await runTrial(adapter, on, each, draw(), { signal, workload });
    // What one trial leaves in a server must not decide the next.
    const isSpoilt = (trial.dirty && capabilities.operations.delete) || trial.result.outcome === "error";
    if (capabilities.disposable && isSpoilt) await adapter.renew();
    onTrial?.(trial);
    const check = trial.checks?.find((found) => isAlike(found, wanted));
    return check && { trial, check };
  }

  // A failure that sits out the whole wait for the index is searched for with a short one, and confirmed with the whole.
  const hurried = { ...target, index_wait_s: Math.min(target.index_wait_s, Math.max(SHORT_WAIT_MS, 4 * lagMs) / 1000) };
  async function holds(
    draft: Draft,
    tries = triesFor(draft),
    needed = isRace(draft) ? RACE.failures : 1,
  ): Promise<Failure | undefined> {
    const own_server =
      draft.own_server || draft.script.flat().some(({ after, killed, process }) => after ?? killed ?? process);
    const generate: Workload["generate"] = async (context) =>
      withFreshTokens({ ...corpus, ...draft }, context.draw, cut);
    for (let [left, lacking] = [tries, needed]; left >= lacking; left--) {
      if (Date.now() >= until || signal?.aborted) throw new Stopped("its time is up");
      const failure = await fails(hurried, { ...testCase, own_server }, { ...explore, generate });
      if (failure && --lacking === 0) return failure;
    }
    return undefined;
  }

  const yamlOf = (draft: Draft, check: CheckResult, more: Partial<Case> = {}): string =>
    caseText(
      { ...draft, parallel_ingest: false },
      {
        testCase: {
          ...testCase,
          test_id: name,
          promises: [check.promise ?? 1],
          own_server: draft.own_server || undefined,
        },
        ...{ label: corpus.tokens.RUN, cut, choosesIds: capabilities.ids === "kept" },
      },
      { title: isRule(check.name) ? RULES[check.name][2] : undefined, ...more },
    );

  /** Runs the very text that will be written, on an empty store where we can have one. */
  async function confirm(draft: Draft, last: Failure, minimal: boolean): Promise<ShrunkHistory | undefined> {
    const written = parseCase(parseYaml(yamlOf(draft, last.check), `${shrunkId(name)}.yaml`));
    const healthy = inProcess();
    const { result } = await runTrial(healthy.adapter, healthy.target, written, draw()).finally(healthy.adapter.close);
    if (result.outcome === "fail") return undefined;
    if (capabilities.disposable) await adapter.renew();
    const confirmed = { failed: 0, of: 0 };
    let shown = last;
    // Each try of a failure that waits takes the whole wait, so the first that fails is enough there.
    while (confirmed.of < triesFor(draft) && !signal?.aborted && !(confirmed.failed && target.index_wait_s)) {
      const failure = await fails(target, written);
      confirmed.of++;
      if (failure) [shown, confirmed.failed] = [failure, confirmed.failed + 1];
    }
    const events = shown.trial.history;
    const event = events.find(({ id }) => id === shown.check.event) as Event;
    const check =
      stages[1] && (draft === stages[1] || draft === reduction.best)
        ? withCause(shown.check, events, event)
        : shown.check;
    const varies = triesFor(draft) > 1 || confirmed.failed < confirmed.of;
    return {
      yaml: yamlOf(draft, check, varies ? { flaky: true, repetitions: repetitionsFor(confirmed) } : {}),
      ...{
        check,
        history: events,
        calls: rawCalls(events, event, false),
        size: draft.script.flat().length,
        confirmed,
        minimal,
      },
    };
  }

  const from = history.findIndex(({ id }) => id === wanted.event);
  const lastStep = history.slice(from).find(({ index }) => index !== undefined)?.index ?? corpus.script.length;
  const original = upTo({ ...corpus, own_server: testCase.own_server === true && capabilities.disposable }, lastStep);
  const { operation, subject } = history[from] ?? {};
  const isWrong = (call: ScriptCall): boolean =>
    call.operation === operation &&
    (takesDocument(call.operation) ? documentOf(corpus, call.subject).source_id : call.subject) === (subject ?? "");
  let last: Failure | undefined;
  /** The best draft before its calls were reduced, and after. */
  const stages: Draft[] = [];
  const rejected = new Set<string>();
  const reduction: Reduction = {
    ...{ best: original, cut, plainId: (label) => `KB-${corpus.tokens.RUN}-${name}-${label}` },
    // A statement has to stay one. And what is left of a text must not become a command to a server that is not ours.
    grain: /support|verdict|cited|duplicate/.test(wanted.name)
      ? "sentence"
      : capabilities.disposable
        ? "character"
        : "word",
    async offer(candidate) {
      const key = JSON.stringify([candidate.documents, candidate.script, candidate.own_server]);
      if (rejected.has(key) || isDeepStrictEqual(candidate, reduction.best)) return !rejected.has(key) && !!last;
      const failure = await holds(candidate);
      if (failure) [reduction.best, last] = [candidate, failure];
      else rejected.add(key);
      return !!failure;
    },
  };

  const minimal = await (async () => {
    for (const guess of guessesFor(original, wanted.about, isWrong)) if (await reduction.offer(guess)) break;
    last ??= await holds(original, 2 * triesFor(original), 1);
    if (!last) return;
    stages.push(reduction.best);
    await reduceCalls(reduction);
    stages.push(reduction.best);
    await reduceTexts(reduction);
  })().then(
    () => true,
    (error: unknown) => {
      if (error instanceof Stopped) return false;
      throw error;
    },
  );
  onSearched?.();
  if (!last) return undefined;
  // A result that does not fail again owed its failure to the short wait, or is a race that has become too rare.
  const results: ShrunkHistory[] = [];
  for (const draft of new Set([reduction.best, ...stages.toReversed(), original])) {
    const result = await confirm(draft, last, minimal && draft === reduction.best);
    if (result?.confirmed.failed) return result;
    if (result) results.push(result);
  }
  return hurried.index_wait_s < target.index_wait_s ? undefined : results[0];
}
