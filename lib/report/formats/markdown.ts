import { OUTCOMES } from "../../checks/rep-result.js";
import type { Bench } from "../../engine/bench-summary.js";
import {
  answerRows,
  headlineText,
  INTERVAL_NOTE,
  lossRows,
  qualityRows,
  rankingRows,
  speedRows,
} from "../../results/bench-rows.js";
import { type Comparison, changeRows, changesLine } from "../../results/comparison.js";
import { acceptedReason } from "../../results/gate.js";
import {
  countsLine,
  listed,
  passRate,
  rateLine,
  SPENDING_HEADS,
  spendingRows,
  steadinessLine,
} from "../../results/wording.js";
import { addTotals } from "../../store/records.js";
import { groupBy } from "../../system/group-by.js";
import { counted, excerpt, printable } from "../../system/plain-text.js";
import type { Report } from "./report.js";

/** The most characters of one list or table. Together they stay below the 65,536 of a GitHub comment. */
const ROOM = 9000;

/** Other people's text as a code span, in which no markup, link, mention or emoji takes effect. */
function code(text: string, length = 400): string {
  const line = excerpt(text, length);
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)));
  return /^`|`$|^$/.test(line) ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** A name or one of our sentences, where a code span would not do. The joiner keeps it from becoming a link or mention. */
const plain = (text: string): string =>
  excerpt(text, 600)
    .replace(/[\\`*_[\]<>|~&!#$]/g, "\\$&")
    .replace(/@|#|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi, "$&&#8288;");

/** As many of the lines as there is room for. */
function fitted(lines: string[], noun: string): string {
  let room = ROOM;
  const kept = lines.filter((line) => {
    room -= printable(line).length + 1;
    return room >= 0;
  });
  return (
    kept.join("\n") +
    (kept.length < lines.length ? `\n\n… and ${counted(lines.length - kept.length, `more ${noun}`)}.` : "")
  );
}

function table([heads, ...rows]: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map(plain).join(" | ")} |`;
  return heads && rows.length ? fitted([line(heads), line(heads.map(() => "---")), ...rows.map(line)], "row") : "";
}

const folded = (summary: string, body: string): string =>
  body && `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;

function problems({ run, gate }: Report, outcome: "fail" | "error"): string {
  const own = run.reps.filter((rep) => rep.outcome === outcome);
  const items = [...groupBy(own, (rep) => `${rep.test_id} ${rep.cause}`).values()].map((reps) => {
    const [{ test_id, cause, reason }] = reps;
    const accepted = outcome === "fail" && acceptedReason(gate, test_id);
    const head = `- **${plain(test_id)}**, ${counted(reps.length, "repetition")}, cause ${cause}`;
    return { accepted, line: `${head}${accepted ? `, known failure (${code(accepted)})` : ""}: ${code(reason)}` };
  });
  const lines = items.sort((a, b) => Number(!!a.accepted) - Number(!!b.accepted)).map((item) => item.line);
  return lines.length ? `### ${outcome === "fail" ? "Failures" : "Errors"}\n\n${fitted(lines, "case")}` : "";
}

const against = (comparison: Comparison): string[] => [
  `### Against ${code(comparison.baseline.run_id)}`,
  ...(comparison.rankings
    ? [table(rankingRows(comparison)), table(lossRows(comparison))]
    : [
        `The baseline had ${countsLine(comparison.baseline.totals)}. Cases ${changesLine(comparison)}.`,
        table(changeRows(comparison)),
      ]),
  comparison.caveats.map((caveat) => `- ${plain(caveat)}`).join("\n"),
];

const benchBlocks = (bench: Bench, { metrics, reps }: Report["run"]): string[] => [
  `**${plain(headlineText(metrics))}**, on ${code(bench.dataset)}.`,
  ...[table(qualityRows(bench)), INTERVAL_NOTE, table(speedRows(bench)), table(answerRows(bench))],
  fitted(
    [...bench.notes, ...reps.flatMap(({ test_id, notes }) => notes.map((note) => `${test_id}: ${note}`))].map(
      (note) => `- ${plain(note)}`,
    ),
    "note",
  ),
];

/** A summary for a pull request's comment or a job's page. */
export function markdown(report: Report): string {
  const { run, gate, comparison } = report;
  const categories = [...groupBy(run.cases, (each) => each.category)].map(([category, own]) => {
    const totals = addTotals(own.map((each) => each.totals));
    return [category, `${own.length}`, ...OUTCOMES.map((outcome) => `${totals[outcome]}`), passRate(totals)];
  });
  const skipped = run.cases.filter((each) => each.example?.outcome === "skipped");
  const skips = [...groupBy(skipped, (each) => each.example?.reason ?? "")].map(
    ([reason, own]) => `- ${plain(listed(own.map((each) => each.test_id)))}: ${code(reason)}`,
  );
  const blocks = [
    `## brainproof: ${gate.status}`,
    plain([gate.reason, ...gate.remarks].join(" ")),
    ...(run.bench ? benchBlocks(run.bench, run) : [`**${countsLine(run.totals)}**; ${rateLine(run.totals)}`]),
    plain(steadinessLine(run.statistics)),
    `Run ${code(run.run_id)} against ${code(run.target)}, ${run.mode === "model" ? "with a model" : run.bench ? "with no model" : "scripted"}.`,
    run.status !== "finished" && `The run did not finish: ${code(run.stop?.reason ?? run.status)}`,
    ...run.findings.map(
      ({ impact, title, cases, detail }) =>
        `**Finding (${impact}): ${plain(title)}**${cases.length ? `, in ${plain(listed(cases))}` : ""}. ${code(detail, 1200)}`,
    ),
    run.left_behind > 0 && `${counted(run.left_behind, "document")} may still be in the brain.`,
    ...(comparison ? against(comparison) : []),
    problems(report, "fail"),
    problems(report, "error"),
    !run.bench &&
      folded(
        "By category",
        table([["category", "cases", "passed", "failed", "errors", "skipped", "pass rate"], ...categories]),
      ),
    folded("Skipped", fitted(skips, "reason")),
    folded("Tokens and cost", table([SPENDING_HEADS, ...spendingRows(run.usage, run.models)])),
  ];
  return printable(`${blocks.filter(Boolean).join("\n\n")}\n`);
}
