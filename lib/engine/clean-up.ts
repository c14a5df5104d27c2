import { ConnectionError, ProfileMismatch } from "../adapters/mcp/connection.js";
import { idsOf } from "../adapters/profile.js";
import type { Session, Write } from "../adapters/session.js";
import type { Reading } from "../adapters/trace.js";
import { placeOf, writesOf } from "../cases/corpus.js";
import { KEYS } from "../store/keys.js";
import type { Attempt } from "../store/records.js";
import type { CorpusArtifact, TraceArtifact } from "./artifacts.js";
import { BUSY_MS, type Held, holding, openSession } from "./attempt.js";
import { requireArtifact } from "./evidence.js";
import { canFetch, lookUp, type Probe, probesOf } from "./lookup.js";
import { goTo, openRepetition, type Repetition, type Step } from "./repetition.js";

const BY_HARNESS = { by: "harness" } as const;

/** After so many deletes in a row with no reply, the server is taken to be gone. */
const UNANSWERED = 3;

/** `deleted`: the server says that it removed the document. `absent`: it is not there, for whatever reason. */
type Removal = "deleted" | "absent" | "left" | "unanswered";

async function remove(session: Session, write: Write, probe: () => Probe | undefined): Promise<Removal> {
  const { domain, source_id } = write;
  let ids = session.serverIdsOf(domain, source_id);
  if (!ids.length) {
    // The server's id never reached us, so the document has to be found by its text.
    const { presence, reading } = await lookUp(session, write, probe(), BY_HARNESS);
    if (presence !== "present") return presence === "absent" ? "absent" : "left";
    ids = (reading?.items ?? []).flatMap((item) => (item.id === source_id && item.server_id) || []);
  }
  const replies: Reading[] = [];
  for (const id of session.mappings.delete ? ids : [])
    replies.push(await session.perform("delete", { domain, source_id, id }, BY_HARNESS));
  if (replies.length && replies.every(({ refused, deleted }) => !refused && deleted !== false)) {
    return replies.some(({ deleted }) => deleted) ? "deleted" : "absent";
  }
  // A server may refuse to delete what it does not have, and may also refuse what it has.
  const { presence, reading } = await lookUp(session, write, canFetch(session) ? undefined : probe(), BY_HARNESS);
  const denied = replies.length > 0 && replies.every(({ deleted }) => deleted === false);
  return (presence === "absent" && !reading?.refused) || (presence === "unknown" && denied) ? "absent" : "left";
}

function unanswered(error: unknown): Removal {
  if (error instanceof ConnectionError || error instanceof ProfileMismatch) return "unanswered";
  throw error;
}

async function removeAll(rep: Repetition, held: Held): Promise<Partial<Attempt>> {
  const { store, ref, request, deadline = Number.POSITIVE_INFINITY } = rep;
  const { attempt } = held;
  const corpus = await requireArtifact<CorpusArtifact>(store, KEYS.corpus(ref));
  const session = await openSession(rep, held, corpus);
  const planned: Write[] = writesOf(corpus);
  const writes = [...new Map([...session.writes, ...planned].map((write) => [placeOf(write), write])).values()];
  const current = attempt.epoch === rep.run.epoch;
  // Where nothing can be deleted, only an attempt that was cut short may have written less than it meant to.
  if (!session.mappings.delete && current && attempt.phase === "queried" && idsOf(request.target) === "kept") {
    return { written: writes.length };
  }

  const probeOf = probesOf(corpus);
  let done = attempt.cleaned ?? 0;
  let left = done && attempt.written - (writes.length - done);
  let late = current ? (attempt.late ?? 0) : 0;
  let silence = 0;
  for (const { content = "", ...write } of writes.slice(done)) {
    const removal = await remove(session, write, () => probeOf({ content })).catch(unanswered);
    silence = removal === "unanswered" ? silence + 1 : 0;
    if (removal === "left" || silence) left++;
    else if (removal === "absent" && current && attempt.unsettled?.includes(write.source_id)) late++;
    if (++done < writes.length && (silence === UNANSWERED || Date.now() >= deadline)) break;
  }
  await store.createArtifact(KEYS.cleanUp(ref, attempt.number), { trace: held.trace } satisfies TraceArtifact);
  const paused = done < writes.length && silence < UNANSWERED;
  return {
    written: left + writes.length - done,
    late,
    ...(paused ? { cleaned: done } : { cleaned: undefined, unsettled: undefined }),
  };
}

/**
 * Deletes what an attempt wrote, and nothing else. In the attempt that it returns, `written` counts what is left,
 * and `cleaned` is set if the deadline cut the work short. Returns nothing if someone else holds the attempt.
 * The `last` clean-up also counts the writes that may yet land, so that a resume comes back for them.
 */
export function removeWrites(
  rep: Repetition,
  attempt: Attempt,
  { last = false }: { last?: boolean } = {},
): Promise<Attempt | undefined> {
  async function work(held: Held): Promise<Partial<Attempt>> {
    const changes = await removeAll(rep, held);
    return last && !changes.cleaned ? { ...changes, written: (changes.written ?? 0) + (changes.late ?? 0) } : changes;
  }
  return holding(rep, { ...attempt, phase: attempt.phase === "queried" ? "queried" : "abandoned" }, work, {
    stoppable: false,
  });
}

/** Runs after a pass, a failure, an error or a cancel. What it cannot remove is counted, and a resume tries again. */
export const cleanUp: Step = async (env, ref, bounds) => {
  const stored = await env.store.getAttempt(ref);
  if (!stored?.written && !stored?.late) return goTo("done");
  if (env.isHeld(stored.lease)) return goTo("clean-up", BUSY_MS);
  const attempt = await removeWrites(await openRepetition(env, ref, bounds), stored, { last: true });
  if (!attempt) return goTo("clean-up", BUSY_MS);
  return goTo(attempt.cleaned ? "clean-up" : "done");
};
