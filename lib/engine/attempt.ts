import { setMaxListeners } from "node:events";
import { Ledger, type Write } from "../adapters/ledger.js";
import { Session } from "../adapters/session.js";
import type { Corpus } from "../checks/corpus.js";
import { ConnectionError } from "../contract/adapter.js";
import type { History } from "../contract/history.js";
import { OPERATIONS } from "../contract/operations/index.js";
import { messageOf } from "../input/errors.js";
import { KEYS } from "../store/keys.js";
import type { Attempt } from "../store/records.js";
import { type Context, RepError } from "../workloads/workload.js";
import type { Log, LogArtifact, Trace } from "./artifacts.js";
import { readSeries } from "./evidence.js";
import { recordIncidents } from "./incidents.js";
import { newLease, RENEWAL_MS } from "./lease.js";
import { logName, writeLog } from "./logs.js";
import { meteredModel } from "./metered-model.js";
import { adapterOf, type Repetition } from "./repetition.js";

/** Keeps an attempt's record small. One unsettled write is enough to bring a resume back for all. */
export const MAX_UNSETTLED = 100;

/** An attempt while one step holds its lease. */
export interface Leased {
  attempt: Attempt;
  log: Log;
  /** Aborts when the run is stopped or the lease is lost. */
  signal: AbortSignal;
}

/** The source ids of acknowledged writes that no later event has shown or deleted, newest first. A server may have queued them. */
export function unseenWrites({ request }: Repetition, history: History): string[] {
  const unseen = new Set<string>();
  for (const { operation, outcome, subject = "", result } of request.target.index_wait_s ? history : []) {
    const effect = operation && outcome === "ok" && OPERATIONS[operation].effect;
    if (effect === "stores" && !result.duplicate) unseen.add(subject);
    if (effect === "removes") unseen.delete(subject);
    for (const { id } of result.items) unseen.delete(id);
  }
  return [...unseen].reverse();
}

class LeaseLost extends Error {}

/**
 * Takes the lease, runs `work`, and stores the attempt with the changes that `work` returns. If `work` throws, the
 * attempt is abandoned. Returns nothing if someone else took the attempt first or took it over.
 */
export async function withLease(
  rep: Repetition,
  taken: Omit<Attempt, "lease">,
  work: (leased: Leased) => Promise<Partial<Attempt>>,
  { stoppable = true }: { stoppable?: boolean } = {},
): Promise<Attempt | undefined> {
  const { store, ref } = rep;
  const lease = newLease();
  let attempt: Attempt = { ...taken, lease };
  let writing: Promise<unknown> = Promise.resolve();
  /** One write at a time, so that a renewal and the release do not race for a revision. */
  function write(changes: Partial<Attempt>): Promise<boolean> {
    const written = writing.then(async () => {
      const next = { ...attempt, ...changes, revision: attempt.revision + 1 };
      if (!(await store.putAttempt(next))) return false;
      attempt = next;
      return true;
    });
    writing = written.catch(() => {});
    return written;
  }
  if (!(await write({}))) return undefined;

  const controller = new AbortController();
  // Each of a step's overlapping calls listens to it.
  setMaxListeners(0, controller.signal);
  const follow = (): void => controller.abort(rep.signal?.reason);
  if (stoppable) rep.signal?.addEventListener("abort", follow);
  async function renew(): Promise<void> {
    if (!(await write({ lease: newLease(lease.id) }))) controller.abort(new LeaseLost());
    const stop = stoppable && (await store.getRun(ref.run_id))?.stop;
    if (stop) controller.abort(new RepError("infrastructure", stop.reason));
  }
  // A renewal that fails is tried again; the lease outlasts several.
  const timer = setInterval(() => renew().catch(() => {}), RENEWAL_MS);

  const log: Log = { trace: [], history: [] };
  let changes: Partial<Attempt>;
  let failure: unknown;
  try {
    if (stoppable) rep.signal?.throwIfAborted();
    changes = await work({ attempt, log, signal: controller.signal });
  } catch (error) {
    failure = controller.signal.aborted ? controller.signal.reason : error;
    // Such a write may still land, or may have landed under an id that we never learnt.
    const open = log.history.flatMap(
      ({ operation, reason, subject }) => (operation === "ingest" && reason && subject) || [],
    );
    const unsettled = [...(attempt.unsettled ?? []), ...open, ...unseenWrites(rep, log.history)].slice(
      0,
      MAX_UNSETTLED,
    );
    const interruption = attempt.interruption ?? messageOf(failure);
    changes = attempt.phase === "queried" ? {} : { phase: "abandoned", interruption, unsettled };
  } finally {
    clearInterval(timer);
    rep.signal?.removeEventListener("abort", follow);
  }
  await recordIncidents(store, rep.run, (await adapterOf(rep)).life, ref.test_id);
  if (!(await write({ ...changes, lease: null }))) return undefined;
  if (failure === undefined) return attempt;
  await writeLog<LogArtifact>(store, KEYS.abandoned(ref, attempt.number), { ...log, reason: messageOf(failure) });
  if (failure instanceof ConnectionError) return attempt;
  throw failure;
}

/** The repetition as its workload sees it. Model calls go into `trace`. */
export async function contextOf(rep: Repetition, trace: Trace = rep.trace, signal = rep.signal): Promise<Context> {
  const { env, ref, request, testCase, deadline, longestWaitMs, onWork } = rep;
  return {
    ...{ testCase, settings: request, draw: { ...ref, seed: request.seed }, signal, deadline, longestWaitMs, onWork },
    capabilities: await env.capabilities(ref.run_id),
    model: (role, index) => meteredModel(rep, role, trace, index),
  };
}

/** Opens the attempt's session with the target. Its events go into the log that will be stored under `key`. */
export async function openSession(
  rep: Repetition,
  { attempt, log, signal }: Leased,
  corpus: Corpus,
  key: string,
): Promise<Session> {
  const { env, store, ref } = rep;
  const { target } = rep.request;
  const keyOf = (n: number): string => KEYS.write(ref, attempt.number, n);
  const entries = await readSeries((n) => store.readArtifact<Write>(keyOf(n)));
  let count = entries.length;
  let writing = Promise.resolve();
  // In order, so that the series has no gap whenever it is cut short.
  const append = (write: Write): Promise<void> =>
    (writing = writing.then(async () => void (await store.createArtifact(keyOf(++count), write))));
  return new Session({
    ...{ adapter: await adapterOf(rep), target, capabilities: await env.capabilities(ref.run_id), ref, signal },
    ledger: new Ledger(corpus, { entries, append }),
    log: { ...log, name: logName(key) },
    interrupted: attempt.phase === "abandoned",
  });
}
