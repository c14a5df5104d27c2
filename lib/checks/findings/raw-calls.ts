import { cutTo } from "../../contract/fit.js";
import type { Arguments, Event, History } from "../../contract/history.js";
import { isWrite } from "../../contract/operations/index.js";
import type { Reply } from "../../contract/reply.js";
import { mapTexts } from "../../input/template.js";
import { withEscapes } from "../../system/plain-text.js";

/** One `tools/call` as it was sent, and its result. */
export interface RawCall {
  /** From 1. Calls of the same step were sent at once. */
  step: number;
  name: string;
  arguments: Arguments;
  reply: Reply | undefined;
  /** Whether this reply is the wrong one. */
  wrong: boolean;
  /** It follows the call before it, as a part of one operation. */
  follows?: true;
  /** What is done to the server just before it, in words. */
  before?: string;
  /** It goes to a second process on the same store. */
  process?: 2;
  /** It is sent this long after the other calls of its step. */
  delay_ms?: number;
}

const LIFECYCLE = {
  restart: "end the server in good order, and start it again on the same store",
  kill: "kill the server, and start it again on the same store",
  second: "start a second process of the server on the same store",
};

/** The writes and the script's calls. The harness's own lookups are left out, but for one that shows the failure. */
export function rawCalls(history: History, wrong: Event, parallelIngest: boolean): RawCall[] {
  const events = history.filter(
    (event) => event.by === "script" || isWrite(event.operation) || event.lifecycle || event === wrong,
  );
  const together = (a: Event | undefined, b: Event): boolean =>
    a?.by === b.by && (b.by === "script" ? a.index === b.index : parallelIngest && a.operation === b.operation);
  let step = 0;
  return events.flatMap((event, index) => {
    if (event.calls.length && !together(events[index - 1], event)) step++;
    const { lifecycle, start = 0 } = events[index - 1] ?? {};
    const isEarly = events.slice(0, index - 1).some(({ end, outcome }) => end > start && outcome === "unknown");
    const before =
      lifecycle && `${isEarly ? "as soon as the first of those calls has its reply, " : ""}${LIFECYCLE[lifecycle]}`;
    return event.calls.map(({ tool, args, reply }, position) => ({
      step,
      name: tool,
      arguments: args,
      reply,
      wrong: event === wrong,
      ...(position > 0 && { follows: true as const }),
      ...(before && !position && { before }),
      ...(event.process && { process: event.process }),
      ...(event.delay_ms && !position && { delay_ms: event.delay_ms }),
    }));
  });
}

/** The calls as lines of text. Each value is JSON on one line, and each text in it is cut at `longest` characters. */
export function callLines(calls: RawCall[], longest = Number.POSITIVE_INFINITY): string[] {
  const json = (value: unknown): string => {
    const cut = (text: string, most: number): string => (text.length > most ? `${cutTo(text, most)}…` : text);
    return cut(withEscapes(JSON.stringify(mapTexts(value ?? null, (text) => cut(text, longest)))), 3 * longest);
  };
  return calls.flatMap(({ step, name, arguments: args, reply, wrong, before, process, delay_ms }, index) => {
    const atOnce = calls.filter((each) => each.step === step && !each.follows).length;
    return [
      ...(before ? [`# ${before}`] : []),
      ...(calls[index - 1]?.step === step ? [] : [`# step ${step}${atOnce > 1 ? `: ${atOnce} calls at once` : ""}`]),
      ...(process ? ["# to the second process"] : []),
      ...(delay_ms ? [`# ${delay_ms} ms later, without waiting for the replies`] : []),
      `> ${json({ name, arguments: args })}`,
      `< ${json(reply?.isError ? reply : (reply?.structuredContent ?? reply))}`,
      ...(wrong ? ["# this reply is the wrong one"] : []),
    ];
  });
}
