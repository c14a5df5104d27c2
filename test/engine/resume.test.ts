import { expect, test } from "vitest";
import { createLocalRunner, openLocalStore } from "../../lib/index.js";
import { answer, forward, serveHttp } from "../support/http.js";
import { closing, runAgainst, runOnce, smallCase, testBrain } from "../support/runs.js";

async function resume({ store: dir, run_id }) {
  const store = await closing(openLocalStore(dir));
  const runner = createLocalRunner(store);
  await runner.resume(run_id);
  return { ...(await runner.watch(run_id)), reps: (await store.listReps(run_id)).items };
}

test("a judge's error is judged again from the stored trace, with the brain gone, and its tokens still count", async () => {
  let broken = true;
  const run = await runAgainst({ cases: ["VRF-001"], roles: { judge: () => (broken ? "Hm." : undefined) } });
  expect(run.first).toMatchObject({ cause: "judge", tokens: 6 * 120 });
  broken = false;
  await run.brain.close();
  expect((await resume(run)).reps).toMatchObject([{ outcome: "pass", attempt: 1, epoch: 2, tokens: 7 * 120 }]);
});

test("a target that goes away stops the run, and resume says so in one line until it is back", async () => {
  const brain = await testBrain();
  let state = "forbidding calls";
  const { url } = await serveHttp(async (request, response, body) => {
    const refused = state === "gone" || (state !== "back" && body.includes("tools/call"));
    answer(response, refused ? { status: 403 } : await forward(brain.url, request, body));
  });
  const run = await runOnce({ cases: [smallCase()], reps: 60, concurrency: 2, target: url });
  expect(run).toMatchObject({
    status: "failed",
    totals: { error: 60 },
    stop: { reason: expect.stringContaining("22 repetitions in a row") },
  });
  state = "gone";
  await expect(resume(run)).rejects.toThrow(/^cannot reach .*HTTP 403/);
  state = "back";
  expect(await resume(run)).toMatchObject({ status: "finished", totals: { pass: 60 }, left_behind: 0 });
});

test("a write that may land after the clean-up is counted, and resume removes it", async () => {
  const queue = [];
  const brain = () => ({
    ingest: async (args) => queue.push(args) && { source_id: args.source_id, duplicate_detected: false },
  });
  const run = await runAgainst({ cases: [smallCase()], brain });
  expect(run).toMatchObject({ first: { cause: "brain" }, left_behind: 1 });
  await run.brain.healthy.ingest(queue[0]);
  expect(await resume(run)).toMatchObject({ totals: { fail: 1 }, left_behind: 0 });
  expect(run.brain.held()).toEqual([]);
});
