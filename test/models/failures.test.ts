import { APICallError } from "@ai-sdk/provider";
import { expect, test } from "vitest";
import { failureOf } from "../../lib/models/failures.js";
import { userMessage } from "../../lib/models/model.js";
import { strictModel } from "./strict/server.js";

const hello = { messages: [userMessage("Hello.")] };
const GEMINI = ["google:gemini-3-flash", "openai-compatible:gemini-3-flash"];
const ALL = [
  ...GEMINI,
  "anthropic:claude-sonnet-4-5",
  "bedrock:amazon.nova-pro-v1:0",
  "openai:gpt-5",
  "openai:gpt-5.6",
];

/** Google's compatible API puts its error in a list. */
const googleError = (name, error) => ({
  status: error.code,
  body: name.startsWith("google") ? { error } : [{ error }],
});
const overQuota = (period) => ({
  code: 429,
  status: "RESOURCE_EXHAUSTED",
  message: "You exceeded your current quota, please check your plan and billing details. Please retry in 1.5ms.",
  details: [{ violations: [{ quotaId: `GenerateRequestsPer${period}PerProjectPerModel-FreeTier` }] }],
});

test.each(GEMINI)("%s is asked again after a quota by the minute", async (name) => {
  const { model } = await strictModel(name, { troubles: [googleError(name, overQuota("Minute"))] });
  expect((await model.complete(hello)).text).toBe("OK");
});

test.each(GEMINI)("a quota by the day and a bad key are the end of %s", async (name) => {
  const badKey = { code: 400, status: "INVALID_ARGUMENT", message: "API key not valid. Please pass a valid API key." };
  for (const error of [overQuota("Day"), badKey]) {
    const { model } = await strictModel(name, { troubles: [googleError(name, error)] });
    const message = `${name} answered ${error.code}: ${error.message}`;
    await expect(model.complete(hello)).rejects.toMatchObject({ lasting: true, message });
  }
});

test.each([
  [429, "You exceeded your current quota. Please retry in 20.5s.", { kind: "passing", waitMs: 20_500 }],
  [429, '{"details": [{"retryDelay": "34s"}]}', { kind: "passing", waitMs: 34_000 }],
  [429, "Please try again in 1m30s. See /settings/billing_limits", { kind: "passing", waitMs: 90_000 }],
  [429, "Please retry after 6 seconds.", { kind: "passing", waitMs: 6000 }],
  [429, "Try again in 500 milliseconds.", { kind: "passing", waitMs: 500 }],
  [429, "You exceeded your current quota.", { kind: "passing", waitMs: undefined }],
  [429, "Please try again in 2h3m.", { kind: "lasting" }],
  [429, '{"error": {"code": "insufficient_quota"}}', { kind: "lasting" }],
  [400, "Your credit balance is too low to access the Anthropic API.", { kind: "lasting" }],
  [400, "Bad input: 'What is the credit balance of billing_7?'", { kind: "this request" }],
])("%d %s means %j", (statusCode, responseBody, failure) => {
  const error = new APICallError({ message: "", url: "", requestBodyValues: {}, statusCode, responseBody });
  expect(failureOf(error)).toMatchObject(failure);
});

test.each([
  [{ error: "no such template" }, "no such template"],
  [{ object: "error", message: "too long", code: 400 }, "too long"],
  [{ Message: "not allowed" }, "not allowed"],
  [{ detail: "bad role" }, "bad role"],
  [{ errors: [{ message: "one" }, { message: "two" }] }, "one; two"],
  [{ error: { message: "Provider error", metadata: { raw: '{"error": "too long"}' } } }, "Provider error: too long"],
  [{ detail: [{ loc: ["model"], msg: "required" }] }, '{"detail":[{"loc":["model"],"msg":"required"}]}'],
  ["<html><style>p { top: 0 }</style><h1>Too large</h1>nginx</html>", "Too large nginx"],
  ["bad key test-key", "bad key [secret]"],
  ["", "(an empty reply)"],
])("the error body %j is reported as %j by every provider", async (body, words) => {
  for (const name of ALL) {
    const settings = { api_key: { env: "OPENAI_API_KEY" }, troubles: [{ status: 400, body }] };
    const { model } = await strictModel(name, settings);
    await expect(model.complete(hello)).rejects.toMatchObject({ message: `${name} answered 400: ${words}` });
  }
});
