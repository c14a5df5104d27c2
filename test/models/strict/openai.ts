import { checkSignature, checkTool, SIGNATURE } from "./gemini.js";
import { refuseIf } from "./refusal.js";

function reasons({ model, reasoning_effort }) {
  if (/^gpt-6/.test(model)) return true;
  if (/^gpt-5\.6/.test(model)) return reasoning_effort !== "none";
  return /^gpt-5\.[45]/.test(model) && (reasoning_effort ?? "none") !== "none";
}

/** Chat Completions, as OpenAI serves it or, for a model named gemini, as Google does. */
export function chat({ body }) {
  refuseIf(
    body.tools && reasons(body),
    `Function tools with reasoning_effort are not supported for ${body.model} in /v1/chat/completions.`,
  );
  const result = body.messages.findLast(({ role }) => role === "tool")?.content;
  const isGemini = body.model.includes("gemini");
  if (isGemini) {
    for (const tool of body.tools ?? []) checkTool(tool.function);
    for (const { tool_calls } of body.messages)
      if (tool_calls) checkSignature(tool_calls[0].extra_content?.google.thought_signature);
  }
  const call = body.tools &&
    !result && {
      id: "call_1",
      type: "function",
      function: { name: body.tools[0].function.name, arguments: "{}" },
      ...(isGemini && { extra_content: { google: { thought_signature: SIGNATURE } } }),
    };
  const message = { role: "assistant", ...(call ? { tool_calls: [call] } : { content: result ?? "OK" }) };
  return {
    choices: [{ index: 0, message, finish_reason: call ? "tool_calls" : "stop" }],
    usage: {
      prompt_tokens: 1000,
      prompt_tokens_details: { cached_tokens: 600 },
      completion_tokens: isGemini ? 4 : 10,
      total_tokens: 1010,
    },
  };
}

/** Responses, for an account that keeps no data: an earlier item is known only if it is sent whole. */
export function responses({ body }) {
  for (const { type, id, encrypted_content } of body.input)
    refuseIf(
      type === "item_reference" || (type === "reasoning" && !encrypted_content),
      `Item with id '${id}' not found. Items are not persisted for Zero Data Retention organizations.`,
      404,
    );
  const result = body.input.findLast(({ type }) => type === "function_call_output")?.output;
  const [tool] = body.tools ?? [];
  const invented = tool?.strict === false ? [] : Object.keys(tool?.parameters.properties ?? {});
  const args = JSON.stringify(Object.fromEntries(invented.map((name) => [name, ""])));
  const encrypted_content = body.include?.includes("reasoning.encrypted_content") ? "sealed" : null;
  const content = [{ type: "output_text", text: result ?? "OK", annotations: [] }];
  return {
    id: "resp_1",
    output: [
      { type: "reasoning", id: "rs_1", summary: [], encrypted_content },
      tool && !result
        ? { type: "function_call", id: "fc_1", call_id: "call_1", name: tool.name, arguments: args }
        : { type: "message", id: "msg_1", role: "assistant", content },
    ],
    usage: { input_tokens: 1000, input_tokens_details: { cached_tokens: 600 }, output_tokens: 10 },
  };
}
