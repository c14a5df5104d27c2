import { startRescore } from "../../diagnose/rescore.js";
import { createLocalRunner } from "../../engine/local-runner.js";
import { LIMITS } from "../../input/limits.js";
import { requireRun } from "../../store/access.js";
import type { BackendFlags } from "../backend.js";
import type { DefineCommand } from "../command.js";
import { amount, wholeNumber } from "../flags.js";
import { followRun } from "../follow-run.js";
import { withBackend, withBackendFlags } from "../open-backend.js";
import { prepareReports, present, type ReportFlags, withReportFlags } from "../reporting.js";
import { settingsFrom, withBudgetFlags } from "../run-flags.js";

export const define: DefineCommand = (command, exit) => {
  command
    .argument("<run>", "a run id, or latest")
    .option("--judge-model <model>", "PROVIDER:ID or a configured name (default: the run's own judge)")
    .option("--model-url <url>", "the judge's base address")
    .option("--threshold <score>", "the judge's score that a pass needs (default: the run's own)", amount(100))
    .option("--concurrency <n>", "repetitions at once (default: the run's own)", wholeNumber(1, LIMITS.concurrency));
  withReportFlags(withBackendFlags(withBudgetFlags(command))).action(
    (runId: string, flags: BackendFlags & ReportFlags) =>
      withBackend(flags, { writes: false }, async (opened) => {
        const { store, config } = opened;
        const source = await requireRun(store, runId);
        const baseline = await prepareReports(opened, flags, { mode: source.mode });
        // Judging needs only the store, so it is done here also when the store is a deployment's.
        const runner = createLocalRunner(store);
        const backend = { ...opened, runner };
        const begin = (): ReturnType<typeof startRescore> =>
          startRescore(store, runner, source, config, settingsFrom(flags));
        exit(await present(backend, await followRun(backend, begin).finally(runner.close), flags, baseline));
      }),
  );
};
