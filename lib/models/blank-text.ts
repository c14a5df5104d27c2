import type { Message } from "./model.js";

type Part = Exclude<Message["content"], string>[number];

function filled<T extends Part>(part: T): T[] {
  if (part.type === "text") return part.text.trim() ? [part] : [];
  if (part.type !== "tool-result") return [part];
  const { output } = part;
  const isBlank = (output.type === "text" || output.type === "error-text") && !output.value.trim();
  return [isBlank ? { ...part, output: { ...output, value: "(an empty reply)" } } : part];
}

/** Anthropic and Bedrock refuse a text of white space alone, even one that their model wrote. */
export const withoutBlankText = (messages: Message[]): Message[] =>
  messages.flatMap((message) => {
    if (message.role === "system") return message.content.trim() ? message : [];
    const content = message.content.flatMap<Part>(filled);
    return content.length ? ({ ...message, content } as Message) : [];
  });
