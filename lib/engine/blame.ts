import { setTimeout as sleep } from "node:timers/promises";
import { isDisposable } from "../adapters/profile.js";
import { type Adapter, ConnectionError, checkRestarts } from "../contract/adapter.js";
import { placeIn } from "../contract/document.js";
import { type Event, type History, refusalOf } from "../contract/history.js";
import type { OperationName } from "../contract/operations/index.js";
import { KEYS } from "../store/keys.js";
import type { Attempt } from "../store/records.js";
import { type Breakdown, checkHealth, hasParallelWrites } from "../workloads/health.js";
import { checkAcknowledgements, checkMappings } from "../workloads/profile-check.js";
import { type Connected, RepError } from "../workloads/workload.js";
import { requireArtifact } from "./evidence.js";
import { type Incident, recordIncidents } from "./incidents.js";
import { adapterOf, ownerOf, type Repetition } from "./repetition.js";

// A failure counts against the brain only if the server works, or if this very repetition broke it.

const PAUSES_MS = [500, 2000];
/** How long other repetitions leave to the one that broke a server, to say so. */
const CLAIM_MS = 500;
const BROKE_ALONE = "the server stopped working while it had no other caller";

/** For each server, the operations that have been seen to work: a write that was taken, a read that showed one. */
const proven = new WeakMap<Adapter, Set<OperationName | undefined>>();

const showsWork = ({ operation, outcome, result }: Event): boolean =>
  operation === "ingest" ? outcome === "ok" : result.items.some(({ own }) => own);

export function noteWork(adapter: Adapter, history: History): void {
  const operations = proven.get(adapter) ?? new Set();
  proven.set(adapter, operations);
  for (const { operation } of history.filter(showsWork)) operations.add(operation);
}

/** A server may say "not now" in words that we do not know. Then the same call works a little later. */
async function requireRepeat({ session }: Connected, symptom: Event): Promise<void> {
  const { operation, args, tool, error } = symptom;
  if (!operation || refusalOf(symptom) === undefined) return;
  const again = await session.ask(operation, { ...args, domain: placeIn(args).domain }, { by: "health" });
  if (again.outcome === "ok") throw new ConnectionError(`${tool} refused a call, and took it later: ${error}`);
}

/** The server gets an empty store. The repetition fails if it is the cause, and is otherwise made again. */
async function renew(
  rep: Repetition,
  attempt: Attempt,
  { reason, error }: Breakdown,
  isSuspect: boolean,
): Promise<void> {
  const { env, store, run, ref, request } = rep;
  const adapter = await adapterOf(rep);
  const wasAlone = request.concurrency === 1 || env.queue.isSerial || ownerOf(rep) !== undefined;
  if (!wasAlone) env.queue.isSerial = true;
  await adapter.renew();
  await recordIncidents(store, run, adapter.life, ref.test_id, [
    { kind: "breakdown", test_id: ref.test_id, detail: reason, error },
  ]);
  if (wasAlone && (isSuspect || attempt.previous?.startsWith(BROKE_ALONE))) return;
  throw new ConnectionError(`${wasAlone ? BROKE_ALONE : "the server stopped working"}: ${reason}`);
}

/** A server that is not ours to restart stays broken, so only the repetition that broke it fails. */
async function report(
  { store, run, ref }: Repetition,
  { reason, error }: Breakdown,
  isSuspect: boolean,
): Promise<void> {
  const key = KEYS.breakdown(run.run_id, run.epoch);
  if (!isSuspect && !(await store.readArtifact(key))) await sleep(CLAIM_MS);
  const isFirst = await store.createArtifact(key, {
    kind: "breakdown",
    test_id: ref.test_id,
    detail: reason,
    error,
  } satisfies Incident);
  if (isFirst && isSuspect) return;
  const { test_id } = await requireArtifact<Incident>(store, key);
  throw new RepError(
    "infrastructure",
    `the server has not worked since ${test_id} ran: ${reason}; mend it, then resume`,
  );
}

/** The attempt's events so far, those of earlier steps included. */
const historyOf = async ({ earlier, session }: Connected): Promise<History> => [
  ...((await earlier?.()) ?? []),
  ...session.history,
];

/** Throws unless the brain may be blamed for `symptom`. */
export async function confirmBlame(
  rep: Repetition,
  attempt: Attempt,
  context: Connected,
  symptom: Event,
): Promise<void> {
  const { store, run, request } = rep;
  const { target } = request;
  // A server that has ended, or does not start, may have met bad luck. It is blamed if it does so again.
  if (symptom.crash || symptom.lifecycle) {
    if (attempt.tries === 1) throw new ConnectionError(`${symptom.crash ?? symptom.error}`);
    return;
  }
  if (target.ops) checkAcknowledgements(context, await historyOf(context));
  if (showsWork(symptom)) return target.ops && checkMappings(context, symptom);
  const adapter = await adapterOf(rep);
  const isKnown = await store.readArtifact(KEYS.breakdown(run.run_id, run.epoch));
  // More tries do not mend a read that is mapped wrongly, and each waits for the index.
  const isUntried = target.ops && !refusalOf(symptom) && !proven.get(adapter)?.has(symptom.operation);
  const breakdown = await checkHealth(context, symptom, isKnown || isUntried ? [] : PAUSES_MS);
  checkRestarts(adapter, attempt.incarnation);
  if (!breakdown) {
    if (target.ops) await checkMappings(context, symptom);
    return attempt.tries === 1 ? requireRepeat(context, symptom) : undefined;
  }

  const hasWorked = breakdown.blind ? proven.get(adapter)?.has(breakdown.blind) : proven.get(adapter)?.size || isKnown;
  const isSuspect = hasParallelWrites(await historyOf(context));
  if (hasWorked)
    return isDisposable(target) ? renew(rep, attempt, breakdown, isSuspect) : report(rep, breakdown, isSuspect);
  // No case has broken a server that never worked. The cause is its profile, or without one the server itself.
  if (target.ops || run.epoch > 1)
    throw new RepError(
      "infrastructure",
      `${breakdown.reason}; \`brainproof doctor\` tells whether the profile is the cause`,
    );
}
