import { html } from "hono/html";
import type { CheckResult } from "../../checks/check-result.js";
import type { Document } from "../../contract/document.js";
import type { Event } from "../../contract/history.js";
import { shownText } from "../../contract/reply.js";
import { type Log, modelCallsOf } from "../../engine/artifacts.js";
import type { ModelCall } from "../../models/model.js";
import { duration, figure } from "../../results/wording.js";
import { DamagedError } from "../../store/format.js";
import { counted } from "../../system/plain-text.js";
import { aroundSpots, spotsIn } from "./long-reply.js";
import { badge, type Content, fold, type Html, tag, verbatim } from "./parts.js";
import { anchorOf } from "./site.js";
import { spaced } from "./spacing.js";

/** The calls that a reader is led to, which are always shown, marked and open. */
export interface Highlights {
  /** The failed checks, by the id of the event that proves them. */
  proofs: Map<string | undefined, CheckResult[]>;
  /** The ids of the events that links name. */
  linked: Set<string>;
  /** The titles of the findings that this repetition is the example of, by the id of their wrong reply. */
  findings: Map<string | undefined, string>;
  /** What the replies are compared with. */
  documents: Document[];
}

/** A step with more calls shows this many, as many again that went wrong, and every highlighted one. */
const MOST_CALLS = 100;
/** What ended a step is among its last calls, so those are shown too. */
const LAST_CALLS = 20;
const LONGEST_REPLY = 8000;

const labelled = (label: string, text: string | undefined): Content =>
  text ? html`<p class="quiet">${label}</p>${verbatim(text, LONGEST_REPLY)}` : false;

const wentWrong = (entry: Event | ModelCall): boolean => entry.error !== undefined;

function eventView(event: Event, { proofs, linked, findings, documents }: Highlights): [Content, Content] {
  const { id, tool, by, subject, calls, outcome, error } = event;
  const failed = proofs.get(id) ?? [];
  function replyView(text: string): Content {
    const spots = spotsIn(text, event, failed, documents);
    if (!spots.length) return labelled("Reply", text || "(empty)");
    return [
      html`<p class="quiet">Reply, around what failed</p>`,
      aroundSpots(text, spots),
      html`<div class="flush">${fold("The reply from its start", verbatim(text, LONGEST_REPLY))}</div>`,
    ];
  }
  const mark =
    failed.length || findings.has(id) ? badge("fail", "proves the failure") : linked.has(id) && tag("linked call");
  return [
    html`${mark} <code>${tool}</code> <small>${by}${subject && html`: ${spaced(subject, 120)}`}</small> <small class="id">${id}</small>`,
    [
      findings.has(id) && html`<p><b>Finding:</b> ${findings.get(id)}</p>`,
      failed
        .slice(0, 1)
        .map(({ expected, found }) => html`<p>${spaced(`Expected ${expected}, found ${found}.`, 600)}</p>`),
      calls.map(({ args, reply }) => [
        labelled("Arguments", JSON.stringify(args, null, 2)),
        reply && replyView(shownText(reply)),
      ]),
      outcome !== "refused" && labelled("Error", error),
    ],
  ];
}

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
export function stepTimeline(
  name: string,
  { trace, history = [] }: Pick<Log, "trace"> & Partial<Log>,
  open: boolean,
  highlights: Highlights,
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
  const isHighlighted = (call: Event | ModelCall): boolean =>
    "outcome" in call && [highlights.proofs, highlights.findings, highlights.linked].some((each) => each.has(call.id));

  function row({ call, at, ms }: (typeof calls)[number]): Html {
    const [what, details] = "outcome" in call ? eventView(call, highlights) : modelView(call);
    const isOpen = isHighlighted(call) || ("outcome" in call && open && (few || wentWrong(call)));
    return html`<details class="call" ${isOpen && "open"}><summary ${"outcome" in call && html`id="${anchorOf(call.id)}"`}><span class="what">${wentWrong(call) && html`${badge("fail", "outcome" in call && call.outcome === "refused" ? "refused" : "error")} `}${what}</span><span class="span" aria-hidden="true"><i style="margin-left:${share(at - start)};width:${share(ms)}${"role" in call && ";--solid:var(--s3)"}"></i></span><small class="number">${duration(ms)}</small></summary><div class="folded">${details}</div></details>`;
  }
  const wrong = new Set(
    calls
      .slice(MOST_CALLS)
      .filter(({ call }) => wentWrong(call))
      .slice(0, MOST_CALLS),
  );
  const shown = calls.flatMap((each, index) => {
    const isAtAnEnd = index < MOST_CALLS || index >= calls.length - LAST_CALLS;
    return isAtAnEnd || wrong.has(each) || isHighlighted(each.call) ? { each, index } : [];
  });
  const rows = shown.map(({ each, index }, position) => {
    const omitted = index - (shown[position - 1]?.index ?? -1) - 1;
    return [
      omitted > 0 && html`<p class="omitted quiet">The stored artifact has ${counted(omitted, "more call")} here.</p>`,
      row(each),
    ];
  });
  return fold(
    html`<b>${name}</b> <small>${counted(calls.length, "call")}, ${duration(length)}</small>`,
    html`<div class="lines">${rows}</div>`,
    open || history.some(isHighlighted),
  );
}
