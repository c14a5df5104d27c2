import { isDisposable } from "../../adapters/profile.js";
import { loadConfig } from "../../config/load.js";
import { prepareFolder } from "../../diagnose/shrink/files.js";
import { exploreRequest } from "../../engine/catalog.js";
import { EXPLORE_DEFAULTS, FEWEST_DOCUMENTS } from "../../workloads/explore/index.js";
import type { BackendFlags } from "../backend.js";
import { type DefineCommand, notify } from "../command.js";
import { faultyTarget, withFaultFlag } from "../fault-flag.js";
import { wholeNumber } from "../flags.js";
import { followRun } from "../follow-run.js";
import { withBackend, withStoreFlags } from "../open-backend.js";
import { prepareReports, present, type ReportFlags, withReportFlags } from "../reporting.js";
import { withTargetFlag } from "../run-flags.js";
import { type ShrinkFlags, shrinkRun, withShrinkFlags } from "../shrink-run.js";

interface Flags extends BackendFlags, ReportFlags, ShrinkFlags {
  target?: string;
  seed?: string;
  seconds?: number;
  maxDocuments?: number;
  fault?: string[];
}

const DAY_S = 86_400;

export const define: DefineCommand = (command, exit) => {
  withTargetFlag(command)
    .option("--seed <text>", "fixes every history, all but its fresh tokens (default: a random one)")
    .option("--seconds <n>", `how long to explore (default: ${EXPLORE_DEFAULTS.seconds})`, wholeNumber(1, DAY_S))
    .option(
      "--max-documents <n>",
      `the most test documents in a server that is not disposable (default: ${EXPLORE_DEFAULTS.max_documents})`,
      wholeNumber(FEWEST_DOCUMENTS, 9000),
    );
  withReportFlags(withStoreFlags(withFaultFlag(withShrinkFlags(command)))).action(async (flags: Flags) => {
    const config = loadConfig({ file: flags.config });
    const { target, seed, seconds, maxDocuments: max_documents } = flags;
    const request = exploreRequest(config, { target, seed, seconds, max_documents });
    if (flags.fault?.length) request.target = await faultyTarget(request.target, flags.fault);
    if (flags.out !== undefined && flags.shrink) prepareFolder(flags.out);
    await withBackend(flags, { writes: true, config }, async (backend) => {
      const baseline = await prepareReports(backend, flags, { mode: request.mode, workload: "explore" });
      if (!isDisposable(request.target))
        notify(
          `${request.target.name} does not run on {{tmp}}: it is never restarted, and gets at most ${request.max_documents} documents at a time.`,
        );
      const { index_wait_s, lines } = request.target;
      if (index_wait_s && !lines.index_wait_s)
        notify(`Each wrong read is repeated for ${index_wait_s} s. If the server has no lag, set index_wait_s: 0.`);
      const run = await followRun(backend, () => backend.runner.start(request));
      exit(await present(backend, await shrinkRun(backend.store, run, flags), flags, baseline));
    });
  });
};
