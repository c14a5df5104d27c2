import { writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { startRescore } from "../../lib/diagnose/rescore.js";
import { createLocalRunner, loadConfig, openLocalStore, runDocument } from "../../lib/index.js";
import { KEYS } from "../../lib/store/keys.js";
import { verdict } from "../support/honest-model.js";
import { runAgainst, testModel, yamlFile } from "../support/runs.js";

function rescoring(first) {
  const store = openLocalStore(first.store);
  const runner = createLocalRunner(store);
  onTestFinished(() => runner.close().then(store.close));
  const config = loadConfig({ file: yamlFile({ prices: { "openai-compatible:second": { input: 10, output: 50 } } }) });
  const ended = async (starting) => runDocument(store, await runner.watch((await starting).run_id));
  const rescore = async (options?) =>
    ended(startRescore(store, runner, await store.getRun(first.run_id), config, options));
  return { store, rescore, resume: (runId) => ended(runner.resume(runId)) };
}

test("another judge or threshold gives a new run that costs only its judge, and the brain is not touched", async () => {
  const first = await runAgainst({
    cases: ["VRF-001", "DDP-002"],
    roles: { judge: () => verdict({ evidence_fidelity: 10 }) },
  });
  const { store, rescore } = rescoring(first);
  const before = await runDocument(store, await store.getRun(first.run_id));
  first.brain.calls.length = 0;
  expect(await rescore({ threshold: 95 })).toMatchObject({ threshold: 95, totals: { pass: 0, fail: 2 } });

  await first.brain.close();
  const strict = await testModel({ judge: () => verdict({ reasoning_correctness: 0 }) });
  const second = await rescore({ judge_model: "openai-compatible:second", model_url: strict.url });
  expect(second).toMatchObject({
    ...{ status: "finished", mode: "model", derived: { how: "rescore", from: first.run_id }, left_behind: 0 },
    reps: [
      { outcome: "fail", score: 80 },
      { outcome: "fail", score: 80 },
    ],
  });
  expect(second.usage).toEqual({ judge: { input: 200, output: 40, cost: 0.004 } });
  expect(strict.requests.map(({ prompt }) => prompt).sort()).toEqual(
    [...new Set(first.model.requests.filter(({ role }) => role === "judge").map(({ prompt }) => prompt))].sort(),
  );
  expect(first.brain.calls).toEqual([]);
  expect(await runDocument(store, await store.getRun(first.run_id))).toEqual(before);
});

test("a judge's error gets a verdict; a repetition with no trace stays an error, also when the new run is resumed", async () => {
  let sound = false;
  const roles = {
    generator: ({ prompt }) => (!sound && prompt.includes("-r2") ? "no" : undefined),
    judge: () => (sound ? undefined : "Looks right."),
  };
  const first = await runAgainst({ cases: ["VRF-001"], reps: 3, roles });
  expect(first.reps.map(({ cause }) => cause)).toEqual(["judge", "generator", "judge"]);
  const { store, rescore, resume } = rescoring(first);
  writeFileSync(store.locate(KEYS.query(first.reps[2], 1)), "{ cut");
  sound = true;
  first.brain.calls.length = 0;

  const second = await rescore();
  expect(second.reps).toMatchObject([
    { outcome: "pass" },
    { outcome: "error", cause: "generator", reason: expect.stringContaining("left no trace") },
    { outcome: "error", reason: expect.stringContaining("is damaged") },
  ]);
  await first.brain.close();
  const resumed = await resume(second.run_id);
  expect(resumed.reps.slice(1).map(({ reason }) => reason)).toEqual(
    Array(2).fill(expect.stringContaining("left no trace")),
  );
  expect(first.brain.calls).toEqual([]);
});

test("a scripted run is checked again to the same results, failed ingests included, and takes no judge", async () => {
  const brain = (healthy) => ({
    ingest: (args) => (args.source_id.includes("-r2-") ? Promise.reject(new Error("full")) : healthy.ingest(args)),
  });
  const first = await runAgainst({ cases: ["VRF-001"], reps: 2, brain });
  const { rescore } = rescoring(first);
  const told = ({ reps }) => reps.map(({ outcome, score, reason }) => ({ outcome, score, reason }));
  expect(first.totals).toMatchObject({ pass: 1, fail: 1 });
  expect(told(await rescore())).toEqual(told(first));
  await expect(rescore({ threshold: 50 })).rejects.toThrow("is scripted");
});
