import { loadConfig } from "../../config/load.js";
import { type Checkup, checkUp, type Diagnosis } from "../../diagnose/doctor.js";
import { resolveRequest } from "../../engine/catalog.js";
import { openConnections } from "../../engine/environment.js";
import { LOCAL } from "../../engine/local-runner.js";
import { table } from "../../report/table.js";
import { counted } from "../../system/plain-text.js";
import { type DefineCommand, print, printJson, warn } from "../command.js";
import { EXIT } from "../exit-status.js";
import { finishing } from "../interrupt.js";
import { withConfigFlag } from "../open-backend.js";
import { settingsFrom, withModelFlags, withSelectionFlags, withTargetFlag } from "../run-flags.js";

const LABELS: Record<Diagnosis["status"], string> = {
  ok: "ok",
  absent: "-",
  failed: "FAIL",
  setting: "CHANGE",
  unreachable: "ERROR",
};

function checkupText({ diagnoses, skipped, cases }: Checkup): string {
  const byReason = new Map<string, string[]>();
  for (const [id, reason] of Object.entries(skipped)) byReason.set(reason, [...(byReason.get(reason) ?? []), id]);
  const count = Object.keys(skipped).length;
  return [
    table(diagnoses.map(({ status, subject, message }) => [LABELS[status], subject, message])),
    ...(cases
      ? [`\n${cases - count} of ${counted(cases, "case")} can run${count ? "; these will be skipped:" : "."}`]
      : []),
    ...[...byReason].map(([reason, ids]) => `  ${reason}: ${ids.join(", ")}`),
  ].join("\n");
}

export const define: DefineCommand = (command, exit) => {
  withConfigFlag(withSelectionFlags(withModelFlags(withTargetFlag(command))))
    .argument("[cases...]", "ids, globs, files or folders (default: the default set)")
    .option("--json", "print the findings as JSON")
    .action(async (cases: string[], flags: { config?: string; json?: boolean }) => {
      const config = loadConfig({ file: flags.config });
      const request = resolveRequest(config, settingsFrom(flags, cases), warn);
      const connections = openConnections(LOCAL);
      const checkup = await finishing(checkUp(connections, request)).finally(connections.close);
      if (flags.json) printJson(checkup);
      else print(checkupText(checkup));
      const has = (status: Diagnosis["status"]): boolean => checkup.diagnoses.some((each) => each.status === status);
      exit(
        has("setting")
          ? EXIT.usage
          : has("failed")
            ? EXIT.failed
            : has("unreachable")
              ? EXIT.inconclusive
              : EXIT.passed,
      );
    });
};
