import type { Capabilities } from "../contract/adapter.js";
import { CANARY, type Place } from "../contract/document.js";
import { type Arguments, type Event, replyOf } from "../contract/history.js";
import type { Item } from "../contract/operation.js";
import type { OperationName } from "../contract/operations/index.js";
import type { Ledger } from "./ledger.js";
import { fieldsOf } from "./mapping-schema.js";
import { CROWDED, ownTextQuery } from "./probe.js";
import type { Target } from "./profile.js";
import type { Turns } from "./turns.js";

// The reads that find a document on the server. `ownership.ts` decides what they prove.

/** What a proof works with. */
export interface Inspector {
  target: Target;
  capabilities: Capabilities;
  ledger: Ledger;
  turns: Turns;
  /** Whether a write may have landed without its id reaching the journal. */
  interrupted: boolean;
  /** Reads with no interpretation of the reply. `id` is the server's. */
  read(operation: OperationName, args: Arguments, id?: string): Promise<Event>;
  signal?: AbortSignal;
}

/** What a read showed; the read itself if it failed; nothing if the target does not have it. */
type Seen = Item[] | Event | undefined;

export const serverIdOf = ({ id, server_id = id }: Item): string => server_id;

async function readAll(reads: (() => Promise<Event>)[]): Promise<Seen> {
  const items: Item[] = [];
  for (const read of reads) {
    const event = await read();
    if (event.outcome !== "ok") return event;
    items.push(...event.result.items);
  }
  return items;
}

const fetchAll = async ({ capabilities, read }: Inspector, place: Place, ids: string[]): Promise<Seen> =>
  capabilities.operations.fetch && readAll(ids.map((id) => () => read("fetch", { ...place }, id)));

/** Searches for each text of some documents by its most distinctive word, and by its token if that word is not one. */
async function searchFor(
  { capabilities, ledger, read }: Inspector,
  { domain }: Place,
  sourceIds: string[],
): Promise<Seen> {
  const texts = sourceIds.flatMap((id) => ledger.textsOf(id));
  const words = texts.flatMap((content) => {
    const probe = ledger.probeOf({ content });
    return [probe?.word ?? [], probe?.fresh ? [] : (ledger.tokenIn(content) ?? [])].flat();
  });
  const searches = [...new Set(words)].map(
    (query) => () => read("search", { domain, query, ...(!CANARY.test(query) && { limit: CROWDED }) }),
  );
  for (const text of capabilities.keywords ? [] : texts.filter(Boolean))
    searches.push(() => read("search", { domain, query: ownTextQuery(text, capabilities.limits), limit: CROWDED }));
  return capabilities.operations.search && searches.length ? readAll(searches) : undefined;
}

/** A refused write may have been stored all the same, and an update or a delete may have given a document another id. */
function mayBeElsewhere(ledger: Ledger, place: Place, fetched: Seen): boolean {
  const ids = ledger.idsOf(place);
  if (!ids.length) return ledger.writesAt(place).at(-1)?.state !== "merged";
  const isItsText = ({ text }: Item): boolean =>
    !!text && ledger.textsOf(place.source_id).some((own) => own.includes(text));
  return Array.isArray(fetched) && ids.some(({ state }) => !state) && !fetched.some(isItsText);
}

/** Many servers refuse a fetch of what they do not have. Where the profile describes that reply, no other stands for it. */
function mayMeanMissing({ target }: Inspector, failed: Event): boolean {
  const mapping = target.ops?.fetch;
  return !!replyOf(failed) && !(mapping && (mapping.when.missing || fieldsOf(mapping).includes("found")));
}

/** What the server holds under a document's ids, or else with its text. */
export async function observe(inspector: Inspector, place: Place): Promise<Seen> {
  const { capabilities, ledger } = inspector;
  const kept = capabilities.ids === "kept";
  const known = kept ? [place.source_id] : ledger.idsOf(place).map(({ server_id }) => server_id);
  const fetched = await fetchAll(inspector, place, known);
  const idMayBeLost =
    !kept && (inspector.interrupted || capabilities.ids === "none" || mayBeElsewhere(ledger, place, fetched));
  if (Array.isArray(fetched) ? !idMayBeLost : fetched && !mayMeanMissing(inspector, fetched)) return fetched;

  const results = await searchFor(inspector, place, [place.source_id]);
  if (!Array.isArray(results)) return results ?? fetched;
  const hasMoved = ({ id, text = "" }: Item): boolean =>
    idMayBeLost && ledger.textsOf(place.source_id).includes(text) && !ledger.textsOf(id).includes(text);
  const isIt = (item: Item): boolean =>
    item.own
      ? item.id === place.source_id || hasMoved(item)
      : known.includes(item.id) || (idMayBeLost && ledger.hasToken(item));
  const found = results.filter(isIt);
  if (!Array.isArray(fetched) && !found.length) {
    const replaced = (await searchFor(inspector, place, ledger.namesakesOf(place.source_id))) ?? [];
    if (!Array.isArray(replaced)) return replaced;
    found.push(...replaced.filter(isIt));
  }
  if (!fetched) return found;
  // An index can be out of date or show a part of the text, so where there is a fetch, it has the last word.
  if (!Array.isArray(fetched)) return found.length ? fetched : [];
  const more = await fetchAll(
    inspector,
    place,
    [...new Set(found.map(serverIdOf))].filter((id) => !known.includes(id)),
  );
  return Array.isArray(more) ? [...fetched, ...more] : more;
}
