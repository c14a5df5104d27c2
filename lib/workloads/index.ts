import { isDisposable, type Target } from "../adapters/profile.js";
import { handlesProcesses } from "../cases/demands.js";
import type { Case, Mode } from "../cases/schema.js";
import { checkedResult } from "../checks/rep-result.js";
import type { Capabilities } from "../contract/adapter.js";
import { agent } from "./agent/index.js";
import { bench } from "./bench/index.js";
import { explore, kindOf } from "./explore/index.js";
import { unmetNeed } from "./needs.js";
import { script } from "./script.js";
import type { Assessment, Context, Performed, Workload } from "./workload.js";

const WORKLOADS = { script, agent, explore, bench } satisfies Record<string, Workload>;

export type WorkloadName = keyof typeof WORKLOADS;

/** A run that names no workload runs its cases: by their scripts, or with a model by an agent. */
export const workloadOf = ({ workload, mode }: { workload?: WorkloadName; mode: Mode }): Workload =>
  WORKLOADS[workload ?? (mode === "model" ? "agent" : "script")];

/** Why a case cannot be run on a target. What a target lacks is never emulated. */
export function skipReason(
  workload: Workload,
  testCase: Case,
  target: Target,
  capabilities: Capabilities,
  cases: Case[] = [testCase],
): string | undefined {
  const lacking =
    unmetNeed(workload.needs(testCase), testCase, target, capabilities) ??
    workload.skipReason?.(testCase, capabilities, cases);
  const hint = Object.keys(capabilities.operations).length
    ? ""
    : "; `brainproof init` writes a profile for a server with other tool names";
  return workload.unfit(testCase) ?? (lacking && `${lacking}${hint}`);
}

/** Whether each repetition gets a server of its own, which it can restart without disturbing another. */
export const hasOwnServer = (testCase: Case, target: Target): boolean =>
  isDisposable(target) && (testCase.own_server === true || handlesProcesses(testCase));

/** The name of a further server that a case's repetitions share, so that they go on beside the others. */
export const sideServerOf = (testCase: Case, target: Target): string | undefined =>
  isDisposable(target) && kindOf(testCase)?.server === "side" ? testCase.test_id : undefined;

/** A failed ingest is a repetition's result, whatever its workload. */
export async function assessmentOf(workload: Workload, context: Context, performed: Performed): Promise<Assessment> {
  const { failures } = performed.progress;
  return failures.length ? { result: checkedResult(failures), checks: failures } : workload.judge(context, performed);
}
