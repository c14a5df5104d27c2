import { replyOf } from "../../contract/history.js";
import type { Item } from "../../contract/operation.js";
import { textOf } from "../../contract/reply.js";
import { standsIn } from "../../system/plain-text.js";
import { type State, statesNow, type Tracked } from "./document.js";
import type { Read } from "./read.js";
import { boundBy, objectionToAbsence, RETRIEVAL_RULES } from "./retrieval.js";
import type { Objection, Rule } from "./rules.js";
import { ASPECTS, objectionToGhost } from "./shown.js";
import { objectionToVerdict } from "./verdicts.js";

/** What a read shows of one document. */
export interface Sighting {
  document: Tracked;
  /** Why none of its possible states explains the reply, if none does. */
  objection?: Objection;
  /** Whether the reply has it. */
  shown: boolean;
  /** Whether the reply is just what this state would give. */
  fits(state: State): boolean;
}

const MISREADINGS = new Set<Rule>(["lost", "not-found", "text-changed"]);

/** The first of some objections, if there is one for every state. */
const unanimous = (objections: (Objection | false | undefined)[]): Objection | undefined =>
  (objections.every(Boolean) && objections[0]) || undefined;

/** Where a pattern reads the reply and the whole text is in there, it may be the pattern that has lost or changed it. */
function mayBeMisread({ event, promises }: Read, document: Tracked, { rule }: Objection): boolean {
  if (!event.operation || !promises.operations[event.operation]?.prose || !MISREADINGS.has(rule)) return false;
  const holds = standsIn(textOf(replyOf(event) ?? {}));
  return statesNow(document).some((state) => state && holds(state.text.content));
}

function sightingOf(read: Read, document: Tracked, items: Item[]): Sighting {
  function objectionIn(states: State[]): Objection | undefined {
    if (!items[0]) return unanimous(states.map((state) => objectionToAbsence(read, document, state)));
    const stored = states.filter((state) => state !== null);
    if (!stored.length) return objectionToGhost(items[0], read, document);
    for (const item of items) {
      for (const aspect of ASPECTS) {
        const objection = unanimous(stored.map((state) => aspect(item, state, read, document)));
        if (objection) return objection;
      }
    }
    return undefined;
  }
  const objection = objectionIn(statesNow(document));
  return {
    document,
    shown: items.length > 0,
    objection: objection && !mayBeMisread(read, document, objection) ? objection : undefined,
    fits: (state) => !objectionIn([state]),
  };
}

/** A read against each document that it shows or should show. */
export function sightingsOf(read: Read): Sighting[] {
  const shown = new Map<Tracked, Item[]>(boundBy(read).map((document) => [document, []]));
  for (const item of read.own) {
    const document = read.domain.at(item.id);
    shown.set(document, [...(shown.get(document) ?? []), item]);
  }
  return [...shown].flatMap(([document, items]) => (document.open ? [] : sightingOf(read, document, items)));
}

/** What is wrong with a reply as a whole. */
export function objectionsToReply(read: Read): Objection[] {
  const { operation } = read.event;
  const rules = operation === "verify" ? [objectionToVerdict] : (RETRIEVAL_RULES[`${operation}`] ?? []);
  return rules.flatMap((rule) => rule(read) ?? []);
}

/** Where a server tells no ids, its results are known by their texts, and one text may be that of several documents. */
export function attributed(read: Read, wordingOf: (text: string) => string): Item[] {
  const taken = new Set<Tracked>();
  return read.own.flatMap((item) => {
    const alike = read.domain.withWording(wordingOf(item.text ?? ""));
    const free = alike.filter((each) => !taken.has(each) && statesNow(each).some(Boolean));
    const hasText = (each: Tracked): boolean => statesNow(each).some((state) => state?.text.content === item.text);
    const document = free.find((each) => hasText(each) && !each.open) ?? free.find(hasText) ?? free[0];
    if (document) taken.add(document);
    return document ? { ...item, id: document.source_id } : [];
  });
}
