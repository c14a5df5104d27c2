import { html } from "hono/html";
import type { Finding, Impact } from "../../checks/findings/finding.js";
import { promiseName, proofLines, seenIn, shrunkLine } from "../../results/finding-wording.js";
import { decide } from "../../results/gate.js";
import { type PromiseResult, statusText } from "../../results/promises.js";
import type { RunResults } from "../../results/run-document.js";
import { bugReport, IMPACT_MEANINGS } from "../bug-report.js";
import { isKnownFinding } from "../findings-text.js";
import {
  action,
  badge,
  type Content,
  command,
  fold,
  type Html,
  section,
  spoken,
  type Tone,
  tag,
  verbatim,
} from "./parts.js";
import type { Site } from "./site.js";
import { spaced } from "./spacing.js";

const IMPACT_TONES: Record<Impact, Tone> = {
  data_loss: "fail",
  leak: "fail",
  outage: "fail",
  wrong_result: "error",
  difference: "skipped",
};

const PROMISE_TONES: Record<PromiseResult["status"], Tone> = {
  kept: "pass",
  broken: "fail",
  not_offered: "skipped",
  not_tested: "pending",
};

type Source = Pick<RunResults, "run_id" | "server" | "started_at">;

/** `id` is the card's anchor. */
export function findingCard(
  site: Site,
  finding: Finding,
  run: Source,
  { id, isKnown }: { id: string; isKnown?: boolean },
): Html {
  const { title, impact, promise, detail, example, shrunk } = finding;
  const proof = proofLines(finding).join("\n");
  const place = example && ({ page: "repetition", run_id: run.run_id, ...example } as const);
  const about = [promise && promiseName(promise), seenIn(finding)].filter(Boolean).join("; ");
  const calls = [
    proof && verbatim(proof),
    shrunk &&
      html`<p class="quiet">${shrunkLine(shrunk)} ${!site.written && site.href({ page: "runs" }) && html`It is <code>${shrunk.case_file}</code>`}</p>`,
    example &&
      html`<p class="quiet">Repeat it with ${command(site, ["replay", run.run_id, example.test_id, `${example.rep}`])}</p>`,
  ];
  return html`<li class="card flush root-cause" id="${id}" tabindex="-1"><div class="stack">
<h3 class="row">${badge(IMPACT_TONES[impact], spoken(impact))} <span>${title}</span> ${isKnown && tag("known failure")}</h3>
<p class="quiet">${IMPACT_MEANINGS[impact]}${about && ` (${about})`}</p>
<p>${spaced(detail, 600)}</p>
${place && site.href(place) && html`<p><b>${action(site, place, example.event ? "See the call that proves it" : "See the repetition")}</b></p>`}</div>
${example && fold("The calls, and how to repeat them", calls)}
${fold("As a bug report", html`<p><button type="button" data-copy>Copy</button> <span role="status"></span></p><pre class="command">${bugReport(finding, run)}</pre>`)}</li>`;
}

/** A run's findings, worst first. */
export function findingsSection(site: Site, run: RunResults): Content {
  const gate = decide(run, site.known);
  const cards = run.findings.map((finding, index) =>
    findingCard(site, finding, run, { id: `finding-${index + 1}`, isKnown: isKnownFinding(finding, gate) }),
  );
  return (
    cards.length > 0 &&
    section("Findings", html`<ol class="stack">${cards}</ol>`, "One for each root cause, worst first.")
  );
}

export const promiseBadge = (result: PromiseResult): Html => badge(PROMISE_TONES[result.status], statusText(result));

export function promisesSection({ promises, findings }: RunResults): Content {
  function item(result: PromiseResult): Html {
    const { promise, name, reason } = result;
    const index = findings.findIndex(({ title }) => title === reason);
    return html`<li><b>${promise} ${name}</b><span>${promiseBadge(result)}</span><small>${index < 0 ? reason : html`<a href="#finding-${index + 1}">${reason}</a>`}</small></li>`;
  }
  return promises.length > 0 && section("Promises", html`<ul class="card flush promises">${promises.map(item)}</ul>`);
}
