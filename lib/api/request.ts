import type { z } from "zod";
import { messageOf } from "../input/errors.js";
import { describeIssue, issuesOf, pathText } from "../input/issues.js";
import { suggest } from "../input/suggest.js";
import { excerpt } from "../system/plain-text.js";
import { ApiError } from "./errors.js";
import { API_LIMITS } from "./limits.js";

/** Checks one part of a request, and names the first field that is wrong. */
export function readFields<Schema extends z.ZodObject>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  const [issue] = issuesOf(parsed.error);
  if (!issue) throw parsed.error;
  if (issue.code !== "unrecognized_keys") throw new ApiError(400, describeIssue(issue), pathText(issue.path));
  const field = excerpt(issue.keys[0] ?? "", 100);
  throw new ApiError(400, `unknown field "${field}"; ${suggest(field, Object.keys(schema.shape))}`, field);
}

/** A parameter without a value counts as absent, so that `?cursor=$next` also gets the first page. */
export function readQuery(request: Request): Record<string, string> {
  const query = new Map<string, string>();
  for (const [name, value] of new URL(request.url).searchParams) {
    if (query.has(name)) throw new ApiError(400, `"${name}" is given twice`, name);
    if (value) query.set(name, value);
  }
  return Object.fromEntries(query);
}

async function readBytes(request: Request): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling the stream would close the connection before the refusal is sent.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > API_LIMITS.bodyBytes)
      throw new ApiError(413, `the body is past its limit of ${API_LIMITS.bodyBytes} bytes`, "body");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The body as JSON, whatever its Content-Type says. No body is an empty object. */
export async function readBody(request: Request): Promise<object> {
  const bytes = await readBytes(request).catch((error: unknown) => {
    throw error instanceof ApiError ? error : new ApiError(400, "the body broke off", "body");
  });
  let body: unknown;
  try {
    body = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes).trim() || "{}");
  } catch (error) {
    throw new ApiError(400, `the body is not JSON in UTF-8: ${messageOf(error)}`, "body");
  }
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  throw new ApiError(400, "the body must be a JSON object", "body");
}
