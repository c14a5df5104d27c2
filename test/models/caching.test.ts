import { expect, onTestFinished, test, vi } from "vitest";
import { storeSource } from "../../lib/aws/exports/sources.js";
import { openLocalStore } from "../../lib/index.js";
import { userMessage } from "../../lib/models/model.js";
import { tryToolTurn } from "../../lib/models/tool-turn.js";
import { addSpending, costOf } from "../../lib/models/usage.js";
import { spendingRows } from "../../lib/results/wording.js";
import { packed, rowsIn, rowsOf } from "../aws/exports/support.js";
import { caseFile, runAgainst, testModel, yamlFile } from "../support/runs.js";
import { strictModel, strictServer } from "./strict/server.js";

const CLAUDE = "anthropic:claude-sonnet-4-5";
const PROFILE = "bedrock:arn:aws:bedrock:us-east-1:111111111111:application-inference-profile";
const BOTH = ["system", "last"];

/** Where a request has cache points. */
const pointsOf = ({ body }) =>
  Object.entries({ system: body.system, earlier: body.messages.slice(0, -1), last: body.messages.at(-1) })
    .filter(([, part]) => /cache_control|cachePoint/.test(JSON.stringify(part)))
    .map(([place]) => place);

test.each([
  [CLAUDE, undefined, BOTH],
  [CLAUDE, false, []],
  ["bedrock:global.anthropic.claude-opus-4-6-v1", undefined, BOTH],
  ["bedrock:global.anthropic.claude-opus-4-6-v1", false, []],
  ["bedrock:us.anthropic.claude-3-7-sonnet-20250219-v1:0", undefined, BOTH],
  ["bedrock:anthropic.claude-3-5-sonnet-20240620-v1:0", undefined, []],
  ["bedrock:anthropic.claude-3-haiku-20240307-v1:0", undefined, []],
  ["bedrock:us.amazon.nova-pro-v1:0", undefined, ["system"]],
  ["bedrock:us.meta.llama3-3-70b-instruct-v1:0", undefined, []],
  [`${PROFILE}/caching`, undefined, []],
  [`${PROFILE}/caching`, true, BOTH],
])("%s with cache: %s gets the cache points %j", async (name, cache, points) => {
  const { model, requests } = await strictModel(name, { cache });
  expect(await tryToolTurn(model)).toBeUndefined();
  expect(requests.map(pointsOf)).toEqual([points, points]);
});

test("a model that refuses cache points is asked again without them, and sent no more", async () => {
  const { model, requests } = await strictModel(`${PROFILE}/other`, { cache: true });
  expect(await tryToolTurn(model)).toBeUndefined();
  expect(requests.map(pointsOf)).toEqual([BOTH, [], []]);
});

test("a question without tools is not written to the cache, and its usage has no cache counts", async () => {
  const { model } = await strictModel(CLAUDE);
  expect((await model.complete({ messages: [userMessage("Hello.")] })).usage).toStrictEqual({
    input: 1000,
    output: 10,
  });
});

test.each([
  [CLAUDE, "cache_write"],
  ["bedrock:us.amazon.nova-pro-v1:0", "cache_write"],
  ["google:gemini-3-flash", "cache_read"],
  ["openai:gpt-5", "cache_read"],
  ["openai-responses:gpt-5", "cache_read"],
  ["openai-compatible:gemini-3-flash", "cache_read"],
])("%s counts its %s within the input, and its thinking within the output", async (name, count) => {
  const { model } = await strictModel(name);
  const { usage } = await model.complete({
    messages: [{ role: "system", content: "Be brief." }, userMessage("Hello.")],
  });
  expect(usage).toStrictEqual({ input: 1000, output: 10, [count]: 600 });
});

test("cached tokens cost as much as other input, unless they have a price", () => {
  const usage = { input: 1000, output: 0, cache_read: 600, cache_write: 300 };
  expect(costOf(usage, { input: 1000, output: 0 })).toBe(1);
  expect(costOf(usage, { input: 1000, output: 0, cache_read: 0 })).toBe(0.4);
});

test("usage without cache counts adds up with any other, and gains none by itself", () => {
  const plain = { input: 10, output: 1, cost: 1 };
  expect(addSpending(plain, plain)).toStrictEqual({ input: 20, output: 2, cost: 2 });
  expect(addSpending(plain, { ...plain, cache_read: 5 })).toStrictEqual({
    input: 20,
    output: 2,
    cache_read: 5,
    cost: 2,
  });
});

/** In each repetition, the agent's two calls cost 1.15 and 0.535 dollars. As plain input they would cost 2. */
async function pricedRun(settings) {
  vi.stubEnv("ANTHROPIC_API_KEY", "anthropic-test-key");
  onTestFinished(() => vi.unstubAllEnvs());
  const config = yamlFile({
    models: {
      agent: { provider: "anthropic", id: "x", url: (await strictServer()).url },
      judge: { provider: "openai-compatible", id: "test", url: (await testModel()).url },
    },
    prices: {
      "anthropic:x": { input: 1000, output: 0, cache_read: 100, cache_write: 1250 },
      "openai-compatible:test": { input: 0, output: 0 },
    },
  });
  const cases = [caseFile({ questions: [{ ask: "Who is {{canary}}?", refuse: true }] })];
  return runAgainst({ cases, config, model: "agent", judge_model: "judge", reps: 2, concurrency: 1, ...settings });
}

test("a run records and prices cache reads and writes, shows the reads, and can be queried", async () => {
  const run = await pricedRun({});
  const agent = { input: 4000, output: 40, cache_read: 1200, cache_write: 1800, cost: expect.closeTo(3.37) };
  expect(run.usage.agent).toEqual(agent);
  expect(spendingRows(run.usage, run.models)[0]).toContain("4,000 (1,200 from cache)");

  const store = openLocalStore(run.store);
  onTestFinished(() => store.close());
  const { items } = await store.listReps(run.run_id);
  expect(items[0].usage.agent).toMatchObject({ cache_read: 600, cache_write: 900 });
  const sql = "SELECT sum(usage.agent.input) AS input FROM reps";
  expect(await rowsOf(storeSource(store), sql)).toEqual([{ input: 4000 }]);
  expect(await rowsIn({ "data/a.gz": packed(items) }, sql)).toEqual([{ input: 4000 }]);
});

test.each([
  [{ max_cost: 3.5 }, "finished"],
  [{ max_cost: 1.1 }, "stopped"],
  [{ max_tokens: 1500 }, "stopped"],
])("with cached tokens, a run under the budget %j is %s", async (budget, status) => {
  expect((await pricedRun(budget)).status).toBe(status);
});
