import { readdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { brainproof } from "../support/cli.js";
import { isAlive, moodyTarget } from "../support/processes.js";
import { smallCase, testBrain, testModel } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

/** A brain and a model that call `strike` when the named point is reached for the second time. */
async function ambush(point, strike) {
  let reached = 0;
  const at = (name) => (name === point && ++reached === 2 ? strike() : undefined);
  const after = (name, act) => async (args) => {
    const reply = await act(args);
    await at(name);
    return reply;
  };
  const brain = await testBrain((healthy) => ({
    ingest: after("ingest", healthy.ingest),
    delete: after("clean-up", healthy.delete),
  }));
  const role = (name) => async () => void (await at(name));
  const model = await testModel({ generator: role("generate"), agent: role("query"), judge: role("judge") });
  return { brain, model };
}

test.each(["generate", "ingest", "query", "judge", "clean-up"])(
  "after SIGKILL in %s, resume records each repetition once and leaves nothing",
  async (point) => {
    const cwd = scratch();
    const { brain, model } = await ambush(point, () => running.kill("SIGKILL") && running);
    const running = brainproof(["run", "DDP-002", "--concurrency", "2", "--target", brain.url, ...model.flags], {
      cwd,
    });
    expect((await running).signal).toBe("SIGKILL");
    const shown = JSON.parse((await brainproof(["show", "latest", "--json"], { cwd })).stdout);
    expect(shown.left_behind).toBeGreaterThanOrEqual(brain.held().length);

    const { stdout, exitCode } = await brainproof(["resume", "latest", "--json"], { cwd });
    expect(JSON.parse(stdout).reps.map(({ rep, outcome }) => [rep, outcome])).toEqual(
      [1, 2, 3].map((rep) => [rep, "pass"]),
    );
    expect(exitCode).toBe(0);
    expect(brain.held()).toEqual([]);
  },
);

test("after an edit of the case, resume uses the snapshot and the same documents, never stored twice at once", async () => {
  const [cwd, file] = [scratch(), smallCase()];
  const { brain } = await ambush("ingest", () => running.kill("SIGKILL") && running);
  const running = brainproof(["run", file, "--reps", "2", "--concurrency", "1", "--target", brain.url], { cwd });
  await running;
  await writeFile(file, "broken: [");
  expect(JSON.parse((await brainproof(["runs", "--json"], { cwd })).stdout).runs).toMatchObject([
    { status: "interrupted", totals: { pass: 1 } },
  ]);
  await brainproof(["resume", "latest"], { cwd, reject: true });
  const writes = brain.calls.filter(([operation, args]) => operation !== "search" && args.source_id.includes("-r2-"));
  const attempt = ["ingest", "fetch", "delete", "fetch"];
  expect(writes.map(([operation]) => operation)).toEqual([...attempt, ...attempt]);
  expect(writes[attempt.length]).toEqual(writes[0]);
});

test("Ctrl-C cleans up and prints the resume command, which finishes the run", async () => {
  const [cwd, store] = [scratch(), "my store"];
  const { brain, model } = await ambush("query", () => running.kill("SIGINT") && running);
  const running = brainproof(
    [
      "run",
      "VRF-001",
      "--reps",
      "4",
      "--concurrency",
      "1",
      "--target",
      brain.url,
      ...model.flags,
      "--store",
      store,
      "--json",
    ],
    { cwd },
  );
  const { stdout, stderr, exitCode } = await running;
  const { run_id, ...document } = JSON.parse(stdout);
  expect({ ...document, exitCode }).toMatchObject({ status: "cancelled", totals: { error: 4 }, exitCode: 3 });
  expect(stderr).toContain(`brainproof resume ${run_id} --store 'my store'`);
  expect(brain.held()).toEqual([]);
  expect((await brainproof(["resume", run_id, "--store", store], { cwd })).stdout).toContain(
    "4 passed, 0 failed, 0 errors",
  );
});

test("a run that is being worked on cannot be resumed, and can be cancelled from elsewhere", async () => {
  const cwd = scratch();
  const others = [];
  const { brain, model } = await ambush("query", async () => {
    for (const command of ["resume", "cancel"]) others.push(await brainproof([command, "latest"], { cwd }));
  });
  expect(
    (await brainproof(["run", "VRF-001", "--reps", "1", "--target", brain.url, ...model.flags], { cwd })).exitCode,
  ).toBe(3);
  await vi.waitUntil(() => others.length === 2, 30_000);
  expect(others).toMatchObject([
    { exitCode: 2, stderr: expect.stringMatching(/cannot be resumed: process \d+ on .* is working on it/) },
    { exitCode: 0, stdout: expect.stringContaining("cancelled") },
  ]);
  expect(brain.held()).toEqual([]);
});

test("cancel cleans up after a run whose process is gone", async () => {
  const cwd = scratch();
  const { brain } = await ambush("ingest", () => running.kill("SIGKILL") && running);
  const running = brainproof(["run", "NIH-002", "--target", brain.url], { cwd });
  await running;
  expect(brain.held()).not.toEqual([]);
  expect(JSON.parse((await brainproof(["cancel", "latest", "--json"], { cwd })).stdout)).toMatchObject({
    status: "cancelled",
    totals: { error: 3 },
  });
  expect(brain.held()).toEqual([]);
});

test("a hung server does not outlive a runner that is killed", async () => {
  const cwd = scratch();
  const { target, pids } = moodyTarget("hangs");
  const running = brainproof(["run", smallCase(), "--target", target], { cwd });
  await vi.waitFor(
    () => expect(readdirSync(join(cwd, ".brainproof"), { recursive: true }).join()).toContain("corpus.json"),
    30_000,
  );
  running.kill("SIGKILL");
  await running;
  await vi.waitFor(() => expect(pids().map(isAlive)).toEqual([false]), 10_000);
});
