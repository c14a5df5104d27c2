import type { Item } from "../../contract/operation.js";
import { CHARACTERS_PER_TOKEN } from "../../contract/operations/pack.js";
import { counted } from "../../system/plain-text.js";
import { contrast } from "../check-result.js";
import { idsOfItems, listedIds } from "../script/check.js";
import { offers, type State, type Stored, statesNow, type Tracked } from "./document.js";
import type { Read } from "./read.js";
import type { Objection } from "./rules.js";
import { tagsAskedBy } from "./shown.js";

// What a fetch, a listing, a search or a pack has to hold. This is no search: it names the few documents that every
// search must return, and leaves the rest to the brain.

/** A server may keep a reply below the limit that was asked for, and one that takes no limit may have its own. */
const FULL_PAGE = { asked: 50, unasked: 5 };
const DEFAULT_LIMIT = 10;
/** A pack that is given this many characters has room for a chunk of a long document. */
const ROOM_FOR_A_CHUNK = 2000;
const FEW_SOURCES = 5;

const limitOf = ({ event, promises }: Read): number | undefined =>
  offers(promises, "search", "limit") ? Number(event.args.limit ?? DEFAULT_LIMIT) : undefined;

function isFull(read: Read): boolean {
  const limit = limitOf(read);
  const size = Math.min(
    limit ?? FULL_PAGE.unasked,
    FULL_PAGE.asked,
    read.promises.limits.max_results ?? FULL_PAGE.asked,
  );
  return read.event.result.items.length >= size;
}

/** Whether every brain of the target's kind takes a document for a match. */
function matches(read: Read, { text, tags }: Stored): boolean {
  const { asked, promises } = read;
  if (!asked.tokens.length || !promises.verbatim || !tagsAskedBy(read).every((tag) => tags?.includes(tag)))
    return false;
  return promises.keywords ? text.has(asked) : text.content.trim() === asked.content;
}

/** The documents that a read has to show or may not show, beside those in its reply. */
export function boundBy({ event, asked, domain }: Read): Tracked[] {
  if (event.operation === "fetch") return [domain.at(`${event.args.source_id}`)];
  if (event.operation === "list") return [...domain.documents.values()];
  const token = asked.tokens.find((each) => !domain.isCommon(each)) ?? asked.tokens[0];
  return event.operation === "search" && token ? domain.withTokens([token]) : [];
}

function mannerOfQuery({ asked, promises }: Read, { text }: Stored): string | undefined {
  if (!promises.keywords) return "by its own text";
  if (!text.content.includes(asked.content)) return "in another letter case";
  if (asked.lower !== asked.tokens[0]) return "by a phrase";
  if (/\p{sc=Han}/u.test(asked.lower)) return "by a word inside Chinese text";
  return /^\w+$/.test(asked.lower) ? undefined : "in a script beyond ASCII";
}

/** What is wrong with a reply that lacks a document, if that is in this state. */
export function objectionToAbsence(read: Read, { source_id }: Tracked, state: State): Objection | undefined {
  const { event, own, promises } = read;
  // A server that merges may have put the text into another document.
  if (!state || promises.merges) return undefined;
  const isItsText = ({ own, text }: Item): boolean => !own && text?.trim() === state.text.content.trim();
  const renamed = promises.ids === "kept" && event.result.items.find(isItsText);
  if (renamed) return { rule: "id-changed", ...contrast(source_id, renamed.id) };
  const found = (): string => (event.operation === "fetch" ? "no document" : listedIds(idsOfItems(own)));
  if (event.operation === "fetch" || event.operation === "list")
    return { rule: "lost", expected: source_id, found: found() };
  if (event.operation !== "search" || isFull(read) || !matches(read, state)) return undefined;
  const filtered = tagsAskedBy(read).length > 0;
  const manner = filtered ? "by tags" : mannerOfQuery(read, state);
  return { rule: "not-found", promise: filtered ? 12 : undefined, manner, expected: source_id, found: found() };
}

const certain = (document: Tracked): Stored | undefined => {
  const [state, other] = statesNow(document);
  return other === undefined && state ? state : undefined;
};

