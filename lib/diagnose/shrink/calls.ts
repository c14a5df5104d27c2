import type { Arguments, Event, History } from "../../contract/history.js";
import { isWrite } from "../../contract/operations/index.js";
import type { Reply } from "../../contract/reply.js";
import { withEscapes } from "./case-file.js";
import type { Symptom } from "./symptom.js";

/** One `tools/call` as it was sent, and its result. */
export interface RawCall {
  /** From 1. Calls of the same step were sent at once. */
  step: number;
  name: string;
  arguments: Arguments;
  reply: Reply | undefined;
  /** Whether this reply is the wrong one. */
  wrong: boolean;
}

/** The writes and the script's calls. The harness's own lookups are left out, but for one that shows the failure. */
export function rawCalls(history: History, symptom: Symptom, parallelIngest: boolean): RawCall[] {
  const events = history.filter(
    (event) => event.by === "script" || isWrite(event.operation) || event === symptom.event,
  );
  const together = (a: Event | undefined, b: Event): boolean =>
    a?.by === b.by && (b.by === "script" ? a.index === b.index : parallelIngest && a.operation === b.operation);
  let step = 0;
  return events.flatMap((event, index) => {
    if (event.calls.length && !together(events[index - 1], event)) step++;
    return event.calls.map(({ tool, args, reply }) => ({
      step,
      name: tool,
      arguments: args,
      reply,
      wrong: event === symptom.event,
    }));
  });
}

/** The calls as lines of text. Each value is JSON on one line, cut at `longest` characters. */
export function callLines(calls: RawCall[], longest = Number.POSITIVE_INFINITY): string[] {
  const json = (value: unknown): string => {
    const text = withEscapes(JSON.stringify(value ?? null));
    return text.length > longest ? `${text.slice(0, longest)}…` : text;
  };
  return calls.flatMap(({ step, name, arguments: args, reply, wrong }, index) => {
    const atOnce = calls.filter((each) => each.step === step).length;
    return [
      ...(calls[index - 1]?.step === step ? [] : [`# step ${step}${atOnce > 1 ? `: ${atOnce} calls at once` : ""}`]),
      `> ${json({ name, arguments: args })}`,
      `< ${json(reply?.isError ? reply : (reply?.structuredContent ?? reply))}`,
      ...(wrong ? ["# this reply is the wrong one"] : []),
    ];
  });
}
