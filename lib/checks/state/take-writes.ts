import type { Event } from "../../contract/history.js";
import { distinct, statesNow, type Tracked, type Write } from "./document.js";
import type { HistoryState } from "./history-state.js";
import { objectionToRefusal } from "./refusals.js";
import type { Text } from "./text.js";
import { inAnyOrder, MISSED_DUPLICATE, objectionToDecline, objectionToDuplicate } from "./writes.js";

/** A document with more overlapping writes or more possible states than this is no longer followed. */
const MOST = { writes: 8, states: 64 };

/** Whether another document of the domain has a write's text. `together` are all the writes of its step. */
function copyStatus(known: HistoryState, { args, start }: Event, text: Text, together: Event[]): Write["copy"] {
  const isOther = ({ source_id }: { source_id?: unknown }): boolean => source_id !== args.source_id;
  const holders = known.domainOf(args.domain).withWording(text.wording).filter(isOther);
  const others = together.map((each) => each.args).filter((each) => each.domain === args.domain && isOther(each));
  const isCertain = (holder: Tracked): boolean =>
    !known.lags(holder, start) &&
    others.every(({ source_id }) => source_id !== holder.source_id) &&
    statesNow(holder).every((state) => state?.text === text);
  if (!known.promises.merges && holders.some(isCertain)) return "yes";
  const held = holders.flatMap((each) => [
    ...statesNow(each),
    ...((known.lags(each, start) && each.lag?.before) || []),
  ]);
  const sent = others.flatMap(({ content }) => (content === undefined ? [] : known.textOf(content)));
  return [...held.map((state) => state?.text), ...sent].some((each) => each?.wording === text.wording) ? "maybe" : "no";
}

function writeOf(known: HistoryState, event: Event, document: Tracked, together: Event[]): Write {
  const text = event.args.content === undefined ? undefined : known.textOf(event.args.content);
  const copy = text ? copyStatus(known, event, text, together) : "no";
  const isEarly = known.lags(document, event.start) || (event.start < known.loadedAt && event.process !== undefined);
  // Whether an update may make one text a copy of another is not said.
  const isUnsaid = event.operation === "update" && copy !== "no";
  return { event, text, copy, isEarly, uncertain: event.outcome !== "ok" || isEarly || isUnsaid || !!document.open };
}

/** Where the server names its documents, a second one under our id cannot be followed, nor one whose name we never learnt. */
function losesTrack({ promises }: HistoryState, { states }: Tracked, writes: Write[]): boolean {
  const stores = writes.filter(({ event }) => event.operation === "ingest" && !event.result.duplicate);
  const isUnclear = states.some(Boolean) || writes.length > 1 || stores.some(({ event }) => event.outcome !== "ok");
  return promises.ids !== "kept" && stores.length > 0 && isUnclear;
}

function apply(known: HistoryState, document: Tracked, writes: Write[], parallel: boolean): void {
  const { promises, restarts, hasSecond } = known;
  const { states: from, pending, lag, last } = document;
  const domain = known.domainOf(document.domain);
  const { event } = writes.at(-1) as Write;
  const isTractable = writes.length + pending.length <= MOST.writes && from.length <= MOST.states;
  const all = [...writes, ...pending];
  // Many servers report no duplicates, so that part of a reply must not decide the order, and have another reply blamed.
  const unsure = all.map((write): Write => ({ ...write, copy: "maybe" }));
  const tried = isTractable ? inAnyOrder(from, unsure, promises) : undefined;
  const isOrdered = !!tried?.ends.length;
  const isExplained = isOrdered && inAnyOrder(from, all, promises).ends.length > 0;
  const passing = tried?.ends.length
    ? tried.passing
    : writes.flatMap((write) => inAnyOrder([null], [{ ...write, uncertain: true }], promises).ends);
  const isChanged = from.length > 1 || passing.some((state) => state !== from[0]);
  for (const state of passing) if (state) domain.note(document, state);
  document.passing = passing;
  document.last = { ...(isChanged || !last ? { restarts, parallel } : last), event };

  for (const write of writes) {
    const mayRefuse = hasSecond || write.isEarly;
    const objection =
      tried && !isExplained
        ? (isOrdered ? objectionToDuplicate : objectionToDecline)(write)
        : !mayRefuse && objectionToRefusal(write.event, domain, promises, write);
    if (objection && !document.open) known.blame(write.event, objection, document);
  }
  document.open ||= !isExplained || losesTrack(known, document, writes);
  document.states = tried?.ends.length ? tried.ends : [null];
  pending.push(...writes.filter((write) => write.event.outcome === "unknown"));
  domain.accepted ||= writes.some((write) => write.event.operation === "ingest" && write.event.outcome === "ok");

  if (!promises.waitMs || !isChanged) return;
  const until = Math.max(...writes.map((write) => write.event.end)) + promises.waitMs;
  const earlier = lag && event.start < lag.until ? lag.before : [];
  document.lag = { before: distinct([...earlier, ...passing]), until, shownBy: new Set() };
  domain.until = Math.max(domain.until, until);
  known.settledAt = Math.max(known.settledAt, until);
}

/** Applies the writes of one step, and returns their documents. `parallel`: the step has more than one call. */
export function takeWrites(known: HistoryState, events: Event[], parallel: boolean): Tracked[] {
  const byDocument = new Map<Tracked, Write[]>();
  for (const event of events) {
    const document = known.domainOf(event.args.domain).at(`${event.args.source_id}`);
    byDocument.set(document, [...(byDocument.get(document) ?? []), writeOf(known, event, document, events)]);
  }

  const newTexts = new Set<string>();
  for (const [document, writes] of byDocument) {
    const [{ event, text, uncertain }, second] = writes as [Write, Write?];
    const isNew = !second && !uncertain && event.result.duplicate === false && document.states.every((state) => !state);
    apply(known, document, writes, parallel);
    if (!isNew || known.promises.merges) continue;
    // Of two copies that arrive together, one is the second.
    const key = JSON.stringify([document.domain, text?.content]);
    if (newTexts.has(key) && !document.open) known.blame(event, MISSED_DUPLICATE, document);
    newTexts.add(key);
  }
  return [...byDocument.keys()];
}
