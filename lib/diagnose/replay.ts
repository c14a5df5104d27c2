import { isDeepStrictEqual } from "node:util";
import { resolveTarget } from "../adapters/resolve.js";
import { expandCase } from "../cases/expand.js";
import { withNeutralNames } from "../cases/neutral-names.js";
import type { Case, Mode } from "../cases/schema.js";
import type { Corpus } from "../checks/corpus.js";
import type { Config } from "../config/load.js";
import type { ModelSpec } from "../config/model.js";
import type { CorpusArtifact, RunRequest } from "../engine/artifacts.js";
import { type RequestOptions, resolveModel } from "../engine/catalog.js";
import { requireArtifact } from "../engine/evidence.js";
import type { LocalRunner } from "../engine/local-runner.js";
import { checkBudget } from "../engine/request.js";
import { asBegun } from "../engine/timed.js";
import { UsageError } from "../input/errors.js";
import { suggest } from "../input/suggest.js";
import { NotFoundError, requireRun } from "../store/access.js";
import { KEYS } from "../store/keys.js";
import type { RepRecord, RepRef, RunRecord } from "../store/records.js";
import type { Store } from "../store/store.js";
import { counted } from "../system/plain-text.js";
import { withFreshTokens } from "./tokens.js";

/** What a replay may change. All else is as the run's snapshot has it. */
export type ReplayOptions = Pick<
  RequestOptions,
  "target" | "model" | "model_url" | "judge_model" | "threshold" | "max_tokens" | "max_cost"
>;

export interface Replay {
  /** The repetition that is repeated, and its result if it has one. */
  of: RepRef;
  original: RepRecord | undefined;
  testCase: Case;
  /** With the original's tokens. */
  corpus: Corpus;
  /** For a run of one repetition. */
  request: RunRequest;
}

function caseOf({ cases }: RunRequest, { run_id, test_id, rep }: RepRef): Case {
  const testCase = cases.find((each) => each.test_id.toLowerCase() === test_id.toLowerCase());
  const ids = cases.map((each) => each.test_id);
  if (!testCase) throw new NotFoundError(`run ${run_id} has no case "${test_id}"; ${suggest(test_id, ids)}`);
  if (rep >= 1 && rep <= testCase.repetitions) return testCase;
  const count = counted(testCase.repetitions, "repetition");
  throw new NotFoundError(`run ${run_id} has ${count} of ${testCase.test_id}, so there is no number ${rep}`);
}

/** The documents exist, so no generator is needed. A judge of the run's own stays when only the agent is changed. */
function modelsOf({ models }: RunRequest, config: Config, options: ReplayOptions): RunRequest["models"] {
  const { model, judge_model, model_url: url } = options;
  if (model === "none" || (!model && !models.agent)) {
    if (judge_model || url) throw new UsageError("a scripted replay has no use for a judge or an address; add --model");
    return {};
  }
  const moved = (spec: ModelSpec): ModelSpec => ({ ...spec, ...(url && { url }) });
  const agent = model ? resolveModel(model, config, url) : models.agent && moved(models.agent);
  if (judge_model) {
    const alike = judge_model.startsWith(`${agent?.provider}:`);
    return { agent, judge: resolveModel(judge_model, config, alike ? agent?.url : undefined) };
  }
  if (!models.judge || isDeepStrictEqual(models.judge, models.agent)) return { agent, judge: agent };
  const sameServer = !model && models.judge.provider === agent?.provider && models.judge.url === models.agent?.url;
  return { agent, judge: sameServer ? moved(models.judge) : models.judge };
}

async function corpusOf(store: Store, of: RepRef, before: RunRequest, testCase: Case, mode: Mode): Promise<Corpus> {
  const name = `repetition ${of.rep} of ${of.test_id}`;
  // The seed and the run's id fix a template, so one that was skipped can be filled now.
  const templated = (): Corpus => expandCase(testCase, { ...of, seed: before.seed });
  const forAgent = (corpus: Corpus): Corpus => withNeutralNames(testCase, corpus, { ...of, seed: before.seed });
  const stored = await store.readArtifact<CorpusArtifact>(KEYS.corpus(of));
  if (!stored && before.mode === "model" && testCase.setup_instructions)
    throw new UsageError(`${name} ended before a model had written its documents; run the case again instead`);
  const corpus = stored ?? templated();
  if (mode === "model") {
    if (corpus.questions.length) return stored && before.mode === "model" ? corpus : forAgent(corpus);
    throw new UsageError(`${name} has no question for a model; replay it without --model`);
  }
  if (corpus.origin === "model")
    throw new UsageError(`a model wrote the documents of ${name}, so no script fits them; replay it with a model`);
  if (corpus.script.length || !testCase.script.length) return corpus;
  // A run with a model stores no script. The template gives it again, unless the documents came from another run.
  const whole = templated();
  if ([whole, forAgent(whole)].some(({ documents }) => isDeepStrictEqual(documents, corpus.documents))) return whole;
  throw new UsageError(
    `${name} was stored without its script; replay run ${before.derived?.from ?? of.run_id} instead`,
  );
}

/** Reads a repetition from the store, and works out the run that repeats it. Nothing is stored or contacted. */
export async function prepareReplay(
  store: Store,
  config: Config,
  wanted: RepRef,
  options: ReplayOptions = {},
): Promise<Replay> {
  const { run_id, budget, workload } = await requireRun(store, wanted.run_id);
  if (workload === "bench")
    throw new UsageError(`run ${run_id} is a bench; to repeat it, run \`brainproof bench\` again`);
  const before = await asBegun(store, run_id, await requireArtifact<RunRequest>(store, KEYS.request(run_id)));
  const testCase = caseOf(before, { ...wanted, run_id });
  const of = { run_id, test_id: testCase.test_id, rep: wanted.rep };
  const models = modelsOf(before, config, options);
  const mode = models.agent ? "model" : "scripted";
  const { max_tokens = budget.max_tokens, max_cost = budget.max_cost, threshold = before.threshold } = options;
  const request: RunRequest = {
    ...before,
    mode,
    seconds: undefined,
    cases: [{ ...testCase, repetitions: 1 }],
    target: options.target ? resolveTarget(options.target, config) : before.target,
    models,
    prices: { ...before.prices, ...config.settings.prices },
    concurrency: 1,
    ingest: mode === "model" ? before.ingest : "harness",
    threshold,
    budget: { max_tokens, max_cost },
    derived: { how: "replay", from: run_id },
  };
  checkBudget(request.budget, request);
  const corpus = await corpusOf(store, of, before, testCase, mode);
  return { of, original: await store.getRep(of), testCase, corpus, request };
}

/** Starts the new run. Its repetition finds its documents already made; whether the target can take them is asked anew. */
export function startReplay(store: Store, runner: LocalRunner, { of, corpus, request }: Replay): Promise<RunRecord> {
  return runner.start(request, {
    async prepare({ run_id }) {
      const ref = { run_id, test_id: of.test_id, rep: 1 };
      const fresh = withFreshTokens(corpus, { ...ref, seed: request.seed });
      await store.createArtifact(KEYS.corpus(ref), { ...fresh, trace: [] } satisfies CorpusArtifact);
    },
  });
}
