import { expect, onTestFinished, test } from "vitest";
import { createLocalRunner, openLocalStore } from "../../lib/index.js";
import { totalSpending } from "../../lib/models/usage.js";
import { runAgainst, yamlFile } from "../support/runs.js";

// A call of the test's model uses 100 tokens in and 20 out, which is a cent here. A repetition makes four.
const priced = () => yamlFile({ prices: { "openai-compatible:test": { input: 50, output: 250 } } });

test.each([
  [{ max_tokens: 1150 }, "1150 tokens", { max_tokens: 100_000 }],
  [{ max_cost: 0.095 }, "$0.095", { max_cost: 10 }],
])("%j stops a run in good order, and a larger budget finishes it", async (budget, limit, larger) => {
  const run = await runAgainst({ cases: ["VRF-001"], reps: 6, concurrency: 2, roles: {}, config: priced(), ...budget });
  const calls = run.model.requests.length;
  expect(run).toMatchObject({
    status: "stopped",
    stop: { reason: `the run reached its budget of ${limit}` },
    left_behind: 0,
  });
  // Ten calls reach the budget; the other repetition may have one under way, and begin one before it learns of it.
  expect(calls).toBeGreaterThanOrEqual(10);
  expect(calls).toBeLessThanOrEqual(12);
  expect(totalSpending(run.usage)).toEqual({
    input: 100 * calls,
    output: 20 * calls,
    cost: expect.closeTo(calls / 100),
  });
  expect(run.totals.pass).toBeGreaterThan(0);
  expect(run.totals).toMatchObject({ fail: 0, error: 6 - run.totals.pass });
  expect(run.brain.held()).toEqual([]);

  const store = openLocalStore(run.store);
  onTestFinished(() => store.close());
  const runner = createLocalRunner(store);
  await runner.resume(run.run_id, { budget: larger });
  const ended = await runner.watch(run.run_id);
  expect(ended).toMatchObject({ status: "finished", totals: { pass: 6 } });
  expect(totalSpending(ended.usage).input).toBe(100 * run.model.requests.length);
});

test("a budget in dollars is refused when a price is unknown", async () => {
  await expect(runAgainst({ cases: ["VRF-001"], roles: {}, max_cost: 1 })).rejects.toThrow(
    "needs the price of openai-compatible:test",
  );
});
