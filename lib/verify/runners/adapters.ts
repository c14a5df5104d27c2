import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import type { TestRunnerName } from "../../config/verify.js";
import { packagePath } from "../../system/package.js";
import { junit } from "./junit.js";
import type { Adapter } from "./runner.js";
import { type TestResult, testRunSchema } from "./test-run.js";

const reporter = (name: string): string => packagePath("dist/lib/verify/runners", name);
const readOwn: Adapter["read"] = (report) => testRunSchema.parse(JSON.parse(report));

/** Vitest 3 takes a reporter from outside the project only as a package, which a checkout of brainproof is not. */
function packagedReporter(report: string): string {
  const copy = join(dirname(report), "node_modules", "brainproof-reporter", "index.mjs");
  cpSync(reporter("vitest-reporter.mjs"), copy);
  return copy;
}

const vitest: Adapter = {
  commandLine: ({ command, file, suite, report }) => [
    ...command,
    ...(file ? [file] : suite),
    "--run",
    "--bail=0",
    `--reporter=${packagedReporter(report)}`,
  ],
  read: readOwn,
};

const node: Adapter = {
  commandLine({ command, file, suite, report }) {
    const reporting = [
      `--test-reporter=${pathToFileURL(reporter("node-reporter.js"))}`,
      `--test-reporter-destination=${report}`,
    ];
    // Node reads its own options only before the first path.
    const at = command.includes("--test") ? command.indexOf("--test") + 1 : command.length;
    return [...command.toSpliced(at, 0, ...reporting), ...(file ? [file] : suite)];
  },
  read: readOwn,
};

const jestTestSchema = z.object({
  ancestorTitles: z.array(z.string()),
  title: z.string(),
  status: z.string(),
  failureMessages: z.array(z.string()).nullish(),
  invocations: z.number().default(1),
  failing: z.boolean().default(false),
});
const jestReportSchema = z.object({
  testResults: z.array(
    z.object({ name: z.string(), status: z.string(), message: z.string(), assertionResults: z.array(jestTestSchema) }),
  ),
});

function jestOutcome({ status, failing, invocations }: z.infer<typeof jestTestSchema>): TestResult["outcome"] {
  if (status !== "passed" && status !== "failed") return "skipped";
  if (failing) return "is marked as failing";
  return status === "passed" && invocations > 1 ? "passed only on a retry" : status;
}

const jest: Adapter = {
  commandLine: ({ command, file, suite, report }) => [
    ...command,
    ...["--ci", "--bail=0", "--json", `--outputFile=${report}`],
    ...(file ? ["--runTestsByPath", file] : suite),
  ],
  read(report) {
    const files = jestReportSchema.parse(JSON.parse(report)).testResults;
    const broken = files.filter(
      ({ status, assertionResults: tests }) => status === "failed" && tests.every((test) => test.status !== "failed"),
    );
    return {
      tests: files.flatMap(({ name, assertionResults }) =>
        assertionResults.map((test) => ({
          file: name,
          titles: [...test.ancestorTitles, test.title],
          outcome: jestOutcome(test),
          message: test.failureMessages?.join("\n") ?? "",
        })),
      ),
      problems: broken.map(({ message }) => message),
    };
  },
};

export const ADAPTERS: Record<TestRunnerName, Adapter> = { vitest, jest, node, junit };
