import { KEYS } from "../store/keys.js";
import type { Attempt } from "../store/records.js";
import { excerpt } from "../system/plain-text.js";
import { removeDocuments } from "../workloads/remove.js";
import { asStored, stampsFor } from "../workloads/stamps.js";
import { contextOf, type Leased, openSession, withLease } from "./attempt.js";
import { writeLog } from "./logs.js";
import { corpusOf, ownerOf, type Repetition } from "./repetition.js";

/** How many of the documents that are left a record names. */
export const MAX_LEFT_LISTED = 20;

async function removeAll(rep: Repetition, leased: Leased): Promise<Partial<Attempt>> {
  const { store, ref, run } = rep;
  const { attempt, log } = leased;
  const key = KEYS.cleanUp(ref, attempt.number);
  const corpus = await corpusOf(rep);
  const session = await openSession(rep, leased, asStored(corpus, stampsFor(await contextOf(rep), corpus)), key);
  const places = session.ledger.places().length;
  const current = attempt.epoch === run.epoch;

  // Where nothing can be deleted, only an attempt that was cut short may have written less than it meant to.
  const { operations, ids } = session.capabilities;
  if (!operations.delete && current && attempt.phase === "queried" && ids === "kept") return { written: places };

  const from = attempt.cleaned ?? 0;
  const { left, absent, undeleted, pausedAt } = await removeDocuments(session, from, rep);
  await writeLog(store, key, log);
  const late = absent.filter(({ source_id, unseen }) => unseen || attempt.unsettled?.includes(source_id));
  const listed = [
    ...left.map(({ source_id, reason }) => ({ source_id, reason: excerpt(reason, 200) })),
    ...(current ? late : []).map(({ source_id }) => ({ source_id, reason: "it was not found, and may still arrive" })),
  ];
  return {
    written: (from && attempt.written - (places - from)) + left.length + (places - (pausedAt ?? places)),
    left: [...((from && attempt.left) || []), ...listed].slice(0, MAX_LEFT_LISTED),
    late: current ? (attempt.late ?? 0) + late.length : 0,
    undeleted: (from && (attempt.undeleted ?? 0)) + undeleted || undefined,
    cleaned: pausedAt,
    unsettled: pausedAt ? attempt.unsettled : undefined,
  };
}

/**
 * Deletes what an attempt wrote, and nothing else. In the attempt that it returns, `written` counts what is left,
 * and `cleaned` is set if the deadline cut the work short. Returns nothing if someone else holds the attempt.
 * The `last` clean-up also counts the writes that may yet land, so that a resume comes back for them.
 */
export async function removeWrites(
  rep: Repetition,
  attempt: Attempt,
  { last = false }: { last?: boolean } = {},
): Promise<Attempt | undefined> {
  const owner = ownerOf(rep);
  async function work(leased: Leased): Promise<Partial<Attempt>> {
    // A server of the repetition's own goes with all that it holds.
    if (owner) return { written: 0, unsettled: undefined };
    const changes = await removeAll(rep, leased);
    return last && !changes.cleaned ? { ...changes, written: (changes.written ?? 0) + (changes.late ?? 0) } : changes;
  }
  const phase = attempt.phase === "queried" ? "queried" : "abandoned";
  const cleaned = await withLease(rep, { ...attempt, phase }, work, { stoppable: false });
  if (owner && cleaned) await rep.env.release(owner);
  return cleaned;
}
