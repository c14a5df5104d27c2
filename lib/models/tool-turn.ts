import type { LanguageModelV3FunctionTool } from "@ai-sdk/provider";
import { excerpt } from "../system/plain-text.js";
import { type Message, type Model, userMessage } from "./model.js";

const PING: LanguageModelV3FunctionTool = {
  type: "function",
  name: "ping",
  description: "Returns the word of the day.",
  inputSchema: { type: "object", properties: { note: { type: "string", description: "Optional." } } },
};
const WORD = "marmalade";
const MAX_CALLS = 4;

/** Has a model call a tool, read the result and reply, as an agent has to. Returns what it failed to do, if anything. */
export async function tryToolTurn(model: Model): Promise<string | undefined> {
  const messages: Message[] = [
    { role: "system", content: "You answer with the help of tools." },
    userMessage("Call the ping tool once, then tell me the word that it returned."),
  ];
  for (let calls = 1; calls <= MAX_CALLS; calls++) {
    const { text, tool_requests, finish, message } = await model.complete({ messages: [...messages], tools: [PING] });
    if (finish === "length") return "was cut off by the length limit; raise its max_output_tokens";
    if (!tool_requests.length) {
      if (calls === 1) return "answered, but did not call the tool that it was told to; an agent has to";
      if (text.toLowerCase().includes(WORD)) return undefined;
      return `called the tool, but its reply does not use the result: "${excerpt(text)}"`;
    }
    const output = { type: "text", value: `The word is ${WORD}.` } as const;
    messages.push(message, {
      role: "tool",
      content: tool_requests.map(({ id, name }) => ({ type: "tool-result", toolCallId: id, toolName: name, output })),
    });
  }
  return `called the tool ${MAX_CALLS} times and gave no reply; its server may not show it the results`;
}
