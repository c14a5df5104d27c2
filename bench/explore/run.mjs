// The speed of `brainproof explore` on the reference brain, and how checking grows with the length of a history.
// faults.mjs measures what it finds.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { globSync } from "tinyglobby";
import { canariesOf } from "../../dist/lib/checks/corpus.js";
import { ExpectedState, stepsOf } from "../../dist/lib/checks/state/expected-state.js";
import { inProcess } from "../../dist/lib/diagnose/in-process.js";
import { newRunId } from "../../dist/lib/engine/run-record.js";
import { packagePath } from "../../dist/lib/system/package.js";
import { generateHistory } from "../../dist/lib/workloads/explore/history.js";
import { explore, exploreCases } from "../../dist/lib/workloads/explore/index.js";
import { usualMix } from "../../dist/lib/workloads/explore/mixes.js";
import { Sampler } from "../../dist/lib/workloads/explore/sampler.js";
import { runTrial } from "../../dist/lib/workloads/trial.js";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

/** A whole run as a user starts it, with its generating, checking, storing, restarts and clean-up. */
function speed(seed) {
  const store = mkdtempSync(join(tmpdir(), "brainproof-bench-"));
  const args = [packagePath("dist/bin/brainproof.js"), "explore", "--seed", seed, "--store", store, "--json"];
  const run = JSON.parse(
    execFileSync(process.execPath, args, { stdio: ["ignore", "pipe", "ignore"], maxBuffer: 2 ** 28 }),
  );
  const seconds = (Date.parse(run.finished_at) - Date.parse(run.started_at)) / 1000;
  const logs = globSync("**/attempt-*-{query,clean-up}.json", { cwd: store, absolute: true }).map((file) =>
    readFileSync(file),
  );
  const events = logs.flatMap((log) => JSON.parse(log).history.filter(({ operation }) => operation));
  const judged = events.filter(({ by }) => by === "script").length;
  const megabytes = logs.reduce((sum, { length }) => sum + length, 0) / 2 ** 20;
  rmSync(store, { recursive: true });
  console.log(
    `seed ${seed}: ${Math.round(events.length / seconds)} operations a second, ${Math.round(judged / seconds)} of them judged; ` +
      `${run.metrics.histories} histories and ${Math.round(megabytes)} MiB of logs in ${seconds} s`,
  );
}

/** One history of some length, checked again from its events. */
async function checking(turns) {
  const { target, adapter } = inProcess();
  const generate = async ({ draw, capabilities }) => {
    const sampler = new Sampler(draw);
    const mix = { ...usualMix(sampler), turns, ids: 5, clients: 4, readers: 16, reads: 4, odd: 0.1 };
    const corpus = generateHistory(sampler, mix, capabilities, Number.POSITIVE_INFINITY);
    // A listing is as long as the store, so the history would outgrow its number of operations.
    const script = corpus.script.map((calls) => calls.filter(({ operation }) => operation !== "list"));
    return { ...corpus, script: script.filter(({ length }) => length) };
  };
  const testCase = { ...exploreCases()[0], own_server: true };
  const draw = { run_id: newRunId(), rep: 1, seed: "growth" };
  const { history, corpus, result } = await runTrial(adapter, target, testCase, draw, {
    workload: { ...explore, generate },
  });
  if (result.outcome !== "pass") throw new Error(result.reason);
  const [steps, promises] = [stepsOf(history), { ...(await adapter.capabilities()), waitMs: 0 }];
  const operations = steps.flat().length;
  const samples = Array.from({ length: 3 }, () => {
    collect();
    const [heap, start] = [process.memoryUsage().heapUsed, performance.now()];
    const state = new ExpectedState(promises, canariesOf(corpus));
    for (const step of steps) state.take(step);
    const ms = performance.now() - start;
    collect();
    return { ms, bytes: process.memoryUsage().heapUsed - heap, violations: state.violations.length };
  });
  const { ms, bytes } = samples.sort((a, b) => a.ms - b.ms)[1];
  const each = (total) => Math.round(total / operations);
  console.log(`${operations} operations: ${each(ms * 1000)} µs and ${each(bytes)} bytes for each`);
}

for (const seed of ["1", "2", "3"]) speed(seed);
for (const turns of [500, 1500, 5000]) await checking(turns);
