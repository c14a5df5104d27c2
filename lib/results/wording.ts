import type { Outcome } from "../checks/rep-result.js";
import { ROLES } from "../models/model.js";
import { type Spending, type SpendingByRole, totalSpending } from "../models/usage.js";
import type { RunRecord, Totals } from "../store/records.js";
import { counted } from "../system/plain-text.js";
import type { RunResults } from "./run-document.js";
import type { Change } from "./statistics/changes.js";
import { measuredOf, wilsonInterval } from "./statistics/rates.js";

/** The same in every locale, so that a report reads alike wherever it was made. */
export const figure = (count: number): string => `${count}`.replace(/\B(?=(\d{3})+$)/g, ",");

export const countsLine = ({ pass, fail, error, skipped }: Totals): string =>
  `${pass} passed, ${fail} failed, ${counted(error, "error")}, ${skipped} skipped`;

/** Rounded down, so that only a clean sheet shows as 100%. */
export const percent = (fraction: number): string => `${Math.floor(1000 * fraction + 1e-9) / 10}%`;

/** Errors and skips measure nothing, so they stand beside the rate and not in it. */
export const passRate = (totals: Totals): string =>
  measuredOf(totals) ? percent(totals.pass / measuredOf(totals)) : "n/a";

/** `2/3`, or for a case without a measurement what it had instead. */
export function passedOf(totals: Totals | null): string {
  if (totals && measuredOf(totals)) return `${totals.pass}/${measuredOf(totals)}`;
  return totals?.error ? "error" : totals?.skipped ? "skipped" : "-";
}

/** Rounded outward. */
export function intervalText(totals: Totals): string {
  const interval = wilsonInterval(totals);
  return interval ? `${percent(interval[0])} to ${Math.ceil(1000 * interval[1]) / 10}%` : "n/a";
}

export function rateLine(totals: Totals): string {
  const rate = `pass rate ${passRate(totals)} (${totals.pass} of ${measuredOf(totals)})`;
  return measuredOf(totals) ? `${rate}, 95% interval ${intervalText(totals)}` : rate;
}

export function dollars(cost: number | null): string {
  if (cost === null) return "unknown";
  return cost > 0 && cost < 0.0001 ? "under $0.0001" : `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}

export function duration(ms: number | null): string {
  if (ms === null) return "n/a";
  if (ms < 1000) return `${Number(ms.toPrecision(ms < 100 ? 2 : 3))} ms`;
  return ms < 120_000 ? `${Number((ms / 1000).toPrecision(3))} s` : `${Math.round(ms / 60_000)} min`;
}

export const chance = (p: number): string => (p < 0.001 ? "< 0.001" : `${Number(p.toPrecision(2))}`);

export const oneLine = (text: string): string => text.replace(/\s*\n\s*/g, " ");

/** `A, B and 3 more` */
export const listed = (names: string[], most = 8): string =>
  names.length > most ? `${names.slice(0, most).join(", ")} and ${names.length - most} more` : names.join(", ");

export const CHANGE_NAMES: Record<Change, string> = {
  regressed: "regressed",
  too_few: "too few repetitions to know",
  unmeasured: "no longer measured",
  edited: "case edited, not compared",
  new: "no baseline",
  noise: "within noise",
  improved: "improved",
  still_failing: "still failing",
  unchanged: "unchanged",
  not_run: "skipped or not run",
};

export const SPENDING_HEADS = ["role", "model", "tokens in", "tokens out", "cost"];

/** A row for each role that was called, and their sum. None for a run that called no model. */
export function spendingRows(usage: SpendingByRole, models: RunRecord["models"]): string[][] {
  const cells = ({ input, output, cache_read, cost }: Spending): string[] => [
    cache_read ? `${figure(input)} (${figure(cache_read)} from cache)` : figure(input),
    figure(output),
    dollars(cost),
  ];
  const rows = ROLES.flatMap((role) => (usage[role] ? [[role, models[role] ?? "", ...cells(usage[role])]] : []));
  return rows.length > 1 ? [...rows, ["total", "", ...cells(totalSpending(usage))]] : rows;
}

/** The outcome that stands for several repetitions. */
export const worstOf = (totals: Totals): Outcome | "pending" =>
  (["fail", "error", "pass", "skipped"] as const).find((outcome) => totals[outcome]) ?? "pending";

/** `pass^3 66.6%; flaky: NIH-002`. Empty while no case has both passed and failed, since pass^k then adds nothing. */
export function steadinessLine({ pass_hat_k, flaky }: RunResults["statistics"]): string {
  const last = pass_hat_k.findLast(({ k }) => k > 1);
  return flaky.length ? `${last ? `pass^${last.k} ${percent(last.value)}; ` : ""}flaky: ${listed(flaky)}` : "";
}

/** How a run worked: `scripted`, `explore, replay`. */
export const modeText = ({ mode, workload, derived }: Pick<RunRecord, "mode" | "workload" | "derived">): string =>
  `${workload && workload !== "cases" ? workload : mode}${derived ? `, ${derived.how}` : ""}`;
