import { isDeepStrictEqual } from "node:util";
import type { Item } from "../../contract/operation.js";
import { isRecord } from "../../input/tidy.js";
import { excerpt } from "../../system/plain-text.js";
import { contrast } from "../check-result.js";
import { isPreviewOf } from "../preview.js";
import { offers, type Stored, statesNow, type Tracked } from "./document.js";
import type { Read } from "./read.js";
import type { Objection } from "./rules.js";
import { differenceOf } from "./text.js";

// A result against one state of its document. The aspects are judged apart, because a search may take the match from
// its index and the text from its store while a write passes between the two.

type Aspect = (item: Item, stored: Stored, read: Read, document: Tracked) => Objection | false | undefined;

const json = (value: unknown): string => (value === undefined ? "none" : excerpt(JSON.stringify(value), 300));

/** Only a fetch has to give the whole text. */
function isTextOf({ text }: Item, { text: { content } }: Stored, { event, promises }: Read): boolean {
  if (text === undefined || text === content) return true;
  if (event.operation === "fetch" && offers(promises, "fetch", "text")) return false;
  return (
    content.includes(text) || (promises.mapped && (isPreviewOf(content, text) || !offers(promises, "search", "text")))
  );
}

function fromOtherDomain(item: Item, read: Read): Objection | undefined {
  for (const { name, documents } of read.domains.values()) {
    if (name !== read.domain.name && documents.get(item.id)?.ever.some((each) => isTextOf(item, each, read)))
      return { rule: "crosses-domains", expected: `nothing from ${name}`, found: `its document ${item.id}` };
  }
  return undefined;
}

/** The promise that the latest write of a document stands under, if it replaced something. */
function promiseOfChange({ last, ever }: Tracked): number | undefined {
  if (ever.length < 2 || !last) return undefined;
  return last.event.operation === "update" ? 11 : ever.at(-1)?.version === undefined ? 1 : 6;
}

/** A field that an update has emptied, or that a new version has left as it was, is no fault of fidelity. */
function promiseOfField(field: "title" | "tags" | "metadata", shown: unknown, document: Tracked): number | undefined {
  if (document.last?.event.operation === "update") return Object.keys(shown ?? {}).length ? undefined : 11;
  return document.ever.some((each) => isDeepStrictEqual(each[field], shown)) ? promiseOfChange(document) : undefined;
}

const text: Aspect = (item, stored, read, document) => {
  if (!read.promises.verbatim || read.promises.merges || isTextOf(item, stored, read)) return false;
  const [given, shown] = [stored.text.content, item.text ?? ""];
  const sent = document.last?.event.args.content;
  if (shown === sent || document.ever.some((each) => isTextOf(item, each, read)))
    return { rule: "stale", promise: promiseOfChange(document), ...contrast(given, shown) };
  const isOthers = [...read.domain.documents.values()].some(({ ever }) =>
    ever.some((each) => each.text.content === shown),
  );
  const manner = isOthers ? "it is another document's" : differenceOf(given, shown);
  const keepsOld = document.ever.some((each) => each.text !== stored.text && shown.includes(each.text.content));
  const promise = keepsOld ? promiseOfChange(document) : undefined;
  return (
    fromOtherDomain(item, read) ?? { rule: "text-changed", manner, promise, timeless: true, ...contrast(given, shown) }
  );
};

const title: Aspect = ({ title: shown }, { title: given }, _, document) =>
  shown !== undefined &&
  given !== undefined &&
  shown !== given && {
    rule: "title-changed",
    promise: promiseOfField("title", shown, document),
    ...contrast(given, shown),
  };

const version: Aspect = ({ version: shown }, { version: given }, _, document) =>
  shown !== undefined &&
  given !== undefined &&
  shown !== given && {
    ...{ rule: "wrong-version", promise: promiseOfChange(document) },
    ...{ expected: `version ${given}`, found: `version ${shown}` },
  };

/** A server may add tags and keys of its own, and order them as it likes. It may not keep those of a replaced version. */
const keeps =
  (field: "tags" | "metadata", entriesOf: (value: unknown) => [string, unknown][]): Aspect =>
  (item, stored, { event, promises }, document) => {
    if (event.operation !== "fetch" || !offers(promises, "fetch", field) || !stored[field]) return false;
    const [given, shown] = [new Map(entriesOf(stored[field])), new Map(entriesOf(item[field]))];
    const shows = ([key, value]: [string, unknown]): boolean =>
      shown.has(key) && isDeepStrictEqual(shown.get(key), value);
    const texts = { expected: `the ${field} ${json(stored[field])}`, found: json(item[field]) };
    if (![...given].every(shows))
      return { rule: `${field}-changed`, promise: promiseOfField(field, item[field], document), ...texts };
    const isLeft = entriesOf(stored.replaced?.[field]).some((entry) => !given.has(entry[0]) && shows(entry));
    return isLeft && { rule: "version-merged", ...texts };
  };

const tags = keeps("tags", (value) => (Array.isArray(value) ? value.map((tag) => [tag, true]) : []));
const metadata = keeps("metadata", (value) => (isRecord(value) ? Object.entries(value) : []));

export const tagsAskedBy = ({ event, promises }: Read): string[] =>
  event.operation === "search" && offers(promises, "search", "tags") ? ((event.args.tags as string[]) ?? []) : [];

const filter: Aspect = ({ id }, { tags: has }, read) =>
  has &&
  !tagsAskedBy(read).every((tag) => has.includes(tag)) && {
    rule: "unfiltered",
    expected: `only documents with the tags ${json(tagsAskedBy(read))}`,
    found: `${id}, with ${json(has)}`,
  };

/** A search may also look at ids, titles and tags, and match a part of a word. */
const relevance: Aspect = ({ id }, stored, { event, asked, promises }) => {
  if (event.operation !== "search" || !promises.keywords || promises.semantic || promises.merges) return false;
  if (!asked.isOnlyTokens || asked.tokens.some((token) => stored.text.lower.includes(token))) return false;
  const around = JSON.stringify([id, stored.title, stored.tags, stored.metadata]).toLowerCase();
  const isMatch = asked.tokens.some((token) => around.includes(token));
  return !isMatch && { rule: "unrelated", expected: "only documents with a word of the query", found: id };
};

export const ASPECTS: Aspect[] = [text, title, version, tags, metadata, filter, relevance];

/** What is wrong with a result whose document is certainly not stored. */
export function objectionToGhost(item: Item, read: Read, document: Tracked): Objection {
  const { last, ever } = document;
  const isItsOwn = ever.some((each) => isTextOf(item, each, read));
  const elsewhere = [...read.domains.values()].some(({ documents }) => {
    const namesake = documents.get(item.id);
    return namesake && statesNow(namesake).some((state) => state && isTextOf(item, state, read));
  });
  const foreign = (elsewhere || !isItsOwn) && fromOtherDomain(item, read);
  if (foreign && !(isItsOwn && item.text === undefined)) return foreign;
  const nothing = (rule: Objection["rule"], why: string): Objection => ({
    rule,
    expected: `no ${item.id}, which ${why}`,
    found: "it",
  });
  if (last?.event.result.duplicate && !isItsOwn) return nothing("duplicate-stored", "was reported as a duplicate");
  return ever.length ? nothing("undeleted", "was deleted") : nothing("never-stored", "was never stored");
}
