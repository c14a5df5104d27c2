import { randomBytes } from "node:crypto";
import { Option } from "commander";
import { FAULTS, faultNamed } from "../../brain/faults/index.js";
import { isAgentOnly } from "../../cases/select.js";
import { buildMatrix, idleCases, type Matrix, uncaughtFaults } from "../../diagnose/matrix.js";
import { faultList, grid, summary } from "../../report/matrix-text.js";
import { chosenCases, type SelectionFlags } from "../chosen-cases.js";
import { type DefineCommand, notify, print, printJson } from "../command.js";
import { EXIT, type ExitStatus } from "../exit-status.js";
import { list } from "../flags.js";
import { withConfigFlag } from "../open-backend.js";
import { withSelectionFlags } from "../run-flags.js";

interface Flags extends SelectionFlags {
  fault?: string[];
  seed?: string;
  grid?: boolean;
  json?: boolean;
}

const FAULTS_PER_LINE = 20;

/** A few cases need not catch every fault, and a few faults need not fail every case. */
function statusOf(matrix: Matrix, narrowed: { cases: boolean; faults: boolean }): ExitStatus {
  const outcomes = matrix.cases.map((each) => each.healthy);
  if (outcomes.includes("fail")) return EXIT.failed;
  if (!outcomes.includes("pass")) return EXIT.inconclusive;
  if ((narrowed.faults || !narrowed.cases) && uncaughtFaults(matrix).length) return EXIT.failed;
  if (!narrowed.faults && idleCases(matrix).length) return EXIT.failed;
  return outcomes.includes("error") || matrix.errors.length ? EXIT.inconclusive : EXIT.passed;
}

export const define: DefineCommand = (command, exit) => {
  withSelectionFlags(withConfigFlag(command))
    .argument("[cases...]", "ids, globs, files or folders (default: the default set)")
    .option("--fault <names>", "only these faults (default: all; `brainproof brain --faults` lists them)", list)
    .option("--seed <text>", "fixes the templated documents, all but their fresh tokens")
    .addOption(new Option("--grid", "print every cell").conflicts("json"))
    .option("--json", "print the matrix as JSON")
    .action(async (selectors: string[], flags: Flags) => {
      const named = [...new Set(flags.fault)].map(faultNamed);
      const faults = named.length ? named : FAULTS;
      const cases = chosenCases(selectors, flags).filter((each) => selectors.length > 0 || !isAgentOnly(each));
      const matrix = await buildMatrix(cases, faults, flags.seed || randomBytes(4).toString("hex"), (done) => {
        if (done % FAULTS_PER_LINE === 0) notify(`${done}/${faults.length} faults`);
      });
      if (flags.json) printJson(matrix);
      else print(`${(flags.grid ? grid : faultList)(matrix)}\n\n${summary(matrix)}`);
      const selections = [selectors, flags.category, flags.tag, flags.severity];
      exit(statusOf(matrix, { cases: selections.some((each) => each?.length), faults: named.length > 0 }));
    });
};
