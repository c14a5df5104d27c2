import type { Case, Mode } from "../../cases/schema.js";
import { table } from "../../report/table.js";
import { counted } from "../../system/plain-text.js";
import { workloadOf } from "../../workloads/index.js";
import { chosenCases, type SelectionFlags } from "../chosen-cases.js";
import { type DefineCommand, print, printJson } from "../command.js";
import { withConfigFlag } from "../open-backend.js";
import { withSelectionFlags } from "../run-flags.js";

const modesOf = (testCase: Case): Mode[] =>
  (["scripted", "model"] as const).filter((mode) => !workloadOf({ mode }).unfit(testCase));

function entryOf(testCase: Case): object {
  const { test_id, title = null, category, severity, tags, promises, about = null, schema_version } = testCase;
  const { default_set, repetitions, num_documents, num_questions, file, hash } = testCase;
  const modes = modesOf(testCase);
  const needs = Object.fromEntries(modes.map((mode) => [mode, workloadOf({ mode }).needs(testCase).features]));
  return {
    ...{ test_id, title, category, severity, tags, promises, about, schema_version },
    ...{ default_set, repetitions, num_documents, num_questions, modes, needs, file, hash },
  };
}

function listOf(cases: Case[]): string {
  const rows = cases.map((each) => [
    `${each.test_id}${each.default_set ? "" : "*"}`,
    each.category,
    each.severity,
    each.promises.join(","),
    modesOf(each).join(","),
    each.title ?? "",
  ]);
  const note = cases.some((each) => !each.default_set) ? " * is outside the default set: name it to run it." : "";
  const heading = ["case", "category", "severity", "promises", "modes", "title"];
  return `${table([heading, ...rows])}\n\n${counted(cases.length, "valid case")}.${note}`;
}

export const define: DefineCommand = (command) => {
  withSelectionFlags(withConfigFlag(command))
    .argument("[cases...]", "ids, globs, files or folders (default: the configured or bundled cases)")
    .option("--json", 'print {"cases": [...]}')
    .action((selectors: string[], flags: SelectionFlags & { json?: boolean }) => {
      const cases = chosenCases(selectors, flags, { all: true });
      if (flags.json) printJson({ cases: cases.map(entryOf) });
      else print(listOf(cases));
    });
};
