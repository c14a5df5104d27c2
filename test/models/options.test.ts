import { expect, test } from "vitest";
import { modelSchema } from "../../lib/config/model.js";
import { userMessage } from "../../lib/models/model.js";
import { runAgainst, testModel, yamlFile } from "../support/runs.js";
import { strictModel } from "./strict/server.js";

const hello = { messages: [userMessage("Hello.")] };

test.each([
  [
    "anthropic:claude-sonnet-4-5",
    { thinking: { type: "enabled", budgetTokens: 1024 } },
    { thinking: { budget_tokens: 1024 } },
  ],
  ["bedrock:amazon.nova-pro-v1:0", { serviceTier: "flex" }, { serviceTier: { type: "flex" } }],
  [
    "google:gemini-3-flash",
    { thinkingConfig: { thinkingLevel: "low" } },
    { generationConfig: { thinkingConfig: { thinkingLevel: "low" } } },
  ],
  ["openai:gpt-5", { reasoning_effort: "low" }, { reasoning_effort: "low" }],
  ["openai-responses:gpt-5", { reasoningEffort: "low", store: true }, { reasoning: { effort: "low" }, store: true }],
])("%s takes the options %j", async (name, options, body) => {
  const { model, requests } = await strictModel(name, { options });
  await model.complete(hello);
  expect(requests[0].body).toMatchObject(body);
});

test("an option with a wrong value stops the run before any request, and is named", async () => {
  const { model, requests } = await strictModel("openai:gpt-5", { options: { reasoningEffort: "much" } });
  await expect(model.complete(hello)).rejects.toMatchObject({
    lasting: true,
    message: expect.stringMatching(/invalid openai provider options.*reasoningEffort/),
  });
  expect(requests).toEqual([]);
});

test("the options of an openai-compatible model go into every request body as given", async () => {
  const options = {
    reasoning_effort: "low",
    verbosity: "low",
    seed: null,
    stop: ["7"],
    chat_template_kwargs: { enable_thinking: false },
  };
  const { url, requests } = await testModel({});
  const config = yamlFile({ models: { mine: { provider: "openai-compatible", id: "test", url, options } } });
  await runAgainst({ cases: ["VRF-001"], config, model: "mine" });
  expect(requests.length).toBeGreaterThan(1);
  for (const { body } of requests) expect(body).toMatchObject(options);
});

test("a credential among the options is refused, since they are stored with a run", () => {
  const { error } = modelSchema.safeParse({ provider: "openai", id: "x", options: { api_key: "sk-1", max_tokens: 9 } });
  expect(error.issues).toMatchObject([{ path: ["options", "api_key"] }]);
});
