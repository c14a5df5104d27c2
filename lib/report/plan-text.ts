import { modelName } from "../config/model.js";
import type { Plan, RunRequest } from "../engine/artifacts.js";
import { ROLES } from "../models/model.js";
import { costOf, type SpendingByRole, scaleUsage } from "../models/usage.js";
import { measuredOf } from "../results/statistics/rates.js";
import { figure, listed, oneLine, SPENDING_HEADS, spendingRows } from "../results/wording.js";
import type { RunRecord } from "../store/records.js";
import type { Store } from "../store/store.js";
import { groupBy } from "../system/group-by.js";
import { counted } from "../system/plain-text.js";
import { table } from "./table.js";

/** The document of `run --dry-run --json`. */
export interface PlanDocument extends Pick<RunRequest, "mode" | "concurrency" | "budget"> {
  target: string;
  models: RunRecord["models"];
  /** The models whose cost will be unknown. */
  unpriced: string[];
  cases: { test_id: string; category: string; repetitions: number; documents: number; skipped: string | null }[];
  /** Those that will run, and the documents that their ingest steps store. */
  repetitions: number;
  documents: number;
  /** `null` when the target was not asked what it offers. */
  will_remain: number | null;
  estimate: { from: string; usage: SpendingByRole } | null;
}

/** Scales the tokens of the agent's last run to this one, at today's prices. Without such a run there is no guess. */
async function estimate(
  store: Store,
  { prices }: RunRequest,
  models: RunRecord["models"],
  repetitions: number,
): Promise<PlanDocument["estimate"]> {
  const last = (await store.listRuns({ limit: 100 })).items.find(
    (run) => run.status === "finished" && !run.derived && run.models.agent === models.agent && measuredOf(run.totals),
  );
  if (!last) return null;
  const scale = repetitions / (measuredOf(last.totals) + last.totals.error);
  const usage: SpendingByRole = {};
  for (const role of ROLES) {
    const spent = last.usage[role];
    if (!spent?.input) continue;
    const tokens = scaleUsage(spent, scale);
    usage[role] = { ...tokens, cost: costOf(tokens, prices[models[role] ?? ""]) };
  }
  return Object.keys(usage).length ? { from: last.run_id, usage } : null;
}

export async function planDocument(store: Store, request: RunRequest, plan: Plan | undefined): Promise<PlanDocument> {
  const { mode, target, concurrency, budget, prices } = request;
  const skipped = new Map(Object.entries(plan?.skipped ?? {}));
  const cases = request.cases.map(({ test_id, category, repetitions, num_documents }) => ({
    ...{ test_id, category, repetitions },
    documents: num_documents * repetitions,
    skipped: skipped.get(test_id) ?? null,
  }));
  const running = cases.filter((each) => !each.skipped);
  const repetitions = running.reduce((sum, each) => sum + each.repetitions, 0);
  const models = Object.fromEntries(Object.entries(request.models).map(([role, spec]) => [role, modelName(spec)]));
  return {
    ...{ mode, target: target.name, models, concurrency, budget, cases, repetitions },
    unpriced: [...new Set(Object.values(models))].filter((name) => !prices[name]),
    documents: running.reduce((sum, each) => sum + each.documents, 0),
    will_remain: plan?.will_remain ?? null,
    estimate: mode === "model" ? await estimate(store, request, models, repetitions) : null,
  };
}

function spendingText({ mode, models, estimate, unpriced }: PlanDocument): string {
  if (mode === "scripted") return "Scripted: no model is called, and it costs nothing.";
  return [
    estimate
      ? `A rough estimate, from the tokens for each repetition of run ${estimate.from}:\n${table([SPENDING_HEADS, ...spendingRows(estimate.usage, models)])}`
      : `${table(Object.entries(models))}\nThere is no earlier run of this agent to estimate the tokens from.`,
    ...unpriced.map((name) => `The cost of ${name} is unknown; add it to "prices" in brainproof.yaml.`),
  ].join("\n");
}

export function planText(plan: PlanDocument): string {
  const { cases, target, budget, will_remain } = plan;
  const running = cases.filter((each) => !each.skipped);
  const rows = [...groupBy(running, (each) => each.category)].map(([category, own]) => [
    oneLine(category),
    figure(own.reduce((sum, each) => sum + each.repetitions, 0)),
    figure(own.reduce((sum, each) => sum + each.documents, 0)),
    own.map((each) => each.test_id).join(" "),
  ]);
  const skips = [...groupBy(cases, (each) => each.skipped)].flatMap(([reason, own]) =>
    reason ? `Skipped ${listed(own.map((each) => each.test_id))}: ${oneLine(reason)}` : [],
  );
  const closing = [
    `${counted(plan.repetitions, "repetition")} of ${counted(running.length, "case")} against ${target}, ${plan.concurrency} at a time, with ${counted(plan.documents, "document")}.`,
    will_remain === null && "The target was not asked what it offers, so more cases may be skipped.",
    will_remain && `${target} cannot delete: ${counted(will_remain, "document")} will remain in it.`,
    budget.max_tokens && `The run stops at ${figure(budget.max_tokens)} tokens.`,
    budget.max_cost && `The run stops at $${budget.max_cost}.`,
    "This was a dry run: nothing was stored, and no tool or model was called.",
  ];
  return [
    rows.length > 0 && table([["category", "repetitions", "documents", "cases"], ...rows]),
    skips.join("\n"),
    spendingText(plan),
    closing.filter(Boolean).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
