import { html } from "hono/html";
import { shownText } from "../../adapters/mcp/connection.js";
import type { ToolCall } from "../../adapters/trace.js";
import { type Trace, toolCallsOf } from "../../engine/artifacts.js";
import type { ModelCall } from "../../models/model.js";
import { duration, figure } from "../../results/wording.js";
import { DamagedError } from "../../store/format.js";
import { counted, excerpt } from "../../system/plain-text.js";
import { badge, type Content, fold, type Html, verbatim } from "./parts.js";

/** A step with more calls shows this many, and beyond them only those that went wrong. */
const MOST_CALLS = 100;
const LONGEST_REPLY = 8000;

const labelled = (label: string, text: string | undefined): Content =>
  text ? html`<p class="quiet">${label}</p>${verbatim(text, LONGEST_REPLY)}` : false;

const wentWrong = (call: Trace[number]): boolean =>
  Boolean(call.error ?? (call.kind === "tool" && call.reading?.refused));

const toolView = ({ tool, by, subject, args, reply, error }: ToolCall): [Content, Content] => [
  html`<code>${tool}</code> <small>${by}${subject && `: ${excerpt(subject, 120)}`}</small>`,
  [
    labelled("Arguments", JSON.stringify(args, null, 2)),
    labelled("Reply", reply && (shownText(reply) || "(empty)")),
    labelled("Error", error),
  ],
];

const modelView = ({ role, model, prompt, reply, tool_requests = [], usage, error }: ModelCall): [Content, Content] => [
  html`<b>${role}</b> <small>${model}${usage && `, ${figure(usage.input + usage.output)} tokens`}</small>`,
  [
    labelled("Prompt", prompt),
    labelled("Reply", reply),
    labelled("Tools asked for", tool_requests.map(({ name, input }) => `${name} ${input}`).join("\n")),
    labelled("Error", error),
  ],
];

/** One step's calls in order, each with its place in the step's time. Nothing if it made none. */
export function stepTimeline(name: string, trace: Trace, open: boolean): Content {
  if (!trace.length) return false;
  const calls = trace.map((call) => ({ call, at: Date.parse(call.at) })).sort((a, b) => a.at - b.at);
  if (calls.some(({ at }) => Number.isNaN(at))) throw new DamagedError("a call has no time");
  const start = calls[0]?.at ?? 0;
  const length = calls.reduce((longest, { call, at }) => Math.max(longest, at + call.ms - start), 0.01);
  const share = (ms: number): string => `${((98 * ms) / length).toFixed(1)}%`;
  const few = toolCallsOf(trace).length <= 2;

  function row({ call, at }: (typeof calls)[number]): Html {
    const [what, details] = call.kind === "tool" ? toolView(call) : modelView(call);
    return html`<details class="call" ${call.kind === "tool" && (few || wentWrong(call)) && open && "open"}><summary><span class="what">${wentWrong(call) && html`${badge("fail", call.error ? "error" : "refused")} `}${what}</span><span class="span" aria-hidden="true"><i style="margin-left:${share(at - start)};width:${share(call.ms)}${call.kind === "model" && ";--solid:var(--s3)"}"></i></span><small class="number">${duration(call.ms)}</small></summary><div class="folded">${details}</div></details>`;
  }
  const shown = calls.filter(({ call }, index) => index < MOST_CALLS || wentWrong(call)).slice(0, 2 * MOST_CALLS);
  const more = calls.length - shown.length;
  return fold(
    html`<b>${name}</b> <small>${counted(calls.length, "call")}, ${duration(length)}</small>`,
    html`<div class="lines">${shown.map(row)}</div>${more > 0 && html`<p class="quiet">The stored artifact has ${counted(more, "more call")}.</p>`}`,
    open,
  );
}
