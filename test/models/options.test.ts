import { expect, test } from "vitest";
import { modelSchema } from "../../lib/config/model.js";
import { runAgainst, testModel, yamlFile } from "../support/runs.js";

test("the options of an openai-compatible model go into every request body as given", async () => {
  const options = { reasoning_effort: "low", verbosity: "low", chat_template_kwargs: { enable_thinking: false } };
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
