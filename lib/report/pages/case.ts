import { html } from "hono/html";
import { DEFAULT_PROMPTS } from "../../cases/prompts.js";
import { type Case, testIdSchema } from "../../cases/schema.js";
import { DIMENSIONS, RUBRIC } from "../../checks/rubric.js";
import { RUN_DEFAULTS } from "../../config/run-settings.js";
import { readRequest } from "../../results/run-summary.js";
import { isFlaky } from "../../results/statistics/rates.js";
import { intervalText, passedOf, passRate, worstOf } from "../../results/wording.js";
import type { CaseSummary } from "../../store/records.js";
import { counted, excerpt } from "../../system/plain-text.js";
import type { Page } from "./layout.js";
import { alike } from "./lookup.js";
import {
  action,
  badge,
  type Content,
  command,
  dataTable,
  fold,
  guarded,
  type Html,
  link,
  notice,
  runLink,
  section,
  spoken,
  tag,
  tiles,
  unmeasuredNote,
  verbatim,
  when,
} from "./parts.js";
import { resultPlace } from "./run-parts.js";
import { MissingPage, type PlaceOf, type Site } from "./site.js";

const WHOLE = Number.POSITIVE_INFINITY;

/** A configured case, or else one that was given as a file, as its last run knew it. */
async function caseAt({ store, cases }: Site, testId: string): Promise<Case> {
  const configured = cases.find((each) => each.test_id === testId);
  if (configured) return configured;
  const history = testIdSchema.safeParse(testId).success ? (await store.caseHistory(testId, { limit: 3 })).items : [];
  const running = (await store.listRuns({ limit: 10 })).items.filter((run) => run.status === "running");
  for (const { run_id } of [...running, ...history]) {
    const stored = (await readRequest(store, run_id))?.cases.find((each) => each.test_id === testId);
    if (stored) return stored;
  }
  const ids = cases.map((each) => each.test_id);
  throw new MissingPage(
    `There is no case "${excerpt(testId, 80)}".`,
    alike(testId, ids).map((test_id) => [test_id, { page: "case", test_id }]),
  );
}

/** A case of format 1.0 has no `about`, so it gets what its other fields tell. */
function plainEnglish({
  about = {},
  category,
  severity,
  critical_failures,
  num_documents,
  num_questions,
  script,
}: Case): Html {
  const asking = script.length
    ? `a script of ${counted(script.length, "step")} checks the replies`
    : `an agent is asked ${counted(num_questions, "question")}`;
  const parts = [
    ["What it tests", about.what ?? `How the brain does in the category "${spoken(category)}".`],
    ["How it works", about.how ?? `The brain is given ${counted(num_documents, "new document")}, and ${asking}.`],
    [
      "Why it matters",
      about.why ??
        `Its severity is ${severity}${critical_failures.length ? `, and it guards against: ${critical_failures.map(spoken).join("; ")}` : ""}.`,
    ],
  ];
  return html`<div class="columns thirds">${parts.map(([title, text]) => html`<div class="card stack"><h3>${title}</h3><p>${text}</p></div>`)}</div>`;
}

function steps(testCase: Case): Html {
  const { script, num_documents, num_questions, setup_instructions, parallel_ingest } = testCase;
  const [scripted, asked] = [script.length > 0, num_questions > 0];
  const documents = counted(num_documents, "document");
  const templated = `A template is filled with new names, numbers and canary tokens: ${documents}.`;
  const ingest = `The harness stores ${documents} over MCP${parallel_ingest ? ", all at once" : ""}, and waits for the index.`;
  const all = [
    [
      "Generate",
      templated,
      setup_instructions
        ? `A model writes ${documents} and ${counted(num_questions, "question")}; code validates them.`
        : templated,
      "No brain or model can have seen the content before.",
    ],
    ["Ingest", ingest, ingest, "A write that is refused or lost shows here."],
    [
      "Query",
      `A script of ${counted(script.length, "step")} calls the brain's tools.`,
      `An agent answers ${counted(num_questions, "question")} with the brain's tools.`,
      "Every call and reply is recorded.",
    ],
    [
      "Evaluate",
      "Code checks each reply against the documents.",
      "Code checks the agent's claims against the calls; then a judge gives points.",
      "The result is a score from 0 to 100, in six parts.",
    ],
  ];
  const item = ([title, byScript, byModel, purpose]: string[]): Html =>
    html`<li class="card stack"><h3>${title}</h3>${
      scripted && asked && byScript !== byModel
        ? html`<p><b>Scripted.</b> ${byScript}</p><p><b>With a model.</b> ${byModel}</p>`
        : html`<p>${scripted ? byScript : byModel}</p>`
    }<p class="quiet">${purpose}</p></li>`;
  return html`<ol class="columns thirds steps">${all.map(item)}</ol>`;
}

