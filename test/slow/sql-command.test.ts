import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { awsExport, reps } from "../aws/exports/support.js";
import { brainproof } from "../support/cli.js";
import { runAgainst } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

test("--json prints the rows alone, and leaves no file behind", async () => {
  const TMPDIR = scratch({ "it's [a]*/.keep": "" }).concat("/it's [a]*");
  const args = ["sql", "SELECT count(*) AS n FROM reps", "--export", scratch(awsExport("e1", reps(3))), "--json"];
  const { exitCode, stdout, stderr } = await brainproof(args, { env: { TMPDIR } });
  expect([exitCode, JSON.parse(stdout)]).toEqual([0, [{ n: 3 }]]);
  expect(stderr).toMatch(/^Reading the export .*AWSDynamoDB\/e1$/);
  expect(readdirSync(TMPDIR)).toEqual([".keep"]);
});

test("a saved query runs over the local store", async () => {
  const { store } = await runAgainst({ cases: ["DDP-002"], reps: 2 });
  const { stdout } = await brainproof(["sql", "--saved", "pass-rate", "--store", store, "--json"]);
  expect(JSON.parse(stdout)).toMatchObject([{ test_id: "DDP-002", passed: 2, pass_rate: 1 }]);
});

test.each([
  [["SELECT scor FROM reps"], /^Binder Error: Referenced column "scor" not found/],
  [[" "], /give a query/],
  [["FROM reps", "--export", "nope"], /there is no folder nope/],
])("sql %j exits with 2, prints no result and creates no store", async (args, message) => {
  const cwd = scratch();
  const { exitCode, stdout, stderr } = await brainproof(["sql", ...args, "--json"], { cwd });
  expect([exitCode, stdout, stderr]).toEqual([2, "", expect.stringMatching(message)]);
  expect(readdirSync(cwd)).toEqual([]);
});