/** A text with the whole query comes before one with a part of it, unless length or repetition speak for that one. */
function misranked(read: Read): Objection | undefined {
  const { asked, own, domain, promises } = read;
  if (!promises.keywords || promises.semantic || promises.merges) return undefined;
  if (asked.tokens.length < 2 || asked.lower !== asked.tokens.join(" ")) return undefined;
  const sizes = ({ text, title = "" }: Stored): number[] => [text.wording.split(" ").length, title.length];
  const isWeaker = (weak: Stored, best: Stored): boolean =>
    best.text.content.length <= weak.text.content.length &&
    asked.tokens.some((token) => !weak.text.lower.includes(token)) &&
    asked.tokens.every((token) => weak.text.lower.indexOf(token) === weak.text.lower.lastIndexOf(token)) &&
    sizes(best).every((size, i) => size <= (sizes(weak)[i] ?? 0));
  for (const document of boundBy(read)) {
    const best = certain(document);
    if (!best || !matches(read, best) || !/^[\w .]+$/.test(best.text.content + (best.title ?? ""))) continue;
    const position = own.findIndex(({ id }) => id === document.source_id);
    const ahead = own.slice(0, position < 0 ? (isFull(read) ? own.length : 0) : position).find(({ id }) => {
      const weak = certain(domain.at(id));
      return weak && isWeaker(weak, best);
    });
    if (ahead)
      return {
        rule: "misranked",
        expected: `${document.source_id}, which has every word, before ${ahead.id}`,
        found: listedIds(idsOfItems(own)),
      };
  }
  return undefined;
}

function repeated({ own, promises, event, domain }: Read): Objection | undefined {
  // A search by meaning may rank the chunks of one text apart.
  if (promises.ids === "none" || (event.operation === "search" && !promises.keywords)) return undefined;
  const seen = new Set<string>();
  const twice = own.find(({ id }) => seen.size === seen.add(id).size && !domain.at(id).open);
  return twice && { rule: "repeated", expected: "each document once", found: `${twice.id} twice` };
}

function overLimit(read: Read): Objection | undefined {
  const [limit, { length }] = [limitOf(read), read.event.result.items];
  if (limit === undefined || length <= limit) return undefined;
  return { rule: "over-limit", timeless: true, expected: `at most ${counted(limit, "result")}`, found: `${length}` };
}

const budgetOf = ({ event, promises }: Read): number | undefined =>
  offers(promises, "pack", "max_tokens") && event.args.max_tokens
    ? Number(event.args.max_tokens) * CHARACTERS_PER_TOKEN
    : undefined;

function overBudget(read: Read): Objection | undefined {
  const budget = budgetOf(read);
  const used = read.event.result.items.reduce((sum, { text = "" }) => sum + [...text].length, 0);
  if (budget === undefined || used <= budget) return undefined;
  return { rule: "over-budget", timeless: true, expected: `at most ${budget} characters`, found: `${used}` };
}

/** A pack for one word quotes each of a few texts that fit easily, and one of them at least if it has room for a chunk. */
function evidenceMissing(read: Read): Objection | undefined {
  const { asked, own, domain, promises, event } = read;
  const isPlain = promises.keywords && !promises.semantic && !promises.merges && offers(promises, "pack", "text");
  if (!isPlain || asked.lower !== asked.tokens[0] || own.length < event.result.items.length) return undefined;
  if (domain.isCommon(asked.lower)) return undefined;
  const holders = domain.withTokens(asked.tokens);
  const bound = holders.filter((each) => statesNow(each).every((state) => state && matches(read, state)));
  const texts = holders
    .flatMap(statesNow)
    .flatMap((state) => (state?.text.tokens.includes(asked.lower) ? state.text : []));
  const quoting = own.filter(({ text = "" }) => text.toLowerCase().includes(asked.lower));
  const budget = budgetOf(read) ?? ROOM_FOR_A_CHUNK / 2;
  const fitEasily =
    texts.length <= FEW_SOURCES && texts.reduce((sum, { content }) => sum + content.length, 0) <= budget / 2;
  // A pack may leave out a quotation that it already has from another document.
  const isQuoted = (document: Tracked): boolean =>
    quoting.some(
      ({ id, text = "" }) =>
        id === document.source_id || statesNow(document).some((state) => state?.text.content.includes(text)),
    );
  const isProse = texts.every(({ sentences }) => sentences.length && sentences.every(({ text }) => text.length < 200));
  const [missing] = fitEasily
    ? bound.filter((each) => !isQuoted(each))
    : budget >= ROOM_FOR_A_CHUNK && isProse && !quoting.length && /^\w+$/.test(asked.lower)
      ? bound
      : [];
  return (
    missing && {
      rule: "evidence-missing",
      about: missing.source_id,
      expected: `the word, quoted from ${missing.source_id}`,
      found: quoting.length || !own.length ? listedIds(idsOfItems(own)) : "quotations without it",
    }
  );
}

function wrongDocument({ event, promises }: Read): Objection | undefined {
  const { items } = event.result;
  const other =
    items.every(({ id }) => id !== event.args.source_id) && items.find(({ own }) => own || promises.ids === "kept");
  if (!other || promises.merges) return undefined;
  return { rule: "wrong-document", expected: `${event.args.source_id} or nothing`, found: other.id };
}

/** By operation, the rules about a reply as a whole. */
export const RETRIEVAL_RULES: Record<string, ((read: Read) => Objection | undefined)[]> = {
  fetch: [wrongDocument],
  search: [overLimit, repeated, misranked],
  pack: [overBudget, evidenceMissing],
  list: [repeated],
};
