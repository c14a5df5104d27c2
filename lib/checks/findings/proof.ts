import { cutTo } from "../../contract/fit.js";
import type { Event, History } from "../../contract/history.js";
import { isWrite } from "../../contract/operations/index.js";
import { dataOf } from "../../contract/reply.js";
import { mapTexts } from "../../input/template.js";
import type { CheckResult } from "../check-result.js";
import type { Scene } from "./circumstance.js";
import type { Proof } from "./finding.js";
import { callLines, type RawCall, rawCalls } from "./raw-calls.js";

/** A run's record holds its proofs, so each has to be small. */
const MOST = { writes: 12, reads: 2, calls: 16, characters: 240 };

/** JSON inside a text is shown as JSON, so that its escapes and indents do not use up the room. */
function unwrapped({ reply, ...call }: RawCall): RawCall {
  const data = reply && !reply.isError ? dataOf(reply) : undefined;
  return { ...call, reply: data && typeof data === "object" ? { structuredContent: data } : reply };
}

/** The start of a long text, with what it takes to write one like it: its length, and where the word stands that is sought. */
function shortened(text: string, sought: string): string {
  if (text.length <= MOST.characters) return text;
  const at = sought ? text.indexOf(sought, MOST.characters - sought.length) : -1;
  const word = at < 0 ? "" : `, with ${cutTo(sought, 30)} at ${at}`;
  return `${cutTo(text, MOST.characters)}… (${text.length} characters in all${word})`;
}

/** The last of some calls, with long texts cut. Of an operation with many pages, the first two and the last are kept. */
export function proofOfCalls(calls: RawCall[], omitted = 0, sought = ""): Proof {
  const isMiddlePage = (index: number): boolean => [-1, 0, 1].every((step) => calls[index + step]?.follows);
  const kept = calls
    .map((call, index) => ({ ...call, wrong: call.wrong && !calls[index + 1]?.follows }))
    .filter((_, index) => !isMiddlePage(index))
    .slice(-MOST.calls)
    .map((call) => mapTexts(unwrapped(call), (text) => shortened(text, sought)) as RawCall);
  return { lines: callLines(kept, MOST.characters + 80), omitted: omitted + calls.length - kept.length };
}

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

/** The earlier reads that asked the same, which a cache may have kept. One that only repeats the read before it is left out. */
function sameReads(before: History, { operation, subject }: Event): Event[] {
  const isSame = (each?: Event): boolean =>
    !!each && !isWrite(operation) && each.operation === operation && each.subject === subject;
  const others = before.filter((each) => isWrite(each.operation) || isSame(each));
  const isRepeat = (each: Event, earlier?: Event): boolean =>
    isSame(earlier) && earlier?.args.domain === each.args.domain;
  return others.filter((each, index) => isSame(each) && !isRepeat(each, others[index - 1]));
}

/** The writes, restarts and like reads that lead to a wrong reply, and the calls of its step. */
export function proofOf(scene: Scene, check: CheckResult): Proof {
  const { event } = scene;
  const step = scene.step.some(({ operation }) => isWrite(operation)) || event.outcome !== "ok" ? scene.step : [event];
  const before = scene.before.filter((each) => !step.includes(each));
  const writes = before.filter(({ operation, calls }) => isWrite(operation) && calls.length);
  const kept = new Set(writes.length > MOST.writes ? bearingOn(writes, check, scene) : writes);
  const lastWrite = before.indexOf(writes.at(-1) as Event);
  // After the last write, the same read in the same domain is only the wait for the index.
  const reads = sameReads(before, event)
    .filter((each) => before.indexOf(each) < lastWrite || each.args.domain !== event.args.domain)
    .slice(-MOST.reads);
  const events = before.flatMap((each, position): Event[] =>
    reads.includes(each)
      ? [{ ...each, by: "script", index: -2 - position }]
      : kept.has(each) || each.lifecycle
        ? [each]
        : [],
  );
  const calls = rawCalls([...events, ...step.filter((each) => each !== event), event], event, false);
  return proofOfCalls(calls, writes.length - kept.size, event.operation === "search" ? event.subject : "");
}
