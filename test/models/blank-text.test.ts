import { expect, test } from "vitest";
import { userMessage } from "../../lib/models/model.js";
import { tryToolTurn } from "../../lib/models/tool-turn.js";
import { strictModel } from "./strict/server.js";

const MODELS = ["anthropic:claude-sonnet-4-5", "bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0"];

test.each(MODELS)("%s is not sent back the white space that it wrote before a call", async (name) => {
  const { model, requests } = await strictModel(name);
  expect(await tryToolTurn(model)).toBeUndefined();
  expect(JSON.stringify(requests[1].body.messages)).not.toContain("\\n");
});

test.each(MODELS)("%s is sent no blank turn, system text or tool result", async (name) => {
  const { model } = await strictModel(name);
  const tools = [{ type: "function", name: "ping", inputSchema: { type: "object" } }];
  const call = { toolCallId: "call_1", toolName: "ping" };
  const messages = [
    { role: "system", content: " " },
    userMessage("Hello."),
    { role: "assistant", content: [{ type: "text", text: "\n" }] },
    userMessage("Call ping."),
    { role: "assistant", content: [{ type: "tool-call", ...call, input: {} }] },
    { role: "tool", content: [{ type: "tool-result", ...call, output: { type: "text", value: " \n" } }] },
  ];
  expect((await model.complete({ messages, tools })).text).toBe("(an empty reply)");
});
