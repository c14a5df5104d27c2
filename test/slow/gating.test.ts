import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchStore, storeRun } from "../report/fixtures.js";
import { brainproof } from "../support/cli.js";
import { runAgainst, testBrain, yamlFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

test("a pipeline saves a baseline, is stopped by a regression, and goes on once that is accepted", async () => {
  const cwd = scratch();
  let broken = false;
  const denial = { answer_status: "not_found", confidence: "none", source_ids: [], unsupported_claims: [] };
  const brain = await testBrain((healthy) => ({ verify: async (args) => (broken ? denial : healthy.verify(args)) }));
  const run = (...flags) =>
    brainproof(["run", "VRF-001", "DDP-002", "--reps", "1", "--target", brain.url, ...flags], { cwd });
  writeFileSync(join(cwd, "baseline.json"), (await run("--json", "--store", "elsewhere")).stdout);

  broken = true;
  const stopped = await run("--baseline", "baseline.json", "--junit", "out/junit.xml", "--html", "out/site", "--json");
  expect(stopped.exitCode).toBe(1);
  expect(JSON.parse(stopped.stdout)).toMatchObject({
    gate: { status: "failed" },
    comparison: { cases: [{ test_id: "VRF-001", change: "regressed" }, { change: "unchanged" }] },
  });
  expect(readFileSync(join(cwd, "out/junit.xml"), "utf8")).toContain('tests="2" failures="1"');
  expect(existsSync(join(cwd, "out/site/comparison.html"))).toBe(true);

  writeFileSync(join(cwd, "brainproof.yaml"), "known_failures:\n  - { case: VRF-001, reason: being rewritten }\n");
  expect(await run()).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/Known failure VRF-001: being rewritten.*1 passed, 1 failed.*Gate passed/s),
  });
});

test("compare exits with 1 on a regression, and report writes what it is asked for", async () => {
  const { cwd, store } = scratchStore();
  await storeRun(store, { A: "ppp", B: "ppp" }, { target: "old" });
  await storeRun(store, { A: "ppf", B: "ppp" }, { target: "new" });
  expect(await brainproof(["compare", "old", "new"], { cwd })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^A +3\/3 +2\/3 +regressed$/m),
  });
  const { exitCode } = await brainproof(["report", "new", "--baseline", "old", "--markdown", "pr.md"], { cwd });
  expect([exitCode, readFileSync(join(cwd, "pr.md"), "utf8")]).toEqual([
    0,
    expect.stringContaining("| A | 3/3 | 2/3 | regressed |"),
  ]);
});

test.each([
  [["--baseline", "latest"], "only runs of one mode can be compared"],
  [["--csv", "."], "is a folder"],
  [["--fault", "any", "--target", "server-memory"], "--fault breaks the reference brain"],
  [["--fault", "misses-duplicate"], 'did you mean "misses-duplicates"?'],
  [["--fault", "misses-duplicates", "--fault", "strips-tags"], "give one --fault"],
])("run %j is refused before anything runs", async (flags, message) => {
  const { cwd, store } = scratchStore();
  await storeRun(store, { A: "p" }, { mode: "model" });
  const result = await brainproof(["run", "VRF-001", ...flags], { cwd });
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  expect((await store.listRuns()).items).toHaveLength(1);
});

test("a run whose clean-up was refused says how to take it up again", async () => {
  const brain = await testBrain(() => ({ delete: () => Promise.reject(new Error("locked")) }));
  expect(await brainproof(["run", "VRF-001", "--reps", "1", "--target", brain.url], { cwd: scratch() })).toMatchObject({
    stdout: expect.stringContaining("1 document may still be in"),
    stderr: expect.stringContaining("brainproof resume"),
  });
});

test("--fault runs against the reference brain with that fault, under its own name", async () => {
  const args = ["run", "DDP-002", "--reps", "1", "--fault", "misses-duplicates", "--json"];
  expect(JSON.parse((await brainproof(args, { cwd: scratch() })).stdout)).toMatchObject({
    target: "reference+misses-duplicates",
    reps: [{ outcome: "fail", cause: "brain" }],
  });
});

test("a dry run shows the plan and an estimate, and calls nothing; rescore shows what its judge cost", async () => {
  const { brain, model, store } = await runAgainst({ cases: ["VRF-001"], roles: {} });
  const config = yamlFile({ prices: { "openai-compatible:test": { input: 50, output: 250 } } });
  const where = ["--store", store, "--config", config];
  const before = [brain.calls.length, model.requests.length];
  const dry = await brainproof([
    "run",
    "NIH-002",
    "--reps",
    "10",
    "--target",
    brain.url,
    ...model.flags,
    ...where,
    "--dry-run",
  ]);
  expect(dry).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/total +4,000 +800 +\$0.4000.*10 repetitions of 1 case.*260 documents/s),
  });
  expect([brain.calls.length, model.requests.length]).toEqual(before);

  expect(await brainproof(["rescore", "latest", "--threshold", "90", ...where])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^judge +openai-compatible:test +100 +20 +\$0.0100$/m),
  });
});
