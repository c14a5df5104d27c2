import { expect, test } from "vitest";
import { tryToolTurn } from "../../lib/models/tool-turn.js";
import { strictModel } from "./strict/server.js";

test.each([
  ["gpt-4o", undefined, "completions"],
  ["gpt-35-turbo", undefined, "completions"],
  ["gpt-5", "low", "completions"],
  ["gpt-5.4-mini", undefined, "completions"],
  ["gpt-5.4-mini", "high", "responses"],
  ["gpt-5.6", undefined, "responses"],
  ["gpt-5.6-luna", "low", "responses"],
  ["gpt-5.6-luna", "none", "completions"],
  ["gpt-5.10", undefined, "responses"],
  ["gpt-6-astra", undefined, "responses"],
])("openai:%s with the reasoning effort %s uses tools, through %s", async (id, effort, api) => {
  const { model, requests } = await strictModel(`openai:${id}`, { options: effort && { reasoningEffort: effort } });
  expect(await tryToolTurn(model)).toBeUndefined();
  expect(requests).toMatchObject(Array(2).fill({ api, body: { store: false } }));
  expect(requests[0].body.reasoning_effort ?? requests[0].body.reasoning?.effort).toBe(effort);
});

test("through openai-compatible, GPT-5.6 uses tools once an option turns its reasoning off", async () => {
  const name = "openai-compatible:gpt-5.6";
  await expect(tryToolTurn((await strictModel(name)).model)).rejects.toThrow(
    "400: Function tools with reasoning_effort",
  );
  expect(await tryToolTurn((await strictModel(name, { options: { reasoning_effort: "none" } })).model)).toBeUndefined();
});

test("Responses invents no optional argument, and gets its reasoning back without storing it", async () => {
  const { model, requests } = await strictModel("openai-responses:gpt-5");
  expect(await tryToolTurn(model)).toBeUndefined();
  expect(requests[1].body).toMatchObject({ store: false, tools: [{ strict: false }] });
  expect(requests[1].body.input.slice(2, 4)).toMatchObject([
    { type: "reasoning", encrypted_content: "sealed" },
    { type: "function_call", arguments: "{}" },
  ]);
});