function passRule({ script, num_questions, repetitions, critical_failures, flaky }: Case, threshold: number): Html {
  return html`<div class="columns">${section(
    "Pass rule",
    html`<div class="card stack"><p>A run makes ${counted(repetitions, "repetition")} of this case, each with new documents.</p>
${script.length > 0 && html`<p><b>Scripted:</b> every check passes.${flaky && " The case is declared flaky, so a comparison tests it statistically."}</p>`}
${num_questions > 0 && html`<p><b>With a model:</b> a score of at least ${threshold}, no critical failure and no refuted claim.</p>`}
<p class="quiet">Points: ${DIMENSIONS.map((each) => `${spoken(each)} ${RUBRIC[each]}`).join(", ")}.</p></div>`,
  )}${section(
    "Critical failures",
    html`<div class="card stack">${
      critical_failures.length
        ? html`<p>Any one of these fails a repetition, whatever its score.</p><ul>${critical_failures.map((id) => html`<li><code>${id}</code></li>`)}</ul>`
        : html`<p>This case names none.</p>`
    }</div>`,
  )}</div>`;
}

function prompts(testCase: Case): Html {
  const prompt = (title: string, own: string | undefined, standard?: string): Html => {
    const text = own ?? (testCase.num_questions > 0 ? standard : undefined);
    const length =
      text === undefined ? "none" : `${counted([...text].length, "character")}${own ? "" : ", the default"}`;
    const absent = standard ? "This case has no question for a model." : "The documents come from the case's template.";
    return fold(
      html`<b>${title}</b> <small>${length}</small>`,
      text === undefined ? html`<p>${absent}</p>` : verbatim(text, WHOLE),
    );
  };
  return html`<div class="card flush">${[
    prompt("Setup instructions", testCase.setup_instructions),
    prompt("Execution instructions", testCase.execution_instructions, DEFAULT_PROMPTS.execution_instructions),
    prompt("Judge instructions", testCase.judge_instructions, DEFAULT_PROMPTS.judge_instructions),
  ]}</div>`;
}

async function history(site: Site, { test_id, hash, model_hash }: Case, cursor: string | undefined): Promise<Content> {
  const { items, next } = await site.store.caseHistory(test_id, { cursor, limit: 20 });
  // An id names only a configured case, and a written site does not know which those are.
  const isRunnable = !site.written && site.cases.some((each) => each.test_id === test_id);
  if (!items.length)
    return notice(
      isRunnable
        ? html`No run has it yet. Start one with ${command(site, ["run", test_id])}`
        : "No run of it has ended yet.",
      "pending",
    );
  const remarks = (row: CaseSummary): string =>
    [
      unmeasuredNote(row.totals),
      isFlaky(row.totals) && "flaky",
      ![hash, model_hash].includes(row.hash) && "another version of the case",
    ]
      .filter(Boolean)
      .join(", ");
  const table = dataTable("Run history", items, [
    ["when", (row) => when(row.started_at), "wide"],
    ["run", (row) => runLink(site, row.run_id), "text"],
    ["target", (row) => html`${excerpt(row.target, 40)} <small>${row.mode}</small>`, "wide text"],
    ["pass rate", (row) => passRate(row.totals), "number"],
    ["95% interval", (row) => intervalText(row.totals), "number wide quiet"],
    ["mean score", (row) => row.mean_score?.toFixed(1) ?? "n/a", "number wide"],
    [
      "passed",
      (row) => [
        link(site, resultPlace(row.run_id, row), badge(worstOf(row.totals), passedOf(row.totals))),
        html` <small>${remarks(row)}</small>`,
      ],
    ],
  ]);
  return [table, next && html`<p>${action(site, { page: "case", test_id, cursor: next }, "Older runs")}</p>`];
}

export async function casePage(site: Site, { test_id, cursor }: PlaceOf<"case">): Promise<Page> {
  const testCase = await caseAt(site, test_id);
  const { title, category, severity, tags, file, yaml } = testCase;
  const known = site.known.filter((entry) => entry.case.toLowerCase() === test_id.toLowerCase());
  const description =
    (): Content => html`<div class="row">${[spoken(category), `${severity} severity`].map((label) => html`<span class="badge pending">${label}</span>`)}${tags.map(tag)}</div>
${known.map(({ reason, target, mode, until }) => notice(html`<b>Known failure${target && ` of ${target}`}${mode && ` in ${mode} mode`}${until && ` until ${until}`}:</b> ${reason}`, "pending"))}
<div class="card">${tiles([
      ["Repetitions", testCase.repetitions],
      ["Documents", testCase.num_documents],
      ["Questions", testCase.num_questions],
      ["Script steps", testCase.script.length],
      ["Reasoning", spoken(testCase.reasoning_type)],
    ])}</div>
${section("In plain English", plainEnglish(testCase))}
${section("One repetition", steps(testCase))}
${passRule(testCase, site.threshold ?? RUN_DEFAULTS.threshold)}
${section("Prompts", prompts(testCase), "Used with a model, once their placeholders are filled.")}`;
  return {
    title: test_id,
    trail: [["All cases", { page: "overview" }]],
    body: [
      html`<h1>${test_id}${title && `: ${title}`}</h1>`,
      await guarded("The case", description),
      section("Run history", await history(site, testCase, cursor)),
      section(
        "Raw YAML",
        await guarded(
          "The YAML",
          () => html`<div class="card flush">${fold(html`<code>${file}</code>`, verbatim(yaml, WHOLE))}</div>`,
        ),
      ),
    ],
  };
}
