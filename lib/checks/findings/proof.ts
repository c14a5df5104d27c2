import type { Event } from "../../contract/history.js";
import { isWrite } from "../../contract/operations/index.js";
import { dataOf } from "../../contract/reply.js";
import type { CheckResult } from "../check-result.js";
import { earlierRead, type Scene } from "./circumstance.js";
import type { Proof } from "./finding.js";
import { callLines, type RawCall, rawCalls } from "./raw-calls.js";

/** A run's record holds its proofs, so each has to be small. */
const MOST = { writes: 12, calls: 16, characters: 240 };

/** JSON inside a text is shown as JSON, so that its escapes and indents do not use up the room. */
function unwrapped({ reply, ...call }: RawCall): RawCall {
  const data = reply && !reply.isError ? dataOf(reply) : undefined;
  return { ...call, reply: data && typeof data === "object" ? { structuredContent: data } : reply };
}

/** The last of some calls, with long texts cut. */
export const proofOfCalls = (calls: RawCall[], omitted = 0): Proof => ({
  lines: callLines(calls.slice(-MOST.calls).map(unwrapped), MOST.characters),
  omitted: omitted + Math.max(0, calls.length - MOST.calls),
});

/** Of many writes, those to the documents that the check names or with their texts, those sent with them, and later deletes. */
function bearingOn(writes: Event[], { about, expected, found }: CheckResult, { event }: Scene): Event[] {
  const named = new Set([about, ...`${expected} ${found}`.split(/[\s",]+/)]);
  const own = writes.filter(
    ({ subject, args }) => named.has(subject) || (args.content && args.content === event.args.content),
  );
  const isBeside = ({ by, index }: Event): boolean =>
    by === "script" && own.some((each) => each.by === by && each.index === index);
  const since = own.length ? writes.slice(writes.indexOf(own.at(-1) as Event)) : [];
  const bearing = [
    ...own.toReversed(),
    ...writes.filter(isBeside),
    ...since.filter(({ operation }) => operation === "delete"),
  ];
  return [...new Set(bearing)].slice(0, MOST.writes);
}

/** The writes and restarts that lead to a wrong reply, and the calls of its step. Earlier reads are left out. */
export function proofOf(scene: Scene, check: CheckResult, showsEarlierRead: boolean): Proof {
  const { event } = scene;
  const step = scene.step.some(({ operation }) => isWrite(operation)) || event.outcome !== "ok" ? scene.step : [event];
  const before = scene.before.filter((each) => !step.includes(each));
  const writes = before.filter(({ operation, calls }) => isWrite(operation) && calls.length);
  const kept = new Set(writes.length > MOST.writes ? bearingOn(writes, check, scene) : writes);
  const read = showsEarlierRead ? earlierRead(scene) : undefined;
  const events = before.flatMap((each): Event[] =>
    each === read ? [{ ...each, by: "script" }] : kept.has(each) || each.lifecycle ? [each] : [],
  );
  const last = [...step.filter((each) => each !== event), event];
  return proofOfCalls(rawCalls([...events, ...last], event, false), writes.length - kept.size);
}
