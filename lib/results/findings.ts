import type { Finding } from "../checks/findings/finding.js";
import type { RunRequest } from "../engine/artifacts.js";
import { readRootCauses } from "../engine/findings.js";
import { withTrouble } from "../engine/incidents.js";
import type { CaseSummary, RunRecord } from "../store/records.js";
import type { Store } from "../store/store.js";
import { commandLine } from "../system/shell.js";

/** A run's findings. They are worked out now if it did not store them: it was killed, or it is of format 1. */
export async function findingsOf(
  store: Store,
  { run_id, findings = [] }: Pick<RunRecord, "run_id" | "findings">,
  request: RunRequest | undefined,
  cases: CaseSummary[],
): Promise<Finding[]> {
  if (!request || findings.some(({ example }) => example)) return findings;
  return withTrouble(await readRootCauses(store, run_id, request, cases), findings);
}

/** Gives each finding the command that repeats it. `flags` say where the run is stored. */
export const withCommands = <Run extends { run_id: string; findings: Finding[] }>(
  run: Run,
  flags: string[] = [],
): Run => ({
  ...run,
  findings: run.findings.map((finding) => {
    const { test_id, rep } = finding.example ?? {};
    const words = ["brainproof", "replay", run.run_id, `${test_id}`, `${rep}`, ...flags];
    return test_id ? { ...finding, command: commandLine(words) } : finding;
  }),
});
