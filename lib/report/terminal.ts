import pMap from "p-map";
import { headlineText, lossRows, rankingRows, resultHead, resultText } from "../results/bench-rows.js";
import { type Comparison, changeRows, changesLine, type Side } from "../results/comparison.js";
import { acceptedReason, type Gate } from "../results/gate.js";
import type { CaseResult, RunHeader, RunResults } from "../results/run-document.js";
import { QUERIES } from "../results/run-summary.js";
import { measuredOf } from "../results/statistics/rates.js";
import {
  countsLine,
  figure,
  listed,
  modeText,
  oneLine,
  passRate,
  rateLine,
  SPENDING_HEADS,
  spendingRows,
  steadinessLine,
  worstOf,
} from "../results/wording.js";
import { repPrefix } from "../store/keys.js";
import { addTotals, type RepRecord, sumOf, type Totals } from "../store/records.js";
import type { Store } from "../store/store.js";
import { groupBy } from "../system/group-by.js";
import { counted, excerpt } from "../system/plain-text.js";
import { benchTexts } from "./bench-text.js";
import { findingTexts, promisesText } from "./findings-text.js";
import { table } from "./table.js";

/** More cases than this are told by category; of more categories than this, the clean ones share their lines. */
const MOST_ROWS = 12;
const WIDTH = 100;

/** How many repetitions of each case are read for their notes, and of each outcome for their causes. */
const SAMPLED = 50;

const fraction = (totals: Totals): string => (measuredOf(totals) ? `${totals.pass}/${measuredOf(totals)}` : "");
const idsOf = (items: { test_id: string }[]): string => listed([...new Set(items.map((each) => each.test_id))]);

const caseTable = (cases: CaseResult[]): string =>
  table([
    ["", "case", "category", "passed", "score", ""],
    ...cases.map(({ test_id, category, totals, mean_score }) => [
      ...[worstOf(totals), test_id, oneLine(category), fraction(totals), `${mean_score ?? ""}`],
      totals.error ? counted(totals.error, "error") : "",
    ]),
  ]);

/** Items in as few lines as they fit, behind a lead. */
function wrapped(lead: string, items: string[]): string {
  const lines: string[] = [];
  for (const item of items) {
    const longer = `${lines.at(-1)}, ${item}`;
    if (lines.length && longer.length <= WIDTH) lines[lines.length - 1] = longer;
    else lines.push(`${lines.length ? " ".repeat(lead.length) : lead}${item}`);
  }
  return lines.join(",\n");
}

