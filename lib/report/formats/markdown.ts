import type { Finding } from "../../checks/findings/finding.js";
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
import { promiseName, proofLines, seenIn } from "../../results/finding-wording.js";
import { acceptedReason } from "../../results/gate.js";
import { promiseRows } from "../../results/promises.js";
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
import { counted, printable } from "../../system/plain-text.js";
import { isKnownFinding } from "../findings-text.js";
import { code, codeBlock, fitted, folded, plain, table } from "../markdown-text.js";
import type { Report } from "./report.js";

/** A proof takes this many characters at most, and the findings together this many. */
const ROOM = { proof: 4000, findings: 18_000 };

/** A finding with its proof folded away. */
function findingBlock(finding: Finding, position: number, isKnown = false): string {
  const { title, impact, promise, detail, command } = finding;
  const about = [impact, promise && promiseName(promise), seenIn(finding), isKnown && "a known failure"];
  const proof = proofLines(finding).join("\n");
  const body = [
    proof && codeBlock(proof.length > ROOM.proof ? `…${proof.slice(-ROOM.proof)}` : proof),
    command && `Repeat it with ${code(command)}`,
  ];
  return [
    `**${position}. ${plain(title)}** (${plain(about.filter(Boolean).join("; "))})`,
    codeBlock(detail),
    folded("Proof", body.filter(Boolean).join("\n\n")),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function findings({ run, gate }: Report): string {
  const blocks = run.findings.map((each, index) => `\n${findingBlock(each, index + 1, isKnownFinding(each, gate))}`);
  return blocks.length ? `### Findings\n${fitted(blocks, "finding", ROOM.findings)}` : "";
}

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
    findings(report),
    run.findings.length > 0 && "### Results",
    ...(run.bench ? benchBlocks(run.bench, run) : [`**${countsLine(run.totals)}**; ${rateLine(run.totals)}`]),
    plain(steadinessLine(run.statistics)),
    `Run ${code(run.run_id)} against ${code(run.target)}, ${run.mode === "model" ? "with a model" : run.bench ? "with no model" : "scripted"}.`,
    run.status !== "finished" && `The run did not finish: ${code(run.stop?.reason ?? run.status)}`,
    run.left_behind > 0 && `${counted(run.left_behind, "document")} may still be in the brain.`,
    table(promiseRows(run.promises)),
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
