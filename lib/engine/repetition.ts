import type { Case } from "../cases/schema.js";
import type { Adapter } from "../contract/adapter.js";
import { UsageError } from "../input/errors.js";
import { requireRun } from "../store/access.js";
import { KEYS, repPrefix } from "../store/keys.js";
import type { RepRecord, RepRef, RunRecord } from "../store/records.js";
import type { Store } from "../store/store.js";
import { hasOwnServer, sideServerOf } from "../workloads/index.js";
import type { Bounds } from "../workloads/workload.js";
import type { CorpusArtifact, RunRequest, Trace } from "./artifacts.js";
import type { Environment } from "./environment.js";
import { requireArtifact } from "./evidence.js";

/** One call of a step, with what every step needs. */
export interface Repetition extends Bounds {
  env: Environment;
  store: Store;
  ref: RepRef;
  run: RunRecord;
  request: RunRequest;
  testCase: Case;
  /** Calls that belong to no attempt: the generator's and the judge's. */
  trace: Trace;
}

export async function openRepetition(
  env: Environment,
  { run_id, test_id, rep }: RepRef,
  bounds: Bounds = {},
): Promise<Repetition> {
  const [run, request] = await Promise.all([requireRun(env.store, run_id), env.request(run_id)]);
  const testCase = request.cases.find((each) => each.test_id === test_id);
  if (!testCase || !(rep >= 1 && rep <= testCase.repetitions))
    throw new UsageError(`run ${run_id} has no repetition ${rep} of ${test_id}`);
  return { ...bounds, env, store: env.store, ref: { run_id, test_id, rep }, run, request, testCase, trace: [] };
}

/** The name under which a repetition has a server of its own, if it has one. */
export const ownerOf = ({ testCase, request, ref }: Repetition): string | undefined =>
  hasOwnServer(testCase, request.target) ? repPrefix(ref) : undefined;

export const adapterOf = (rep: Repetition): Promise<Adapter> =>
  rep.env.adapter(
    rep.request.target,
    ownerOf(rep) ?? sideServerOf(rep.testCase, rep.request.target),
    !!rep.request.bench,
  );

export async function corpusOf({ env, store, ref }: Repetition): Promise<CorpusArtifact> {
  return (await env.corpus(ref)) ?? requireArtifact(store, KEYS.corpus(ref));
}

/** An error stands only until the run is resumed. */
export const isSettled = (record: RepRecord | undefined, run: RunRecord): boolean =>
  record !== undefined && (record.outcome !== "error" || record.epoch >= run.epoch);
