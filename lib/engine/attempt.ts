import { ConnectionError } from "../adapters/mcp/connection.js";
import { idsOf } from "../adapters/profile.js";
import { Session, type Write } from "../adapters/session.js";
import type { Corpus } from "../cases/corpus.js";
import { messageOf } from "../input/errors.js";
import { KEYS } from "../store/keys.js";
import type { Attempt } from "../store/records.js";
import { type Trace, type TraceArtifact, toolCallsOf } from "./artifacts.js";
import { readSeries } from "./evidence.js";
import { newLease, RENEWAL_MS } from "./lease.js";
import { RepError, type Repetition } from "./repetition.js";

/** How long a step waits before it looks again at an attempt that someone else holds. */
export const BUSY_MS = 1000;

/** Keeps an attempt's record small. One unsettled write is enough to bring a resume back for all. */
export const MOST_UNSETTLED = 100;

/** An attempt while one step holds its lease. */
export interface Held {
  attempt: Attempt;
  trace: Trace;
  /** Aborts when the run is stopped or the lease is lost. */
  signal: AbortSignal;
}

class LeaseLost extends Error {}

/**
 * Takes the lease, runs `work`, and stores the attempt with the changes that `work` returns. If `work` throws, the
 * attempt is abandoned. Returns nothing if someone else took the attempt first or took it over.
 */
export async function holding(
  rep: Repetition,
  taken: Omit<Attempt, "lease">,
  work: (held: Held) => Promise<Partial<Attempt>>,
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
  const follow = (): void => controller.abort(rep.signal?.reason);
  if (stoppable) rep.signal?.addEventListener("abort", follow);
  async function renew(): Promise<void> {
    if (!(await write({ lease: newLease(lease.id) }))) controller.abort(new LeaseLost());
    const stop = stoppable && (await store.getRun(ref.run_id))?.stop;
    if (stop) controller.abort(new RepError("infrastructure", stop.reason));
  }
  // A renewal that fails is tried again; the lease outlasts several.
  const timer = setInterval(() => renew().catch(() => {}), RENEWAL_MS);

  const trace: Trace = [];
  let changes: Partial<Attempt>;
  let failure: unknown;
  try {
    if (stoppable) rep.signal?.throwIfAborted();
    changes = await work({ attempt, trace, signal: controller.signal });
  } catch (error) {
    failure = controller.signal.aborted ? controller.signal.reason : error;
    const timedOut = toolCallsOf(trace).filter(
      ({ operation, error }) => operation === "ingest" && /timed out/.test(`${error}`),
    );
    const unsettled = [...(attempt.unsettled ?? []), ...timedOut.flatMap(({ subject }) => subject ?? [])].slice(
      0,
      MOST_UNSETTLED,
    );
    const interruption = attempt.interruption ?? messageOf(failure);
    changes = attempt.phase === "queried" ? {} : { phase: "abandoned", interruption, unsettled };
  } finally {
    clearInterval(timer);
    rep.signal?.removeEventListener("abort", follow);
  }
  if (!(await write({ ...changes, lease: null }))) return undefined;
  if (failure === undefined) return attempt;
  await store.createArtifact(KEYS.abandoned(ref, attempt.number), {
    trace,
    reason: messageOf(failure),
  } satisfies TraceArtifact);
  if (failure instanceof ConnectionError) return attempt;
  throw failure;
}

/** Opens the attempt's session with the target. What it writes beyond the corpus goes into the attempt's journal. */
export async function openSession(rep: Repetition, held: Held, corpus: Corpus): Promise<Session> {
  const { env, store, ref, request } = rep;
  const keyOf = (n: number): string => KEYS.write(ref, held.attempt.number, n);
  const journaled = request.mode === "model" || idsOf(request.target) !== "kept";
  const writes = journaled ? await readSeries<Write>(store, keyOf) : [];
  let entries = writes.length;
  let writing = Promise.resolve();
  return new Session({
    target: request.target,
    tools: (await env.plan(ref.run_id)).tools,
    connection: await env.connection(request.target),
    scope: { run: ref.run_id, case: ref.test_id, rep: `${ref.rep}` },
    documents: corpus.documents,
    writes,
    // In order, so that the series has no gap whenever it is cut short.
    journal: (write) =>
      (writing = writing.then(async () => void (await store.createArtifact(keyOf(++entries), write)))),
    record: (call) => held.trace.push(call),
    signal: held.signal,
  });
}

/** Throws if the server has been restarted under an attempt, since a miss would then say nothing about the brain. */
export async function checkIncarnation(rep: Repetition, attempt: Attempt): Promise<void> {
  const connection = await rep.env.connection(rep.request.target);
  if (connection.incarnation() !== attempt.incarnation)
    throw new ConnectionError("the server was restarted during the attempt");
}

/** Like `Promise.all`, but a failure is thrown only when every call has ended, so that none lands after the clean-up. */
export async function allEnded<T>(calls: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(calls);
  return Promise.all(calls);
}
