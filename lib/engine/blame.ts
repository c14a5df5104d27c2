import { setTimeout as sleep } from "node:timers/promises";
import { isDisposable } from "../adapters/profile.js";
import { type Adapter, ConnectionError, checkRestarts } from "../contract/adapter.js";
import { placeIn } from "../contract/document.js";
import { type Event, type History, refusalOf } from "../contract/history.js";
import type { OperationName } from "../contract/operations/index.js";
import { KEYS } from "../store/keys.js";
import type { Attempt } from "../store/records.js";
import { type Breakdown, checkHealth, hasParallelWrites } from "../workloads/health.js";
import { type Connected, RepError } from "../workloads/workload.js";
import { readIngest, requireArtifact } from "./evidence.js";
import { type Incident, recordIncidents } from "./incidents.js";
import type { Repetition } from "./repetition.js";

// A failure counts against the brain only if the server works, or if this very repetition broke it.

const PAUSES_MS = [500, 2000];
/** How long other repetitions leave to the one that broke a server, to say so. */
const CLAIM_MS = 500;
const BROKE_ALONE = "the server stopped working while it had no other caller";

/** For each server, the reads that have shown a document of ours. */
const provenReads = new WeakMap<Adapter, Set<OperationName | undefined>>();

export function noteReads(adapter: Adapter, history: History): void {
  const reads = provenReads.get(adapter) ?? new Set();
  provenReads.set(adapter, reads);
  for (const { operation, result } of history) if (result.items.some(({ own }) => own)) reads.add(operation);
}

/** A server may say "not now" in words that we do not know. Then the same call works a little later. */
async function requireRepeat({ session }: Connected, symptom: Event): Promise<void> {
  const { operation, args, tool, error } = symptom;
  if (!operation || refusalOf(symptom) === undefined) return;
  const again = await session.ask(operation, { ...args, domain: placeIn(args).domain }, { by: "health" });
  if (again.outcome === "ok") throw new ConnectionError(`${tool} refused a call, and took it later: ${error}`);
}

/** The server gets an empty store. The repetition fails if it is the cause, and is otherwise made again. */
async function renew(rep: Repetition, attempt: Attempt, { reason }: Breakdown, isSuspect: boolean): Promise<void> {
  const { env, store, run, ref, request } = rep;
  const adapter = await env.adapter(request.target);
  const wasAlone = request.concurrency === 1 || env.queue.isSerial;
  env.queue.isSerial = true;
  await adapter.renew();
  await recordIncidents(store, run, adapter.life, ref.test_id, [
    { kind: "breakdown", test_id: ref.test_id, detail: reason },
  ]);
  if (wasAlone && (isSuspect || attempt.previous?.startsWith(BROKE_ALONE))) return;
  throw new ConnectionError(`${wasAlone ? BROKE_ALONE : "the server stopped working"}: ${reason}`);
}

/** A server that is not ours to restart stays broken, so only the repetition that broke it fails. */
async function report({ store, run, ref }: Repetition, { reason }: Breakdown, isSuspect: boolean): Promise<void> {
  const key = KEYS.breakdown(run.run_id, run.epoch);
  if (!isSuspect && !(await store.readArtifact(key))) await sleep(CLAIM_MS);
  const isFirst = await store.createArtifact(key, {
    kind: "breakdown",
    test_id: ref.test_id,
    detail: reason,
  } satisfies Incident);
  if (isFirst && isSuspect) return;
  const { test_id } = await requireArtifact<Incident>(store, key);
  throw new RepError(
    "infrastructure",
    `the server has not worked since ${test_id} ran: ${reason}; mend it, then resume`,
  );
}

/** Throws unless the brain may be blamed for `symptom`. */
export async function confirmBlame(
  rep: Repetition,
  attempt: Attempt,
  context: Connected,
  symptom: Event,
): Promise<void> {
  const { env, store, run, ref, request } = rep;
  const { target } = request;
  const adapter = await env.adapter(target);
  const isKnown = await store.readArtifact(KEYS.breakdown(run.run_id, run.epoch));
  const breakdown = await checkHealth(context, symptom, isKnown ? [] : PAUSES_MS);
  checkRestarts(adapter, attempt.incarnation);
  if (!breakdown) return attempt.tries === 1 ? requireRepeat(context, symptom) : undefined;

  const reads = provenReads.get(adapter);
  const neverWorked = breakdown.blind && !reads?.has(breakdown.blind);
  // With no profile in between, a server that never shows what it acknowledged is at fault.
  if (neverWorked && !target.ops) return;
  const earlier = attempt.parts ? await readIngest(store, ref, attempt.number, attempt.parts) : undefined;
  const history = [...(earlier?.history ?? []), ...context.session.history];
  const isSuspect = !neverWorked && hasParallelWrites(history);
  const isServed = history.some(({ outcome }) => outcome === "ok");
  if (neverWorked || !(isServed || isKnown || reads?.size))
    throw new RepError(
      "infrastructure",
      `${breakdown.reason}; \`brainproof doctor\` tells whether the profile is the cause`,
    );
  return isDisposable(target) ? renew(rep, attempt, breakdown, isSuspect) : report(rep, breakdown, isSuspect);
}
