import type { Arguments } from "../../adapters/arguments.js";
import type { Reply } from "../../adapters/mcp/connection.js";
import type { ToolCall } from "../../adapters/trace.js";
import { toolCallsOf } from "../../engine/artifacts.js";
import type { Evidence } from "../../engine/evidence.js";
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
export function rawCalls({ ingest, query }: Evidence, symptom: Symptom, parallelIngest: boolean): RawCall[] {
  const calls = toolCallsOf([...(ingest?.trace ?? []), ...(query?.trace ?? [])]).filter(
    (call) => call.by === "script" || call.operation === "ingest" || call === symptom.call,
  );
  const together = (a: ToolCall | undefined, b: ToolCall): boolean =>
    a?.by === b.by && (b.by === "script" ? a.index === b.index : parallelIngest && a.operation === b.operation);
  let step = 0;
  return calls.map((call, index) => ({
    step: together(calls[index - 1], call) ? step : ++step,
    name: call.tool,
    arguments: call.args,
    reply: call.reply,
    wrong: call === symptom.call,
  }));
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
