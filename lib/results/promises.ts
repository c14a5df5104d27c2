import { z } from "zod";
import { capabilitiesOf } from "../adapters/mappings.js";
import type { Finding } from "../checks/findings/finding.js";
import { PROMISES } from "../checks/state/rules.js";
import type { Plan, RunRequest } from "../engine/artifacts.js";
import type { CaseSummary } from "../store/records.js";
import { counted } from "../system/plain-text.js";
import { lackFor } from "../workloads/promise-needs.js";

const PERSISTENCE = 13;

export const promiseResultSchema = z.object({
  promise: z.int(),
  name: z.string(),
  status: z.enum(["kept", "broken", "not_offered", "not_tested"]),
  passed: z.int().describe("The cases about it that passed every time."),
  cases: z.int().describe("The run's cases about it, skipped ones included."),
  reason: z.string().nullable().describe("What breaks it, what the target lacks, or why a part of it was not tested."),
});
export type PromiseResult = z.infer<typeof promiseResultSchema>;

export const passedAlways = ({ totals }: Pick<CaseSummary, "totals">): boolean =>
  totals.pass > 0 && totals.fail + totals.skipped === 0;

/** Kept, with no case left out. Skipping can never add to the number of such promises. */
export const isKeptInFull = ({ status, passed, cases }: PromiseResult): boolean =>
  status === "kept" && cases > 0 && passed === cases;

/** What a run shows of each promise. Nothing for a bench, which tests none. */
export function promiseResults(
  request: RunRequest,
  plan: Plan,
  cases: CaseSummary[],
  findings: Finding[],
): PromiseResult[] {
  if (request.workload === "bench") return [];
  const capabilities = capabilitiesOf(request.target, plan.tools);
  const isExplored = request.workload === "explore" && cases.some(({ totals }) => totals.pass + totals.fail);

  return PROMISES.map((name, index): PromiseResult => {
    const promise = index + 1;
    const ids = new Set(request.cases.flatMap((each) => (each.promises?.includes(promise) ? each.test_id : [])));
    const own = cases.filter(({ test_id }) => ids.has(test_id));
    const passed = own.filter(passedAlways).length;
    const as = (status: PromiseResult["status"], reason?: string): PromiseResult => ({
      ...{ promise, name, status, passed, cases: own.length, reason: reason ?? null },
    });
    const finding = findings.find(({ promises, promise: only }) => (promises ?? [only]).includes(promise));
    if (finding) return as(finding.impact === "difference" ? "not_offered" : "broken", finding.title);
    const lack = lackFor(request.target, capabilities, promise);
    // A server that we may not restart may well outlast a restart.
    const isUnknown = promise === PERSISTENCE && !capabilities.disposable;
    if (lack) return as(isUnknown ? "not_tested" : "not_offered", `the target lacks ${lack}`);
    if (isExplored) return as("kept");

    const open = own.filter((each) => !passedAlways(each));
    const skips = open.filter(({ example }) => example?.outcome === "skipped");
    const reason = [
      skips.length && `${counted(skips.length, "case")} skipped`,
      open.length > skips.length &&
        `${counted(open.length - skips.length, "case")} failed for another reason or gave an error`,
    ].filter(Boolean);
    return as(
      passed ? "kept" : "not_tested",
      own.length ? reason.join(", ") || undefined : "no case of the run is about it",
    );
  });
}

/** `kept`, `kept (4 of 9 untested)`, `not offered` */
export const statusText = (result: PromiseResult): string =>
  result.status === "kept" && result.passed < result.cases
    ? `kept (${result.cases - result.passed} of ${result.cases} untested)`
    : result.status.replace("_", " ");

/** The view by promise as a table of plain text, with its heads. */
export const promiseRows = (promises: PromiseResult[]): string[][] => [
  ["promise", "result", "why"],
  ...promises.map((each) => [`${each.promise} ${each.name}`, statusText(each), each.reason ?? ""]),
];
