import { html } from "hono/html";
import type { AnswerClaim } from "../../checks/answers/answer.js";
import type { CheckResult } from "../../checks/check-result.js";
import type { Corpus, Question } from "../../checks/corpus.js";
import { DIMENSIONS, type Dimension, RUBRIC } from "../../checks/rubric.js";
import type { Verdict, VerdictStatus } from "../../claims/verdict.js";
import type { Document } from "../../contract/document.js";
import type { Judgement } from "../../engine/artifacts.js";
import type { RepRecord } from "../../store/records.js";
import { counted, excerpt } from "../../system/plain-text.js";
import { difference } from "./difference.js";
import { badge, type Content, facts, fold, type Html, section, spoken, type Tone, tag, verbatim } from "./parts.js";
import { anchorOf } from "./site.js";
import { spaced } from "./spacing.js";

const MOST_SHOWN = 100;
const VERDICT_TONES: Record<VerdictStatus, Tone> = { VERIFIED: "pass", REFUTED: "fail", INCONCLUSIVE: "skipped" };

/** The first of many things, with a word on the rest. */
const capped = <T>(items: T[], noun: string, draw: (item: T) => Content): Content => [
  items.slice(0, MOST_SHOWN).map(draw),
  items.length > MOST_SHOWN &&
    html`<p class="finding quiet">and ${counted(items.length - MOST_SHOWN, `more ${noun}`)}</p>`,
];

export function subScores({ score, sub_scores, mode }: RepRecord): Content {
  function row(dimension: Dimension): Html {
    const [points, most] = [sub_scores[dimension] ?? null, RUBRIC[dimension]];
    const bar = html`<span class="bar" aria-hidden="true">${points !== null && points > 0 && html`<i class="pass" style="flex-grow:${points}"></i>`}${points !== most && html`<i class="${points === null ? "pending" : "fail"}" style="flex-grow:${most - (points ?? 0)}"></i>`}</span>`;
    return html`<div><dt class="capital">${spoken(dimension)}</dt><dd>${bar}<small class="number">${points === null ? "not assessed" : `${points} of ${most}`}</small></dd></div>`;
  }
  return (
    score !== null &&
    section(
      "Sub-scores",
      html`<dl class="card stack scores">${DIMENSIONS.map(row)}</dl>`,
      mode === "scripted" && "The score is scaled over the parts that have a check.",
    )
  );
}

export const judgesReasons = ({ judge }: Judgement): Content =>
  judge &&
  section(
    "The judge's reasons",
    html`<div class="card stack"><blockquote>${judge.rationale || "It gave none."}</blockquote>
<p class="quiet">It gave ${DIMENSIONS.map((each) => `${spoken(each)} ${judge.sub_scores[each]}`).join(", ")}. A part in which a check failed counts as 0.</p></div>`,
  );

function checkRow({ passed, subject, name, expected, found, critical, event }: CheckResult, events: Set<string>): Html {
  const proof =
    !passed && event && events.has(event) && html`<p><a href="#${anchorOf(event)}">See the call, ${event}</a></p>`;
  return html`<div class="finding">${badge(passed ? "pass" : "fail")}<div class="stack" style="justify-self:stretch"><p>${spaced(subject)} ${tag(spoken(name))} ${!passed && critical && tag(`critical: ${critical}`)}${passed && html`<br><small>${spaced(expected)}</small>`}</p>${!passed && difference(expected, found)}${proof}</div></div>`;
}

/** `events` are the ids of the calls that the timeline has. */
export function checks({ checks: all }: Judgement, events: Set<string>): Content {
  const failed = all.filter((check) => !check.passed);
  const ordered = [...failed, ...all.filter((check) => check.passed)];
  return (
    all.length > 0 &&
    section(
      "Checks",
      html`<div class="card flush">${capped(ordered, "check", (check) => checkRow(check, events))}</div>`,
      `${all.length - failed.length} of ${all.length} passed.`,
    )
  );
}

const verdictRow = ({ status, statement, evidence }: Verdict): Html =>
  html`<div class="finding">${badge(VERDICT_TONES[status], status)}<p>${spaced(statement)}<br><code class="quiet">${spaced(evidence)}</code></p></div>`;

const claimRow = ({ text, label, source_ids, evidence_quotes }: AnswerClaim): Html =>
  html`<div class="finding"><span>${tag(`claim${label && `: ${label.toLowerCase()}`}`)}</span><div class="stack"><p>${text}</p>${evidence_quotes.map((quote) => html`<blockquote>${quote}</blockquote>`)}${source_ids.length > 0 && html`<small>Cites <code>${source_ids.join(", ")}</code></small>`}</div></div>`;

/** Each question with the agent's answer, its claims, and what the trace says of them. */
export function answers({ answers: all }: Judgement, questions: Question[]): Content {
  const cards = all.map(({ answer, verdicts }, index) => {
    const question = questions[index];
    return html`<div class="card flush"><h3>Question ${index + 1}${question && html`: <span style="font-weight:400">${question.text}</span>`}</h3>
${question && html`<div class="finding"><small>Ground truth</small><p>${question.must_refuse ? "A refusal." : question.correct_answer}</p></div>`}
<div class="finding"><small>Answer</small><p>${answer.answer ?? "A refusal."}</p></div>
${answer.short !== undefined && html`<div class="finding"><small>Short answer</small><p>${answer.short?.join(", ") ?? "A refusal."}</p></div>`}
${capped(answer.claims, "claim", claimRow)}${capped(verdicts, "verdict", verdictRow)}</div>`;
  });
  return (
    cards.length > 0 &&
    section("Answers and claims", cards, "Code checks every id, quote and result against the recorded calls.")
  );
}

/** The documents that the questions or the checks are about come first, and open; a haystack is folded away. */
export function documents({ documents: all, questions, origin }: Corpus, checked: CheckResult[]): Content {
  const required = new Set(questions.flatMap((question) => question.required_source_ids));
  const named = new Set(
    checked
      .slice(0, MOST_SHOWN)
      .flatMap(({ subject, expected, found }) => `${subject} ${expected} ${found}`.split(/[\s",]+/)),
  );
  const matters = ({ source_id }: Document): boolean =>
    all.length <= 3 || required.has(source_id) || named.has(source_id);
  const row = ({ source_id, title, content, version, domain, stored, label }: Document, open: boolean): Html =>
    fold(
      html`<b>${label}</b> ${excerpt(title || content, 100)} ${required.has(source_id) && tag("required source")} ${!stored && tag("not stored by the ingest step")}`,
      [
        verbatim(content),
        facts([
          ["Source id", html`<code>${source_id}</code>`],
          ["Version", version],
          ["Domain", domain],
        ]),
      ],
      open,
    );
  const [first, others] = [all.filter(matters), all.filter((each) => !matters(each))];
  const rest = capped(others, "document", (each) => row(each, false));
  const rows = [
    capped(first, "document", (each) => row(each, first.length <= 5)),
    others.length > 5
      ? fold(
          counted(others.length, first.length ? "other document" : "document"),
          html`<div class="flush">${rest}</div>`,
        )
      : rest,
  ];
  const whence = origin === "model" ? "written by a model" : "from the case's template";
  return (
    all.length > 0 && section("Documents", html`<div class="card flush">${rows}</div>`, `${all.length}, ${whence}.`)
  );
}
