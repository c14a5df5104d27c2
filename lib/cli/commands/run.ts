import { loadConfig } from "../../config/load.js";
import type { Plan, RunRequest } from "../../engine/artifacts.js";
import { openConnections } from "../../engine/environment.js";
import { LOCAL } from "../../engine/local-runner.js";
import { draftPlan } from "../../engine/plan.js";
import { planDocument, planText } from "../../report/plan-text.js";
import type { BackendFlags } from "../backend.js";
import { type DefineCommand, print, printJson, warn } from "../command.js";
import { faultyTarget, withFaultFlag } from "../fault-flag.js";
import { followRun } from "../follow-run.js";
import { requestFor, withBackend, withBackendFlags } from "../open-backend.js";
import { prepareReports, present, type ReportFlags, withReportFlags } from "../reporting.js";
import { settingsFrom, withRunFlags } from "../run-flags.js";

interface Flags extends BackendFlags, ReportFlags {
  fault?: string[];
  dryRun?: boolean;
}

/** Asks the target for its list of tools, and for nothing else. */
async function askTarget(request: RunRequest): Promise<Plan> {
  const connections = openConnections(LOCAL);
  return draftPlan(connections, request).finally(connections.close);
}

export const define: DefineCommand = (command, exit) => {
  withFaultFlag(withReportFlags(withBackendFlags(withRunFlags(command))))
    .argument("[cases...]", "ids, globs, files or folders (default: the default set)")
    .option("--dry-run", "show the plan, and run nothing")
    .action(async (cases: string[], flags: Flags) => {
      const config = loadConfig({ file: flags.config });
      const request = await requestFor(flags, config, settingsFrom(flags, cases), warn);
      if (flags.fault?.length) request.target = await faultyTarget(request.target, flags.fault);
      await withBackend(flags, { writes: !flags.dryRun, config }, async (backend) => {
        const { store, runner, deployment } = backend;
        const baseline = await prepareReports(backend, flags, request);
        if (!flags.dryRun)
          return exit(await present(backend, await followRun(backend, () => runner.start(request)), flags, baseline));
        // A deployment's target may be reachable from its own network alone.
        const plan = await planDocument(store, request, deployment ? undefined : await askTarget(request));
        if (flags.json) printJson(plan);
        else print(planText(plan));
      });
    });
};
