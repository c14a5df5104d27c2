import { APICallError } from "@ai-sdk/provider";
import { LLMock } from "@copilotkit/aimock";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { failureOf } from "../../lib/models/failures.js";
import { reply, verdict } from "../support/honest-model.js";
import { caseFile, runAgainst, runOnce, testBrain, testModel, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

const question = () =>
  caseFile({
    documents: [{ id: "A", content: "The walrus {{canary}} weighs 900 kg." }],
    questions: [{ ask: "What does the walrus {{canary}} weigh?", sources: ["A"] }],
  });

describe("over its own wire format, a tool loop and a verdict work with", () => {
  const mock = new LLMock({ port: 0, host: "127.0.0.1" });
  beforeAll(async () => {
    const has = (text) => ({ predicate: (request) => JSON.stringify(request.messages).includes(text) });
    mock.on(has("You grade a test"), { content: verdict({ evidence_fidelity: 19 }) });
    mock.on(has("weighs 900 kg"), { content: reply("900 kg", [], ["weighs 900 kg"]) });
    mock.on(has("walrus"), { toolCalls: [{ name: "brain_search", arguments: '{"query": "walrus"}' }] });
    await mock.start();
    vi.stubEnv("ANTHROPIC_API_KEY", "anthropic-test-key");
    vi.stubEnv("GEMINI_API_KEY", "gemini-test-key");
    vi.stubEnv("OPENAI_API_KEY", "openai-test-key");
  });
  afterAll(async () => {
    vi.unstubAllEnvs();
    await mock.stop();
  });

  test.each([
    ["bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0", "", /^\/model\/us\.anthropic.*\/converse$/, "x-amz-date"],
    ["anthropic:claude-sonnet-4-5", "/v1", /^\/v1\/messages$/, "anthropic-version"],
    ["google:gemini-2.5-flash", "/v1beta", /^\/v1beta\/models\/gemini-2.5-flash:generateContent$/, "x-goog-api-key"],
    ["openai:gpt-5.6", "/v1", /^\/v1\/responses$/, "authorization"],
    ["openai:gpt-5", "/v1", /^\/v1\/chat\/completions$/, "authorization"],
    ["openai-responses:gpt-5", "/v1", /^\/v1\/responses$/, "authorization"],
    ["openai-compatible:llama3.1:8b", "/v1", /^\/v1\/chat\/completions$/, "content-type"],
  ])("%s", async (model, base, path, header) => {
    mock.clearRequests();
    const { first } = await runAgainst({ cases: [question()], model, model_url: mock.url + base });
    expect(first).toMatchObject({ outcome: "pass", score: 99, mode: "model" });
    expect(mock.getRequests()).toMatchObject(
      Array(3).fill({ path: expect.stringMatching(path), headers: { [header]: expect.any(String) } }),
    );
  });
});

test("each role can have its own model", async () => {
  const { model, models } = await runAgainst({
    cases: ["VRF-001"],
    roles: {},
    generator_model: "openai-compatible:writer",
    judge_model: "openai-compatible:strict",
  });
  expect(model.requests.map(({ body }) => body.model)).toEqual(["writer", "test", "test", "strict"]);
  expect(models.judge).toBe("openai-compatible:strict");
});

test("429, 500 and a reply cut short are tried again", async () => {
  const troubles = [
    { status: 429, headers: { "retry-after": "0" }, body: {} },
    { status: 500, headers: { "retry-after-ms": "1" }, body: {} },
    { raw: '{"choices": [{"mess' },
  ];
  const { first } = await runAgainst({ cases: [question()], roles: { judge: () => troubles.shift() } });
  expect(first.outcome).toBe("pass");
  expect(troubles).toEqual([]);
});

test.each([
  [{ "retry-after": "7" }, { kind: "passing", waitMs: 7000 }],
  [
    { "retry-after": "7", "retry-after-ms": "6500" },
    { kind: "passing", waitMs: 6500 },
  ],
  [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, { kind: "passing", waitMs: 0 }],
  [{ "retry-after": "soon" }, { kind: "passing", waitMs: undefined }],
  [{ "retry-after": "86400" }, { kind: "lasting" }],
])("the headers %j of a 429 mean %j", (responseHeaders, failure) => {
  expect(
    failureOf(new APICallError({ message: "", url: "", requestBodyValues: {}, statusCode: 429, responseHeaders })),
  ).toMatchObject(failure);
});

test.each([
  [401, "Incorrect API key", "invalid_api_key"],
  [429, "You exceeded your current quota", "insufficient_quota"],
])("%d %s stops the whole run early, with one reason", async (status, message, code) => {
  const run = await runAgainst({
    cases: [question()],
    reps: 40,
    concurrency: 2,
    roles: { agent: () => ({ status, body: { error: { message, code } } }) },
  });
  expect(run).toMatchObject({
    status: "failed",
    totals: { error: 40 },
    stop: { reason: `openai-compatible:test answered ${status}: ${message}` },
  });
  expect(new Set(run.reps.map((rep) => rep.reason)).size).toBe(1);
  expect(run.model.requests.length).toBeLessThanOrEqual(2);
  expect(run.brain.held()).toEqual([]);
});

test("a missing key is refused before anything runs", async () => {
  const brain = await testBrain();
  const config = yamlFile({
    models: { mine: { provider: "anthropic", id: "x", url: brain.url, api_key: { env: "NO_SUCH_KEY" } } },
  });
  await expect(runOnce({ config, model: "mine", target: brain.url })).rejects.toThrow(
    "anthropic:x needs a key: the environment variable NO_SUCH_KEY is not set",
  );
});

test("a tool with a top-level anyOf, or a name that providers reject, is adapted", async () => {
  const seen = [];
  const alternatives = {
    anyOf: [
      { properties: { q: { type: "string" }, a: {} }, required: ["q", "a"] },
      { properties: { q: { type: "string" } }, required: ["q"] },
    ],
  };
  const { url } = await serveTools({ "notes.search/v2": [alternatives, (args) => ({ hits: seen.push(args) && [] })] });
  const model = await testModel({
    agent: ({ tools, results }) => (results.length ? reply(null) : { calls: [[tools[0], { q: "x" }]] }),
  });
  const target = yamlFile({
    connect: { url },
    ops: { search: { tool: "notes.search/v2", args: { q: "{{query}}" }, items: "hits", fields: { id: "id" } } },
  });
  const { first } = await runOnce({
    cases: [caseFile({ questions: [{ ask: "Who is {{canary}}?", refuse: true }] })],
    target,
    ...model.settings,
  });
  expect(first.outcome).toBe("pass");
  // The second call is the control query.
  expect(seen).toEqual([{ q: "x" }, { q: "x" }]);
  const { tools, messages } = model.requests[0].body;
  expect(tools[0].function).toMatchObject({
    name: "notes_search_v2",
    parameters: { type: "object", required: ["q"], properties: { q: {}, a: {} } },
  });
  expect(tools[0].function.parameters).not.toHaveProperty("anyOf");
  expect(messages[0].content).toContain("brain_search means notes_search_v2");
});
