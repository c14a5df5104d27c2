import { type Document, type Place, placeIn, placeOf } from "../contract/document.js";
import { type Arguments, type Call, type Completed, type Event, isAnswered, notOk } from "../contract/history.js";
import { isWrite, OPERATIONS, type OperationName, takesStoredId } from "../contract/operations/index.js";
import type { Write } from "./ledger.js";
import { canFetch } from "./mappings.js";
import type { Inspector } from "./observe.js";
import { type Proof, proveOwnership } from "./ownership.js";

// Every write of a session passes through here: it is journaled, and a delete or an update needs proof of ownership.

export interface Writer extends Inspector {
  /** Sends an operation as it is. `id` is the server's. With `now`, it does not wait for a busy server. */
  send(operation: OperationName, args: Arguments, id?: string, now?: boolean): Promise<Completed>;
  /** Makes an event of what `act` does. */
  record(operation: OperationName, args: Arguments, act: () => Promise<Completed>): Promise<Event>;
}

/** `absent`: it is not there. `unseen`: it was acknowledged, and a search does not find it. */
export type Removal = { status: "deleted" | "absent" | "unseen" } | { status: "left"; reason: string };

export const needsProof = (operation: OperationName): boolean => isWrite(operation) && takesStoredId(operation);

async function store(
  { capabilities, ledger, send }: Writer,
  operation: OperationName,
  args: Arguments,
): Promise<Completed> {
  const place = placeIn(args);
  ledger.noteSent({ ...place, title: args.title });
  const completed = await send(operation, args);
  const { outcome, result } = completed;
  if (outcome !== "ok") return completed;

  // A server that answers with the id of another of our documents has recognised a duplicate.
  const original = result.id && ledger.holderOf(result.id, capabilities.domains ? place.domain : undefined);
  if (original && original !== place.source_id) Object.assign(result, { duplicate: true, duplicate_of: original });
  result.duplicate_of &&= ledger.sourceIdOf(result.duplicate_of, place.domain) ?? result.duplicate_of;

  const kept = capabilities.ids === "kept";
  if (!kept && !result.duplicate) await ledger.record({ ...place, server_id: result.id });
  if (result.duplicate && (kept || (capabilities.ids === "assigned" && !ledger.idsOf(place).length))) {
    const isCopy = ({ source_id, content }: Document): boolean =>
      source_id !== place.source_id && content === args.content;
    const ofOurs = result.duplicate_of ? ledger.sourceIdOf(result.duplicate_of) : ledger.corpus.documents.some(isCopy);
    if (!ofOurs) await ledger.record({ ...place, state: "merged" });
  }
  return completed;
}

const leftAlone = ({ source_id }: Place, doubt = "its id has changed"): Completed =>
  notOk("unavailable", `${source_id} was left alone, because ${doubt}`);

/** Sends a delete or an update for one id. The journal says if it may have freed that id. */
async function changeId(
  writer: Writer,
  operation: OperationName,
  args: Arguments,
  id: string,
  now: boolean,
): Promise<Completed> {
  if (writer.capabilities.ids === "kept") return writer.send(operation, args, id, now);
  if (OPERATIONS[operation].effect !== "removes") {
    const updated = await writer.send(operation, args, id, now);
    const server_id = updated.result.id ?? id;
    if (server_id !== id) await writer.ledger.record({ ...placeIn(args), server_id });
    return updated;
  }
  const note = (state: Write["state"]): Promise<void> =>
    writer.ledger.record({ ...placeIn(args), server_id: id, state });
  await note("deleting");
  const completed = await writer.send(operation, args, id, now);
  const { outcome, result } = completed;
  await note(outcome === "unknown" ? "deleting" : outcome === "ok" && result.deleted !== false ? "deleted" : undefined);
  return completed;
}

