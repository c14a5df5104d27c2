import { isDisposable } from "../adapters/profile.js";
import { eachRep, requireRun } from "../store/access.js";
import { KEYS } from "../store/keys.js";
import type { RepRef } from "../store/records.js";
import { skipReason, workloadOf } from "../workloads/index.js";
import type { Plan, RunRequest } from "./artifacts.js";
import type { Connections, Environment } from "./environment.js";
import { isSettled } from "./repetition.js";
import { asBegun } from "./timed.js";

/** Asks the target for its tools, and decides which cases it can take. Nothing is stored and no tool is called. */
export async function draftPlan(connections: Connections, request: RunRequest): Promise<Plan> {
  const capabilities = await (await connections.adapter(request.target)).capabilities();
  const workload = workloadOf(request);
  const plan: Plan = { tools: capabilities.tools, skipped: {}, will_remain: 0 };
  for (const testCase of request.cases) {
    const reason = skipReason(workload, testCase, request.target, capabilities, request.cases);
    if (reason) plan.skipped[testCase.test_id] = reason;
    else if (!capabilities.operations.delete && !isDisposable(request.target))
      plan.will_remain += workload.needs(testCase).documents * testCase.repetitions;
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
  return (await asBegun(store, runId, request)).cases.flatMap(({ test_id, repetitions }) =>
    Array.from({ length: repetitions }, (_, i) => ({ run_id: runId, test_id, rep: i + 1 })).filter(
      ({ rep }) => !finished.has(`${test_id} ${rep}`),
    ),
  );
}
