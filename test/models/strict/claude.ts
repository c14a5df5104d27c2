import { refuseIf } from "./refusal.js";

const isBlank = (text) => typeof text === "string" && !text.trim();

/** Of 1,000 tokens in, a request with a cache point writes 600, and the next one reads those and writes 300. */
const cacheUse = (points, later) => (points ? (later ? [100, 600, 300] : [400, 0, 600]) : [1000, 0, 0]);

export function anthropic({ body }) {
  const blocks = [...(body.system ?? []), ...body.messages.flatMap((message) => message.content)];
  refuseIf(
    body.messages.some(({ content }) => !content.length),
    "all messages must have non-empty content",
  );
  refuseIf(
    blocks.some((block) => isBlank(block.text) || isBlank(block.content)),
    "text content blocks must contain non-whitespace text",
  );
  const points = blocks.filter((block) => block.cache_control).length;
  refuseIf(points > 4, "A maximum of 4 blocks with cache_control may be provided.");
  const result = blocks.findLast((block) => block.type === "tool_result")?.content;
  const calls = body.tools && !result;
  const [input_tokens, cache_read_input_tokens, cache_creation_input_tokens] = cacheUse(points, result);
  return {
    type: "message",
    content: calls
      ? [
          { type: "text", text: "\n\n" },
          { type: "tool_use", id: "toolu_1", name: body.tools[0].name, input: {} },
        ]
      : [{ type: "text", text: result ?? "OK" }],
    stop_reason: calls ? "tool_use" : "end_turn",
    usage: { input_tokens, cache_read_input_tokens, cache_creation_input_tokens, output_tokens: 10 },
  };
}

const CACHING = /claude-(3-7|3-5-haiku|(sonnet|opus|haiku)-[4-9])|nova-|profile\/caching/;

export function bedrock({ path, body }) {
  const turns = body.messages.flatMap((message) => message.content);
  const blocks = [...(body.system ?? []), ...turns];
  const points = blocks.filter((block) => block.cachePoint).length;
  const result = turns.findLast((block) => block.toolResult)?.toolResult.content[0].text;
  refuseIf(
    points && !CACHING.test(path),
    "You invoked an unsupported model or your request did not allow prompt caching.",
    403,
  );
  refuseIf(
    /nova-/.test(path) && result && turns.at(-1).cachePoint,
    "Malformed input request: extraneous key [cachePoint] is not permitted",
  );
  refuseIf(isBlank(result) || blocks.some(({ text }) => isBlank(text)), "The text field in the ContentBlock is blank.");
  const calls = body.toolConfig && !result;
  const content = calls
    ? [
        { reasoningContent: { reasoningText: { text: "A tool will know.", signature: "signed" } } },
        { text: "\n\n" },
        { toolUse: { toolUseId: "tooluse_1", name: body.toolConfig.tools[0].toolSpec.name, input: {} } },
      ]
    : [{ text: result ?? "OK" }];
  const [inputTokens, cacheReadInputTokens, cacheWriteInputTokens] = cacheUse(points, result);
  return {
    output: { message: { role: "assistant", content } },
    stopReason: calls ? "tool_use" : "end_turn",
    usage: { inputTokens, cacheReadInputTokens, cacheWriteInputTokens, outputTokens: 10, totalTokens: 1010 },
  };
}
