import { join } from "node:path";
import { loadConfig } from "../../config/load.js";
import { counted, excerpt } from "../../system/plain-text.js";
import { isAnswer } from "../answer.js";
import { Disk } from "../project/disk.js";
import { openRunner } from "../runners/index.js";
import { byId, findTest, type TestRun } from "../runners/test-run.js";
import { type FixOptions, loadReproduction, type Reproduction, RUNS } from "./reproduction.js";
import { embeddedSettings, roleOf } from "./roles.js";
import { changesBetween, type EditSize, measureEdit, takeSnapshot } from "./snapshot.js";

export interface Regression {
  /** The test's id, or the error that arose outside any test. */
  test: string;
  now: string;
}

export interface ConfirmResult {
  status: "FIXED" | "NOT_FIXED" | "INCONCLUSIVE";
  fixId: string;
  reason: string;
  /** The test's outcome in each run that was made. */
  runs: string[];
  regressions: Regression[];
  edit: EditSize;
  /** Other tests that were added or edited. They still had to pass, but a reviewer should read them. */
  editedTests: string[];
}

function regressionsOf(record: Reproduction, { tests, problems }: TestRun): Regression[] {
  const results = byId(tests);
  const before = new Map(record.suite);
  const lost = record.suite.flatMap(([test, outcome]) => {
    const now = results.get(test)?.outcome ?? "missing";
    return outcome === "passed" && now !== "passed" ? [{ test, now }] : [];
  });
  const added = [...results].filter(([id, { outcome }]) => !before.has(id) && outcome === "failed");
  // Messages of old errors may carry a time or a path that changes, so they count only when there are more of them.
  const errors =
    problems.length > record.problems.length ? problems.filter((each) => !record.problems.includes(each)) : [];
  return [
    ...lost,
    ...added.map(([test]) => ({ test, now: "failed" })),
    ...errors.map((test) => ({ test, now: "an error outside any test" })),
  ];
}

/** Step two, after the edit: shows that the same test now passes because the source changed, and nothing broke. */
export async function confirmFix(
  id?: string,
  { root = ".", signal, progress }: FixOptions = {},
): Promise<ConfirmResult> {
  const disk = new Disk(root);
  const { fixId, record } = loadReproduction(disk, id);
  const pinnedPaths = record.pinned.map((name) => join(disk.root, name));
  const snapshot = await takeSnapshot(disk, pinnedPaths, { keepText: true });
  const settings = loadConfig({ dir: disk.root }).settings.verify;
  const cast = { ...record, protectedGlobs: settings.protected, existing: record.snapshot.map(({ name }) => name) };
  const changed = changesBetween(record.snapshot, snapshot).filter((name) => !record.written.includes(name));
  const having = (role: string, names = changed): string[] => names.filter((name) => roleOf(name, cast) === role);

  const runs: string[] = [];
  const edit = measureEdit(record.snapshot, snapshot, having("source"));
  const end = (status: ConfirmResult["status"], reason: string, regressions: Regression[] = []): ConfirmResult => ({
    status,
    fixId,
    reason,
    runs,
    regressions,
    edit,
    editedTests: having("test"),
  });
  const tamperedWith = (what: string[]): ConfirmResult =>
    end(
      "NOT_FIXED",
      `The test or its configuration changed since the reproduction: ${what.join(", ")}. Undo that, or undo the fix and reproduce again.`,
    );

  const resettled = Object.entries(embeddedSettings(disk, { settings })).filter(
    ([where, digest]) => record.settings[where] !== digest,
  );
  const tampered = [...having("protected"), ...resettled.map(([where]) => where)];
  const source = disk.text(join(disk.root, record.file));
  if (tampered.length || !source) return tamperedWith(tampered);
  if (edit.files.length === 0)
    return end("NOT_FIXED", "No source file changed since the reproduction, so nothing was fixed.");

  const runner = openRunner(disk, record.file, signal);
  let titles = "";
  for (let run = 1; run <= RUNS; run++) {
    progress?.(`running ${record.file} (${run} of ${RUNS})`);
    const result = findTest(await runner.runFile(), source, record.test);
    if (isAnswer(result)) return end("NOT_FIXED", result.evidence);
    const { outcome, message } = result;
    titles = result.titles.join();
    runs.push(outcome);
    if (outcome === "passed") continue;
    const what = `${outcome === "skipped" ? "was skipped" : outcome}${message && `: ${excerpt(message, 300)}`}`;
    return end(
      "NOT_FIXED",
      run > 1 ? `The test is flaky: it passed, but in run ${run} it ${what}` : `The test ${what}`,
    );
  }

  progress?.("running the suite");
  const suite = await runner.runSuite();
  if (suite.tests.length === 0)
    return end(
      "INCONCLUSIVE",
      `The test passes, but the suite gave no results: ${suite.problems[0] ?? "it has no tests"}`,
    );
  const inSuite = suite.tests.filter(
    (each) => (each.file || record.file) === record.file && each.titles.join() === titles,
  );
  if (inSuite.some(({ outcome }) => outcome !== "passed"))
    return end("NOT_FIXED", "The test passes alone, but not in the suite.");
  const regressions = regressionsOf(record, suite);
  if (regressions.length)
    return end(
      "NOT_FIXED",
      `The test passes, but the fix causes ${counted(regressions.length, "regression")}.`,
      regressions,
    );

  const rewritten = changesBetween(snapshot, await takeSnapshot(disk, pinnedPaths)).filter((name) =>
    record.pinned.includes(name),
  );
  if (rewritten.length) return tamperedWith(rewritten);
  const kept = record.suite.filter(([, outcome]) => outcome === "passed").length;
  return end(
    "FIXED",
    `The unchanged test passed ${RUNS} times of ${RUNS}, with no regression among the ${counted(kept, "test")} that passed before.`,
  );
}
