import { APICallError } from "@ai-sdk/provider";
import { messageOf } from "../input/errors.js";
import { isRecord } from "../input/tidy.js";

const MESSAGE_KEYS = ["message", "Message", "error_description", "detail", "error", "errors"];

function messageIn(value: unknown): string {
  if (typeof value === "string") return value.trim();
  if (Array.isArray(value)) return value.map(messageIn).filter(Boolean).join("; ");
  if (!isRecord(value)) return "";
  const message = MESSAGE_KEYS.map((key) => messageIn(value[key])).find(Boolean);
  // A gateway says only that the provider behind it failed, and gives that one's reply here.
  const upstream = isRecord(value.metadata) && value.metadata.raw;
  return [message, typeof upstream === "string" && (messageIn(parsed(upstream)) || upstream)]
    .filter(Boolean)
    .join(": ");
}

function parsed(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

const withoutMarkup = (body: string): string =>
  /^\s*</.test(body) ? body.slice(0, 100_000).replace(/<(style|script)\b.*?(<\/\1>|$)|<[^<>]*>/gis, " ") : body;

/** What a provider said went wrong. The AI SDK reads only the one shape of error that it expects. */
export function errorText(error: unknown): string {
  if (!APICallError.isInstance(error) || error.statusCode === undefined) return messageOf(error);
  const body = error.responseBody ?? "";
  const json = parsed(body);
  if (error.statusCode < 300) return (isRecord(json) && messageIn(json.error)) || messageOf(error);
  return messageIn(json) || withoutMarkup(body).trim() || error.message || "(an empty reply)";
}