/** Sends a delete or an update for each id that is shown to be the document's. With none, nothing is sent. */
async function changeAll(
  writer: Writer,
  operation: OperationName,
  args: Arguments,
  proof: Proof,
  now: boolean,
): Promise<Completed> {
  const { turns } = writer;
  // A number may be a position in a list, which every delete shifts. So no other comes between its proof and its use.
  async function changeNumber(id: string): Promise<Completed> {
    const { ids, doubt } = proof.deletes === turns.deletes ? proof : await proveOwnership(writer, placeIn(args));
    if (!ids.includes(id)) return leftAlone(placeIn(args), doubt);
    return changeId(writer, operation, args, id, true).finally(() => {
      if (OPERATIONS[operation].effect === "removes") turns.deletes++;
    });
  }
  const calls: Call[] = [];
  let last: Completed = { outcome: "ok", result: { items: [], ...OPERATIONS[operation].read([]) }, calls };
  for (const id of proof.ids) {
    last = await (/^\d+$/.test(id) ? turns.take(() => changeNumber(id)) : changeId(writer, operation, args, id, now));
    calls.push(...last.calls);
    if (last.outcome !== "ok") break;
  }
  return { ...last, calls };
}

/**
 * A proof grows old while a busy server is waited for, so it is made again. Where the proofs themselves use up the
 * server's allowance, the third is followed by a wait, unless the id is a number, which a server may give out again.
 */
async function change(writer: Writer, operation: OperationName, args: Arguments, first: Proof): Promise<Completed> {
  const calls: Call[] = [];
  for (let [proof, proofs] = [first, 1]; ; proofs++) {
    const completed = await changeAll(writer, operation, args, proof, proofs < 3);
    calls.push(...completed.calls);
    if (!completed.busy || completed.outcome !== "unavailable") return { ...completed, calls };
    proof = await proveOwnership(writer, placeIn(args));
    if (proof.doubt) return { ...leftAlone(placeIn(args), proof.doubt), calls };
  }
}

/** Does what has to come before a write, and returns the function that sends it. */
export async function prepareWrite(
  writer: Writer,
  operation: OperationName,
  args: Arguments,
): Promise<() => Promise<Completed>> {
  const place = placeIn(args);
  const content = args.content === undefined ? undefined : `${args.content}`;
  const foreseen = content === undefined || writer.ledger.writesAt(place).some((write) => write.content === content);
  if (!foreseen) await writer.ledger.record({ ...place, content });

  if (needsProof(operation)) {
    const proof = await proveOwnership(writer, place);
    return async () => (proof.doubt ? leftAlone(place, proof.doubt) : change(writer, operation, args, proof));
  }
  // A write can replace an earlier document of ours, and with it whatever the server has merged into that.
  const write = { ...place, title: args.title };
  for (const proven = new Set<string>(); ; ) {
    const earlier = writer.ledger.replacedBy(write).find((each) => !proven.has(placeOf(each)));
    if (!earlier) return () => store(writer, operation, args);
    const { presence, shared, doubt } = await proveOwnership(writer, earlier, 1);
    if (shared) return async () => leftAlone(earlier, doubt);
    if (presence === "absent") writer.ledger.noteGone(earlier, write);
    proven.add(placeOf(earlier));
  }
}

/** Deletes a document if it is shown to be ours. A delete whose reply is lost is tried once more, after a new proof. */
export async function removeDocument(writer: Writer, { domain, source_id }: Place, tries = 2): Promise<Removal> {
  const { capabilities, ledger } = writer;
  const place = { domain, source_id };
  const proof = await proveOwnership(writer, place);
  const { presence, ids, doubt } = proof;
  const deletes = ids.length > 0 && capabilities.operations.delete;
  const event = deletes
    ? await writer.record("delete", place, () => change(writer, "delete", place, proof))
    : undefined;
  if (event?.outcome === "unknown" && !event.reason && tries > 1) return removeDocument(writer, place, tries - 1);
  if (doubt || (event && !isAnswered(event))) return { status: "left", reason: `${doubt ?? event?.error}` };
  if (event?.result.deleted) return { status: "deleted" };
  if (presence === "absent")
    return { status: !canFetch(capabilities) && ledger.idsOf(place).some(({ state }) => !state) ? "unseen" : "absent" };
  if (!event) return { status: "left", reason: "the target cannot delete" };

  // Where the server says that it did not delete the document, a second look tells whether it is there.
  const accepted = event.outcome === "ok" && (event.result.deleted === undefined || presence === "unknown");
  if (accepted && presence === "present") return { status: "deleted" };
  if (accepted || (await proveOwnership(writer, place)).presence === "absent") return { status: "absent" };
  return { status: "left", reason: `${event.tool} did not delete it${event.error ? `: ${event.error}` : ""}` };
}
