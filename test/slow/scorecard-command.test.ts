import { execa } from "execa";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { BINARY, brainproof } from "../support/cli.js";
import { testBrain } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const QUICK = ["--seconds", "1", "--sizes", "50", "--store", "my runs"];

function project(url) {
  const settings = {
    targets: { mine: { connect: { url }, index_wait_s: 0 } },
    run: { target: "mine", cases: ["RAW-001", "STO-001"] },
  };
  const cwd = scratch({ "brainproof.yaml": stringify(settings) });
  const scorecard = async (...args) => {
    const { stdout, exitCode } = await brainproof(["scorecard", ...args, ...QUICK, "--json"], { cwd });
    return { ...JSON.parse(stdout), exitCode };
  };
  return { cwd, scorecard };
}

test("one command measures a server in every way, leaves its notes alone, and runs only what is missing the next time", async () => {
  const note = { domain: "brain-test", source_id: "mine", title: "Barge", content: " The barge is loaded. " };
  const brain = await testBrain((healthy) => ({
    ingest: (args) => healthy.ingest({ ...args, content: args.content.trim() }),
  }));
  await brain.healthy.ingest(note);
  const { cwd, scorecard } = project(brain.url);
  const suite = JSON.parse((await brainproof(["run", "--store", "my runs", "--json"], { cwd })).stdout);

  const { groups, exitCode } = await scorecard();
  const [{ runs, findings, cases, retrieval }] = groups[0].entries;
  expect([exitCode, cases, runs[0].run_id]).toEqual([1, { passed: 1, of: 2 }, suite.run_id]);
  expect(runs.map(({ workload }) => workload)).toEqual(["cases", "explore", "bench"]);
  expect(findings[0]).toMatchObject({ impact: "data_loss", title: expect.stringContaining("trimmed") });
  expect(retrieval).toMatchObject([{ metrics: { documents: 50 } }]);
  expect([brain.held(), await brain.healthy.fetch(note)]).toMatchObject([["mine"], { content: note.content }]);

  const calls = brain.calls.length;
  expect((await scorecard("mine")).groups).toEqual(groups);
  expect((await scorecard(runs[0].run_id, runs[2].run_id)).groups[1].reason).toContain("another workload");
  const refused = await brainproof(["scorecard", "mine", "minee", "--fresh", ...QUICK], { cwd });
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('did you mean "mine"') });
  expect(brain.calls).toHaveLength(calls);

  const shell = `brainproof() { "$0" '${BINARY}' "$@"; }; ${suite.findings[0].command}`;
  const repeated = await execa("sh", ["-c", shell, process.execPath], { cwd, reject: false });
  expect(repeated).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("trimmed") });
  const report = await brainproof(["show", suite.run_id, "--finding", "1", "--store", "my runs"], { cwd });
  expect(report.stdout).toMatch(/^## A text comes back changed.*tools\/call.*brain_ingest.*brain_fetch/s);
  expect(report.stdout).not.toContain(brain.url);
});

test("a server that keeps our documents is given no more of them", async () => {
  const brain = await testBrain(() => ({ delete: undefined }));
  const [{ runs, notes }] = (await project(brain.url).scorecard()).groups[0].entries;
  expect([runs.length, notes.join()]).toEqual([1, expect.stringContaining("documents were left")]);
});
