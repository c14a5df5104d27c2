import pMap from "p-map";
import { errorResult } from "../checks/rep-result.js";
import type { Config } from "../config/load.js";
import { type Plan, type RunRequest, type Trace, toolCallsOf } from "../engine/artifacts.js";
import { type RequestOptions, resolveModel } from "../engine/catalog.js";
import { readEvidence, requireArtifact } from "../engine/evidence.js";
import type { LocalRunner } from "../engine/local-runner.js";
import { writeLog } from "../engine/logs.js";
import { repRecord } from "../engine/record.js";
import { checkBudget } from "../engine/request.js";
import { asBegun } from "../engine/timed.js";
import { UsageError } from "../input/errors.js";
import { DamagedError, FORMAT } from "../store/format.js";
import { KEYS } from "../store/keys.js";
import type { RepRef, RunRecord } from "../store/records.js";
import type { Store } from "../store/store.js";

export type RescoreOptions = Pick<
  RequestOptions,
  "judge_model" | "model_url" | "threshold" | "concurrency" | "max_tokens" | "max_cost"
>;

/** The first run's request with the judge as its only model, so that no other needs a key or a price. */
function rescoreRequest(source: RunRecord, first: RunRequest, config: Config, options: RescoreOptions): RunRequest {
  const { judge_model, model_url, threshold, concurrency, max_tokens, max_cost } = options;
  const earlier = first.models.judge;
  if (!earlier && [judge_model, model_url, threshold].some((each) => each !== undefined))
    throw new UsageError(
      `run ${source.run_id} is scripted: code checks it, and it has no judge or threshold to change`,
    );
  const judge = judge_model
    ? resolveModel(judge_model, config, model_url)
    : earlier && { ...earlier, ...(model_url && { url: model_url }) };
  const request: RunRequest = {
    ...first,
    models: judge ? { judge } : {},
    prices: { ...first.prices, ...config.settings.prices },
    threshold: threshold ?? first.threshold,
    concurrency: concurrency ?? first.concurrency,
    budget: { ...(max_tokens && { max_tokens }), ...(max_cost && { max_cost }) },
    derived: { how: "rescore", from: source.run_id },
  };
  checkBudget(request.budget, request);
  return request;
}

/** The first run paid for its model calls, so the copy has the tool calls alone and costs what its judge costs. */
const unpaid = <T extends { trace: Trace }>(artifact: T): T => ({ ...artifact, trace: toolCallsOf(artifact.trace) });

/** Gives a repetition of the new run the scored attempt of the first. Returns why not, if there is none to give. */
async function copyAttempt(store: Store, from: RepRef, to: RepRef): Promise<string | undefined> {
  const attempt = await store.getAttempt(from);
  if (attempt?.phase !== "queried") return (await store.getRep(from))?.reason ?? "it was never made";
  try {
    const { corpus, ingest, query } = await readEvidence(store, from, attempt.number, attempt.parts);
    if (!corpus || !ingest) return "an artifact is missing";
    await store.createArtifact(KEYS.corpus(to), unpaid(corpus));
    await writeLog(store, KEYS.ingest(to, 1, 1), unpaid(ingest));
    if (query) await writeLog(store, KEYS.query(to, 1), unpaid(query));
  } catch (error) {
    if (error instanceof DamagedError) return error.message;
    throw error;
  }
  await store.putAttempt({
    ...{ format: FORMAT, kind: "attempt", ...to, revision: 1, number: 1, epoch: 1, tries: 1 },
    ...{ phase: "queried", parts: 1, incarnation: 0, lease: null, written: 0 },
  });
  return undefined;
}

/**
 * Starts a run that judges another's stored traces again. Its repetitions begin with their queries answered and
 * nothing to clean up, so no step has a reason to reach the brain.
 */
export async function startRescore(
  store: Store,
  runner: LocalRunner,
  source: RunRecord,
  config: Config,
  options: RescoreOptions = {},
): Promise<RunRecord> {
  if (source.workload === "bench")
    throw new UsageError(`run ${source.run_id} is a bench: code scores it, and it has no judge to change`);
  if (source.status === "running")
    throw new UsageError(`run ${source.run_id} has not ended; wait for it, resume it or cancel it`);
  const begun = await asBegun(store, source.run_id, await requireArtifact(store, KEYS.request(source.run_id)));
  const request = rescoreRequest(source, { ...begun, seconds: undefined }, config, options);
  const plan: Plan = { ...(await requireArtifact<Plan>(store, KEYS.plan(source.run_id))), will_remain: 0 };
  const reps = request.cases
    .filter(({ test_id }) => !Object.hasOwn(plan.skipped, test_id))
    .flatMap((testCase) => Array.from({ length: testCase.repetitions }, (_, i) => ({ testCase, rep: i + 1 })));

  async function prepare(run: RunRecord): Promise<void> {
    await pMap(
      reps,
      async ({ testCase, rep }) => {
        const from = { run_id: source.run_id, test_id: testCase.test_id, rep };
        const lack = await copyAttempt(store, from, { ...from, run_id: run.run_id });
        if (lack === undefined) return;
        const cause = (await store.getRep(from))?.cause === "generator" ? "generator" : "infrastructure";
        await store.putRep(
          repRecord(run, testCase, rep, errorResult(cause, `run ${source.run_id} left no trace to judge: ${lack}`)),
        );
      },
      { concurrency: 16 },
    );
  }
  return runner.start(request, { plan, prepare });
}
