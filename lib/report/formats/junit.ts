import { html as xml } from "hono/html";
import { errorResult, type RepResult } from "../../checks/rep-result.js";
import { score } from "../../results/bench-rows.js";
import { findingLine } from "../../results/finding-wording.js";
import { acceptedReason } from "../../results/gate.js";
import type { RunDocument } from "../../results/run-document.js";
import { checkThresholds } from "../../results/thresholds.js";
import { noTotals, sumOf } from "../../store/records.js";
import { groupBy } from "../../system/group-by.js";
import { excerpt, printable } from "../../system/plain-text.js";
import type { Report } from "./report.js";

type Xml = ReturnType<typeof xml>;
/** A repetition, or a check of a bench's gate, which has a `name`. */
type Rep = Pick<
  RunDocument["reps"][number],
  keyof RepResult | "test_id" | "category" | "rep" | "duration_ms" | "notes"
> & { name?: string };

const THRESHOLD_OUTCOMES = { met: "pass", missed: "fail", unmeasured: "error" } as const;

/** A bench's repetitions pass whatever they find, so what its gate decides is told by further test cases. */
function gateCases({ run, comparison }: Report): Rep[] {
  const row = (test_id: string, name: string, outcome: Rep["outcome"], reason: string): Rep => ({
    ...errorResult("undetermined", reason),
    ...{ outcome, test_id, name, category: "gate", rep: 1, duration_ms: 0, notes: [] },
  });
  return [
    ...checkThresholds(run).map(({ test_id, name, status, sentence }) =>
      row(test_id, name, THRESHOLD_OUTCOMES[status], sentence),
    ),
    ...(comparison?.rankings ?? []).map(({ test_id, baseline, candidate }) => {
      const fell = comparison?.cases.some((each) => each.test_id === test_id && each.change === "regressed");
      const reason = `nDCG@10 fell from ${score(baseline)} to ${score(candidate)}.`;
      return row(test_id, "against the baseline", fell ? "fail" : "pass", reason);
    }),
  ];
}

const seconds = (reps: Rep[]): string => (reps.reduce((sum, rep) => sum + rep.duration_ms, 0) / 1000).toFixed(3);

function counts(reps: Rep[]): Xml {
  const totals = noTotals();
  for (const { outcome } of reps) totals[outcome]++;
  return xml`tests="${sumOf(totals)}" failures="${totals.fail}" errors="${totals.error}" skipped="${totals.skipped}" time="${seconds(reps)}"`;
}

function result(rep: Rep, accepted: string | undefined): Xml | undefined {
  if (rep.outcome === "pass") return undefined;
  const known = rep.outcome === "fail" && accepted;
  const message = excerpt(`${known ? "Known failure. " : ""}${rep.reason}`, 500);
  if (rep.outcome === "skipped") return xml`<skipped message="${message}"/>`;
  const details = Object.entries({
    expected: rep.expected,
    found: rep.found,
    critical: rep.critical_failures.join(", "),
    score: rep.score,
    "known failure": known,
  });
  const text = [
    rep.reason,
    ...details.flatMap(([name, value]) => (value || value === 0 ? `${name}: ${value}` : [])),
  ].join("\n");
  const element = rep.outcome === "fail" ? "failure" : "error";
  return xml`<${element} type="${rep.cause}" message="${message}">${text}</${element}>`;
}

/** A `testsuite` for each category and a `testcase` for each repetition. */
export function junit(report: Report): string {
  const { run, gate } = report;
  const { run_id, target, mode, models, restarts, findings } = run;
  const all = [...run.reps, ...gateCases(report)];
  const told = findings.length > 0 && xml`    <system-err>${findings.map(findingLine).join("\n")}</system-err>\n`;
  const properties = Object.entries({ run_id, target, mode, ...models, ...(restarts && { restarts }) }).map(
    ([name, value]) => xml`<property name="${name}" value="${value}"/>`,
  );
  const testCase = (rep: Rep): Xml =>
    xml`    <testcase classname="${rep.test_id}" name="${rep.test_id} ${rep.name ?? `rep ${rep.rep}`}" time="${seconds([rep])}">${result(rep, acceptedReason(gate, rep.test_id))}${rep.notes.length > 0 && xml`<system-out>${rep.notes.join("\n")}</system-out>`}</testcase>\n`;
  const suites = [...groupBy<Rep, string>(all, (rep) => rep.category)].map(
    ([
      category,
      reps,
    ]) => xml`  <testsuite name="${category}" ${counts(reps)} timestamp="${run.started_at.slice(0, 19)}">
    <properties>${properties}</properties>
${reps.map(testCase)}${told}  </testsuite>\n`,
  );
  const document = xml`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="brainproof" ${counts(all)}>\n${suites}</testsuites>\n`;
  // XML 1.0 has no way to hold control codes or these, not even as references.
  return printable(`${document}`).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}
