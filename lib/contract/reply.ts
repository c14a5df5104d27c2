import { isRecord } from "../input/tidy.js";

interface Block {
  type: string;
  text?: string;
  resource?: { text?: string };
}

/** A tool's result as the server sent it. A JSON-RPC error is kept as an error result with its `code`. */
export interface Reply {
  content?: Block[];
  structuredContent?: unknown;
  isError?: boolean;
  code?: number;
}

export function textOf(reply: Reply): string {
  const texts = (reply.content ?? []).flatMap((block) => block.text ?? block.resource?.text ?? []);
  return texts.length || reply.structuredContent === undefined
    ? texts.join("\n")
    : JSON.stringify(reply.structuredContent);
}

/** A reply as an agent is given it: its text, its links, and its structured content where the text is only a summary. */
export function shownText(reply: Reply): string {
  const text = textOf(reply);
  const links = (reply.content ?? []).filter(({ type }) => type === "resource_link");
  const structured = reply.structuredContent === undefined || /^\s*[{[]/.test(text) ? [] : [reply.structuredContent];
  return [text, ...[...links, ...structured].map((each) => JSON.stringify(each))].filter(Boolean).join("\n");
}

function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A reply's data: its structured content, or the JSON in its text. Several blocks of JSON are a list, and so are links. */
export function dataOf(reply: Reply): unknown {
  const { structuredContent: structured } = reply;
  // Python's servers wrap a tool's text as {"result": text}.
  const wrapped = isRecord(structured) && Object.keys(structured).length === 1 && structured.result;
  if (typeof wrapped === "string") return tryJson(wrapped);
  const whole = structured ?? tryJson(textOf(reply));
  if (whole !== undefined) return whole;
  const links = (reply.content ?? []).filter(({ type }) => type === "resource_link");
  const blocks = (reply.content ?? []).map((block) => tryJson(block.text ?? "")).filter((each) => each !== undefined);
  if (links.length && !blocks.length) return links;
  return blocks.length > 1 ? blocks : blocks[0];
}
