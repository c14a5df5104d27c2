import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { loadConfig } from "../../config/load.js";
import type { VerifySettings } from "../../config/verify.js";
import { messageOf } from "../../input/errors.js";
import { readTextFile } from "../../input/text-file.js";
import { excerpt } from "../../system/plain-text.js";
import { VERIFY_LIMITS } from "../limits.js";
import type { Disk } from "../project/disk.js";
import { View } from "../project/view.js";
import { ADAPTERS } from "./adapters.js";
import { runCommand } from "./command.js";
import { chooseRunner } from "./detect.js";
import { withoutStack } from "./runner.js";
import type { TestResult, TestRun } from "./test-run.js";

export interface Runner {
  settings: VerifySettings;
  command: string[];
  /** The results of the one test file. */
  runFile(): Promise<TestRun>;
  runSuite(): Promise<TestRun>;
}

/** When each file that matches was last written. */
function stampsOf(root: string, pattern: string | undefined): Map<string, number> {
  const paths = pattern ? globSync(pattern, { cwd: root, absolute: true, dot: true }) : [];
  return new Map(paths.map((path) => [path, statSync(path).ctimeMs]));
}

/** The runner for a test file of the project, named from the root. */
export function openRunner(disk: Disk, file: string, signal?: AbortSignal): Runner {
  const { root } = disk;
  const settings = loadConfig({ dir: root }).settings.verify;
  const { runner, command, suite: patterns } = chooseRunner(new View(disk), settings, file);
  const adapter = ADAPTERS[runner];

  async function run(only: string | undefined): Promise<TestRun> {
    const folder = mkdtempSync(join(tmpdir(), "brainproof-"));
    try {
      const report = join(folder, "report");
      const before = stampsOf(root, settings.report);
      // CI keeps runners from writing the snapshots that they are meant to compare with.
      const env = { CI: "true", NO_COLOR: "1", BRAINPROOF_REPORT: report };
      // A shell would have expanded these, and Node 20 does not.
      const suite = patterns.flatMap((each) =>
        each.includes("*") && runner !== "jest"
          ? globSync(each, { cwd: root, ignore: "**/node_modules/**" }).sort()
          : each,
      );
      const line = adapter.commandLine({ command, file: only && `./${only}`, suite, report });
      const { interrupted, succeeded, output } = await runCommand(line, {
        cwd: root,
        env,
        seconds: settings.timeout_seconds,
        signal,
      });
      if (interrupted) return { tests: [], problems: [interrupted] };
      // A report left by an earlier run is no result of this one.
      const written = [...stampsOf(root, settings.report)].filter(([path, stamp]) => before.get(path) !== stamp);
      const paths = settings.report
        ? written.map(([path]) => path)
        : statSync(report, { throwIfNoEntry: false })
          ? [report]
          : [];
      const lastWords = excerpt(output.slice(-400), 400);
      return paths.length
        ? read(paths, succeeded, lastWords)
        : { tests: [], problems: [`${runner} wrote no report: ${lastWords}`] };
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  function read(paths: string[], succeeded: boolean, lastWords: string): TestRun {
    let runs: TestRun[];
    try {
      runs = paths.map((path) => adapter.read(readTextFile(path, VERIFY_LIMITS.reportBytes)));
    } catch (error) {
      return { tests: [], problems: [`the report of ${runner} cannot be read: ${excerpt(messageOf(error))}`] };
    }
    const tests = runs.flatMap((each) => each.tests);
    const problems = runs
      .flatMap((each) => each.problems)
      .map((problem) => excerpt(withoutStack(problem).replaceAll(`${root}/`, ""), 400));
    if (!succeeded && tests.length === 0 && problems.length === 0) problems.push(lastWords);
    const tidied = (test: TestResult): TestResult => ({
      ...test,
      file: test.file && disk.nameOf(resolve(root, test.file)),
      message: withoutStack(test.message),
    });
    return { tests: tests.map(tidied), problems };
  }

  /** Runners take a file's name as a filter, which may select others too; and some cannot select at all. */
  function belongs({ file: reported, titles }: TestResult): boolean {
    if (reported) return reported === file || reported === disk.nameOf(disk.real(join(root, file)));
    if (command.some((argument) => argument.includes("{file}"))) return true;
    const [name = ""] = (titles.at(-1) ?? "").split(/[[(/]/);
    const text = disk.text(join(root, file))?.text ?? "";
    return text.split(name).some((after, i) => i > 0 && !/^\w/.test(after));
  }

  return {
    settings,
    command,
    async runFile() {
      const { tests, problems } = await run(file);
      return { tests: tests.filter(belongs), problems };
    },
    runSuite: () => run(undefined),
  };
}