function categoryTable(cases: CaseResult[]): string {
  const rows = [...groupBy(cases, (each) => each.category)].map(([category, own]) => {
    const totals = addTotals(own.map((each) => each.totals));
    const failing = own.filter((each) => each.totals.fail);
    const skipped = own.filter((each) => each.totals.skipped).length;
    const remarks = [
      idsOf(failing),
      totals.error && counted(totals.error, "error"),
      skipped && `${counted(skipped, "case")} skipped`,
    ];
    return [worstOf(totals), oneLine(category), `${own.length}`, fraction(totals), remarks.filter(Boolean).join("; ")];
  });
  const clean = rows.length > MOST_ROWS ? rows.filter(([outcome, , , , remark]) => outcome === "pass" && !remark) : [];
  const others = rows.filter((row) => !clean.includes(row));
  return [
    wrapped(
      "pass  ",
      clean.map(([, category, , passed]) => `${category} ${passed}`),
    ),
    others.length > 0 && table([["", "category", "cases", "passed", ""], ...others]),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function repText(store: Store, rep: RepRecord, also: string): string {
  const details = [
    ["expected", rep.expected],
    ["found", rep.found],
    ["critical", rep.critical_failures.join(", ")],
    ["trace", store.locate(repPrefix(rep))],
  ];
  return [
    `${rep.outcome.toUpperCase()} ${rep.test_id} rep ${rep.rep}, cause: ${rep.cause}${also && ` (${also})`}`,
    `  ${oneLine(rep.reason)}`,
    ...details.flatMap(([name, value]) => (value ? `  ${`${name}:`.padEnd(9)} ${oneLine(value)}` : [])),
  ].join("\n");
}

async function sample(
  store: Store,
  run: RunResults,
  cases: CaseResult[],
  outcome?: "fail" | "error",
): Promise<RepRecord[]> {
  const wanted = cases.filter(({ totals }) => (outcome ? totals[outcome] : measuredOf(totals) || run.bench));
  const pages = await pMap(
    wanted,
    ({ test_id }) => store.listReps(run.run_id, { test_id, outcome, limit: SAMPLED }),
    QUERIES,
  );
  return pages.flatMap((page) => page.items);
}

/** A case's first failure of each cause, in full. Among many cases, what a finding explains is not told again. */
async function failureTexts(store: Store, run: RunResults, gate: Gate): Promise<string[]> {
  const open = run.cases.filter((each) => !acceptedReason(gate, each.test_id));
  const explained = new Set(
    run.cases.length > MOST_ROWS ? run.findings.flatMap((each) => (each.example ? each.cases : [])) : [],
  );
  const failures = (await sample(store, run, open, "fail")).filter(
    ({ test_id, cause }) => cause !== "brain" || !explained.has(test_id),
  );
  const groups = groupBy(failures, (rep) => `${rep.test_id} ${rep.cause}`);
  return [...groups.values()].map(([first]) => {
    const more = (open.find((each) => each.test_id === first.test_id)?.causes[first.cause ?? "undetermined"] ?? 1) - 1;
    return repText(store, first, more > 0 ? `and ${counted(more, "more repetition")}` : "");
  });
}

/** Errors that share a reason are told once, and why a run stopped is left to its last line. */
async function errorTexts(store: Store, run: RunResults): Promise<string[]> {
  const errors = (await sample(store, run, run.cases, "error")).filter(({ reason }) => reason !== run.stop?.reason);
  const groups = [...groupBy(errors, (rep) => rep.reason).values()];
  const told = groups
    .slice(0, 10)
    .map(([first, ...rest]) => repText(store, first, rest.length ? `again in ${idsOf(rest)}` : ""));
  return groups.length > told.length
    ? [...told, `… and other errors in ${idsOf(groups.slice(told.length).flat())}.`]
    : told;
}

/** Each reason for a skip and each kind of note, once, with the cases that it is about. */
async function remarkLines(store: Store, run: RunResults, gate: Gate): Promise<string[]> {
  const skips = run.cases.flatMap(({ test_id, example }) =>
    example?.outcome === "skipped" ? { test_id, text: example.reason } : [],
  );
  const notes = (await sample(store, run, run.cases)).flatMap(({ test_id, notes }) =>
    notes.map((text) => ({ test_id, text })),
  );
  return [
    ...gate.accepted.map(({ test_id, reason }) => `Known failure ${test_id}: ${oneLine(reason)}`),
    ...[...groupBy(skips, (skip) => skip.text)].map(([text, own]) => `Skipped ${idsOf(own)}: ${oneLine(text)}`),
    ...[...groupBy(notes, (note) => note.text.split(":")[0]).values()].map(
      (own) => `Note on ${idsOf(own)}: ${oneLine(own[0].text)}`,
    ),
  ];
}

export const gateLines = ({ status, reason, remarks }: Gate): string =>
  [...remarks, `Gate ${status}. ${reason}`].join("\n");

function resultLines({ workload, bench, target, totals, metrics, findings, statistics, seed }: RunResults): string[] {
  if (workload === "explore")
    return [
      `${counted(findings.length, "finding")} in ${figure(metrics.calls ?? 0)} calls. Histories: ${countsLine(totals)}. Seed: ${seed}`,
    ];
  const [worst] = findings;
  return [
    ...(bench
      ? [oneLine(`${target} on ${bench.dataset}: ${headlineText(metrics)}.`)]
      : [`${countsLine(totals)}; ${rateLine(totals)}`, steadinessLine(statistics)]),
    worst
      ? oneLine(`${counted(findings.length, "finding")}, at the top. The worst: ${worst.title} (${worst.impact}).`)
      : "",
  ];
}

/** A run for a terminal: its findings, the promises, its cases, the other failures, then the counts. */
export async function runSummaryText(store: Store, run: RunResults, gate: Gate, flags: string[] = []): Promise<string> {
  const { cases, totals, status, bench } = run;
  const spending = spendingRows(run.usage, run.models);
  const explored = run.workload === "explore";
  const closing = [
    ...resultLines(run),
    run.left_behind > 0 && `${counted(run.left_behind, "document")} may still be in ${run.target}.`,
    ...(run.left_documents ?? []).map(({ source_id, reason }) => `  ${oneLine(source_id)}: ${reason}`),
    status !== "finished" &&
      `The run ${status === "failed" ? "has" : "is"} ${status}: ${run.stop && status !== "cancelled" ? oneLine(run.stop.reason) : `${sumOf(totals)} of ${run.planned} repetitions are recorded`}`,
  ];
  return [
    ...findingTexts(run, gate, flags),
    (explored || cases.length > MOST_ROWS) && promisesText(run),
    ...(bench ? benchTexts(bench) : [cases.length > MOST_ROWS ? categoryTable(cases) : caseTable(cases)]),
    ...(explored ? [] : await failureTexts(store, run, gate)),
    ...(await errorTexts(store, run)),
    (await remarkLines(store, run, gate)).join("\n"),
    spending.length > 0 && table([SPENDING_HEADS, ...spending]),
    closing.filter(Boolean).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const runsTable = (runs: RunHeader[]): string =>
  table([
    ["run", "status", "mode", "target", resultHead(runs), ""],
    ...runs.map((run) => [
      run.run_id,
      run.status,
      modeText(run),
      excerpt(run.target, 40),
      resultText(run),
      run.workload === "bench"
        ? countsLine(run.totals).replace("passed, 0 failed", "measured")
        : countsLine(run.totals),
    ]),
  ]);

const sideRow = (name: string, side: Side): string[] => [
  name,
  side.run_id,
  excerpt(side.target, 40),
  ...(side.workload === "bench" ? [headlineText(side.metrics)] : [passRate(side.totals), countsLine(side.totals)]),
];

/** A comparison for a terminal, without its gate. */
export const comparisonText = (comparison: Comparison): string =>
  [
    table([sideRow("baseline", comparison.baseline), sideRow("candidate", comparison.candidate)]),
    ...(comparison.rankings ? [rankingRows(comparison), lossRows(comparison)] : [changeRows(comparison)]).map(table),
    [...(comparison.rankings ? [] : [changesLine(comparison)]), ...comparison.caveats.map(oneLine)].join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
