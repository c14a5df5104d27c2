import { html } from "hono/html";
import type { Event } from "../../contract/history.js";
import { shownText } from "../../contract/reply.js";
import { type Log, modelCallsOf } from "../../engine/artifacts.js";
import type { ModelCall } from "../../models/model.js";
import { duration, figure } from "../../results/wording.js";
import { DamagedError } from "../../store/format.js";
import { counted, excerpt } from "../../system/plain-text.js";
import { badge, type Content, fold, type Html, verbatim } from "./parts.js";

/** A step with more calls shows this many, and beyond them only those that went wrong or prove a failure. */
const MOST_CALLS = 100;
const LONGEST_REPLY = 8000;

const labelled = (label: string, text: string | undefined): Content =>
  text ? html`<p class="quiet">${label}</p>${verbatim(text, LONGEST_REPLY)}` : false;

const wentWrong = (entry: Event | ModelCall): boolean => entry.error !== undefined;

const eventView = ({ tool, by, subject, calls, outcome, error }: Event): [Content, Content] => [
  html`<code>${tool}</code> <small>${by}${subject && `: ${excerpt(subject, 120)}`}</small>`,
  [
    calls.map(({ args, reply }) => [
      labelled("Arguments", JSON.stringify(args, null, 2)),
      labelled("Reply", reply && (shownText(reply) || "(empty)")),
    ]),
    outcome !== "refused" && labelled("Error", error),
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

/**
 * One step's calls in order, each with its place in the step's time. Nothing if it made none.
 * `proofs` are the ids of the events that failed checks rest on.
 */
export function stepTimeline(
  name: string,
  { trace, history = [] }: Pick<Log, "trace"> & Partial<Log>,
  open: boolean,
  proofs: Set<string>,
): Content {
  if (!trace.length && !history.length) return false;
  const calls = [
    ...modelCallsOf(trace).map((call) => ({ call, at: Date.parse(call.at), ms: call.ms })),
    ...history.map((call) => ({ call, at: call.start, ms: call.calls.reduce((sum, { ms }) => sum + ms, 0) })),
  ].sort((a, b) => a.at - b.at);
  if (calls.some(({ at }) => Number.isNaN(at))) throw new DamagedError("a call has no time");
  const start = calls[0]?.at ?? 0;
  const length = calls.reduce((longest, { at, ms }) => Math.max(longest, at + ms - start), 0.01);
  const share = (ms: number): string => `${((98 * ms) / length).toFixed(1)}%`;
  const few = history.length <= 2;
  const matters = (call: Event | ModelCall): boolean => wentWrong(call) || ("outcome" in call && proofs.has(call.id));

  function row({ call, at, ms }: (typeof calls)[number]): Html {
    const [what, details] = "outcome" in call ? eventView(call) : modelView(call);
    return html`<details class="call" ${"outcome" in call && (few || matters(call)) && open && "open"}><summary><span class="what">${wentWrong(call) && html`${badge("fail", "outcome" in call && call.outcome === "refused" ? "refused" : "error")} `}${what}</span><span class="span" aria-hidden="true"><i style="margin-left:${share(at - start)};width:${share(ms)}${"role" in call && ";--solid:var(--s3)"}"></i></span><small class="number">${duration(ms)}</small></summary><div class="folded">${details}</div></details>`;
  }
  const shown = calls.filter(({ call }, index) => index < MOST_CALLS || matters(call)).slice(0, 2 * MOST_CALLS);
  const more = calls.length - shown.length;
  return fold(
    html`<b>${name}</b> <small>${counted(calls.length, "call")}, ${duration(length)}</small>`,
    html`<div class="lines">${shown.map(row)}</div>${more > 0 && html`<p class="quiet">The stored artifact has ${counted(more, "more call")}.</p>`}`,
    open,
  );
}
