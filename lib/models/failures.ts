import { APICallError, InvalidArgumentError } from "@ai-sdk/provider";
import { codeOf } from "../input/errors.js";

/** Not "exceeded your current quota": Gemini says that of a limit by the minute too. */
const SPENT =
  /insufficient_quota|credit balance is too low|billing_(error|hard_limit|not_active)|too many tokens per day|"quotaId":\s*"\w*PerDay/i;
/** Gemini answers 400 to a bad key, and to a caller in a country that it does not serve. */
const REFUSED = /API_KEY_INVALID|pass a valid API key|location is not supported/i;
const UNKNOWN_MODEL = /model identifier is invalid|on-demand throughput isn.t supported/i;

/** The longest pause that is waited for. A longer one is a spent quota by another name. */
const LONGEST_WAIT_MS = 300_000;

export interface Failure {
  kind: "passing" | "this request" | "lasting" | "unreachable";
  /** How long the provider asked us to wait. */
  waitMs?: number;
  status?: number;
}

function retryAfter(headers: Record<string, string> = {}): number | undefined {
  const { "retry-after-ms": ms, "retry-after": after } = headers;
  const wait = ms
    ? Number(ms)
    : /^[\d.]+$/.test(after ?? "")
      ? Number(after) * 1000
      : Date.parse(after ?? "") - Date.now();
  return Number.isFinite(wait) ? Math.max(0, wait) : undefined;
}

const UNIT_MS: Record<string, number> = { ms: 1, milli: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** The pause that an error's body asks for: `retry in 20.5s`, `try again in 1m30s`, `"retryDelay": "20s"`. */
function pauseIn(body: string): number | undefined {
  const [, duration = ""] =
    /(?:(?:retry|try again) (?:in|after) |"retryDelay":\s*")((?:\d+(?:\.\d+)? ?(?:ms|milli|[smh]))+)/i.exec(body) ?? [];
  const parts = [...duration.toLowerCase().matchAll(/([\d.]+) ?(ms|milli|[smh])/g)];
  if (!parts.length) return undefined;
  return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
}

/** Sorts a provider's error by what should happen next. */
export function failureOf(error: unknown): Failure {
  if (["ECONNREFUSED", "ENOTFOUND"].includes(codeOf(error) ?? "")) return { kind: "unreachable" };
  // The SDK refused the model's options, before any request.
  if (InvalidArgumentError.isInstance(error)) return { kind: "lasting" };
  if (!APICallError.isInstance(error) || error.statusCode === undefined) return { kind: "passing" };
  const status = error.statusCode;
  const body = `${error.message} ${error.responseBody}`;
  const waitMs = retryAfter(error.responseHeaders) ?? pauseIn(body);
  // A 200 whose body is cut off or malformed may quote anything, and is worth another try.
  if (status < 300) return { kind: "passing", status };
  if ([401, 402, 403, 404].includes(status) || [SPENT, REFUSED, UNKNOWN_MODEL].some((words) => words.test(body)))
    return { kind: "lasting", status };
  if (![408, 409, 429].includes(status) && status < 500) return { kind: "this request", status };
  return { kind: (waitMs ?? 0) > LONGEST_WAIT_MS ? "lasting" : "passing", waitMs, status };
}
