import { mappingsOf } from "../adapters/contract.js";
import { agentSkipReason, profileMistakes, skipReason } from "../adapters/fitness.js";
import { placeOf, writesOf } from "../cases/corpus.js";
import { needsOf, unfitFor } from "../cases/needs.js";
import { UsageError } from "../input/errors.js";
import { eachRep, requireRun } from "../store/access.js";
import { KEYS } from "../store/keys.js";
import type { RepRef } from "../store/records.js";
import type { Plan, RunRequest } from "./artifacts.js";
import type { Environment } from "./environment.js";
import { isSettled } from "./repetition.js";

/** Asks the target for its tools, and decides which cases it can take. Nothing is stored and no tool is called. */
export async function draftPlan(env: Environment, request: RunRequest): Promise<Plan> {
  const { target, mode } = request;
  const tools = await (await env.connection(target)).listTools();
  const mistakes = profileMistakes(target, tools);
  if (mistakes.length) throw new UsageError(mistakes.join("\n"));
  const mappings = mappingsOf(target, tools);
  const unmapped =
    !Object.keys(mappings).length && "; `brainproof init` writes a profile for a server with other tool names";
  const plan: Plan = { tools, skipped: {}, will_remain: 0 };
  for (const testCase of request.cases) {
    const needs = needsOf(testCase, mode);
    const lacking =
      skipReason(target, mappings, testCase, needs) ??
      (mode === "model" ? agentSkipReason(target, tools, testCase) : undefined);
    const reason = unfitFor(testCase, mode) ?? (lacking && `${lacking}${unmapped || ""}`);
    const documents = mode === "scripted" ? new Set(writesOf(needs.sample).map(placeOf)).size : testCase.num_documents;
    if (reason) plan.skipped[testCase.test_id] = reason;
    else if (!mappings.delete) plan.will_remain += documents * testCase.repetitions;
  }
  return plan;
}

/** Stores a run's plan, unless it has one: a resume keeps the first. */
export async function plan(env: Environment, runId: string, draft?: Plan): Promise<Plan> {
  const key = KEYS.plan(runId);
  if (!(await env.store.readArtifact(key)))
    await env.store.createArtifact(key, draft ?? (await draftPlan(env, await env.request(runId))));
  return env.plan(runId);
}

/** The repetitions that still have work to do: no result that stands, or documents left in the brain. */
export async function pendingReps(env: Environment, runId: string): Promise<RepRef[]> {
  const { store } = env;
  const [run, request] = await Promise.all([requireRun(store, runId), env.request(runId)]);
  const finished = new Set<string>();
  for await (const record of eachRep(store, runId))
    if (isSettled(record, run)) finished.add(`${record.test_id} ${record.rep}`);
  for (const { test_id, rep } of await store.listUncleanAttempts(runId)) finished.delete(`${test_id} ${rep}`);
  return request.cases.flatMap(({ test_id, repetitions }) =>
    Array.from({ length: repetitions }, (_, i) => ({ run_id: runId, test_id, rep: i + 1 })).filter(
      ({ rep }) => !finished.has(`${test_id} ${rep}`),
    ),
  );
}
