import { UsageError } from "../../input/errors.js";
import { findRun } from "../../results/find-run.js";
import type { BackendFlags } from "../backend.js";
import type { DefineCommand } from "../command.js";
import { withBackend, withBackendFlags } from "../open-backend.js";
import {
  prepareReports,
  type ReportFlags,
  report,
  wantsFiles,
  withRankingFlags,
  withReportFlags,
} from "../reporting.js";

export const define: DefineCommand = (command) => {
  withRankingFlags(withReportFlags(withBackendFlags(command)))
    .argument("[run]", "a run id, latest, or a target's name for its last finished run", "latest")
    .action((name: string, flags: BackendFlags & ReportFlags) => {
      if (!flags.json && !wantsFiles(flags))
        throw new UsageError("say what to write: --html DIR, --junit FILE, --markdown FILE, --csv FILE or --json");
      return withBackend(flags, { writes: false }, async (backend) => {
        const run = await findRun(backend.store, name);
        await report(backend, run, flags, await prepareReports(backend, flags, run));
      });
    });
};
