import { isDeepStrictEqual } from "node:util";
import type { Event, History } from "../../contract/history.js";
import { isWrite } from "../../contract/operations/index.js";
import type { CheckResult } from "../check-result.js";
import { circumstanceIn, type StateCircumstance } from "../state/rules.js";

/** What had happened before a wrong reply. It is taken for the cause unless the same goes wrong without it. */
export type Circumstance =
  StateCircumstance | "repeated read" | "delete" | "other delete" | "replacement" | "new text" | "other domain";

const PROMISE_AT_STAKE: Partial<Record<Circumstance, number>> = {
  ...{ restart: 13, "second process": 13, "repeated read": 1 },
  ...{ delete: 7, "other delete": 7, replacement: 6, "other domain": 8 },
};

/** A wrong reply, with what came before it. */
export interface Scene {
  event: Event;
  before: History;
  /** The calls that were sent together with it, itself included. */
  step: History;
  /** The writes that took effect. */
  writes: History;
  /** Those of them to the document that the reply is wrong about. */
  own: History;
}

const isAt = ({ args }: Event, { domain, source_id }: Event["args"]): boolean =>
  args.domain === domain && args.source_id === source_id;

export function sceneOf(history: History, { event: id, about }: CheckResult): Scene | undefined {
  const position = history.findIndex((each) => each.id === id);
  const [event, before] = [history[position], history.slice(0, position)];
  const writes = before.filter((each) => isWrite(each.operation) && each.outcome === "ok" && !each.result.duplicate);
  const place = { domain: event?.args.domain, source_id: about };
  const step = history.filter(
    (each) => each === event || (each.by === "script" && event?.by === "script" && each.index === event.index),
  );
  return event && { event, before, step, writes, own: writes.filter((each) => isAt(each, place)) };
}

/** The same read with the same reply, from before the document's latest write. */
export function earlierRead({ event, before, own }: Scene): Event | undefined {
  const last = own.at(-1);
  const isSame = ({ operation, args, result }: Event): boolean =>
    operation === event.operation && isDeepStrictEqual([args, result], [event.args, event.result]);
  return last && before.slice(0, before.indexOf(last)).findLast(isSame);
}

function ofLoss({ writes, own }: Scene): Circumstance | undefined {
  const last = own.at(-1);
  if (!last) return undefined;
  const later = writes.slice(writes.indexOf(last) + 1);
  if (later.some(({ args }) => args.source_id === last.args.source_id)) return "other domain";
  if (own.at(-2)?.operation === "delete") return "delete";
  return later.some(({ operation }) => operation === "delete") ? "other delete" : undefined;
}

function ofFalseDuplicate({ event, writes }: Scene): Circumstance | undefined {
  const original = writes.findLast(({ args }) => args.content === event.args.content);
  if (!original) return undefined;
  if (original.args.domain !== event.args.domain) return "other domain";
  return writes.findLast((each) => isAt(each, original.args))?.operation === "delete" ? "delete" : "replacement";
}

const MISSES = ["not-found", "unsupported", "evidence-missing"];

function wasWrittenTwiceAtOnce({ own }: Scene): boolean {
  const [before, last] = [own.at(-2), own.at(-1)];
  return before?.by === "script" && last?.by === "script" && before.index === last.index;
}

function hasNewText({ own }: Scene): boolean {
  const [before, last] = [own.at(-2), own.at(-1)];
  return !!before && before.operation !== "delete" && before.args.content !== last?.args.content;
}

export function circumstanceOf({ name, manner = "" }: CheckResult, scene?: Scene): Circumstance | undefined {
  const noted = circumstanceIn(manner);
  if (noted || !scene) return noted;
  if (name === "text-changed" && wasWrittenTwiceAtOnce(scene)) return "overlap";
  if (name === "duplicate-false") return ofFalseDuplicate(scene);
  if (MISSES.includes(name) && !manner && hasNewText(scene)) return "new text";
  if (name === "not-found" && scene.own.length === 1 && earlierRead(scene)) return "repeated read";
  return name === "lost" && scene.event.operation === "fetch" ? ofLoss(scene) : undefined;
}

/** The promise that is at stake in a circumstance, where it is not the rule's. */
export function promiseAtStake(circumstance: Circumstance, rule: string, scene?: Scene): number | undefined {
  const last = scene?.own.at(-1);
  if (circumstance === "new text") return last?.operation === "update" ? 11 : last?.args.version ? 6 : 1;
  return circumstance.startsWith("overlap") && rule === "not-found" ? 1 : PROMISE_AT_STAKE[circumstance];
}
