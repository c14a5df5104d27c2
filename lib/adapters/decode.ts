import { outcomeOf, UnreadableReply } from "../contract/adapter.js";
import { type Call, type Completed, notOk } from "../contract/history.js";
import type { Result, Row } from "../contract/operation.js";
import { OPERATIONS, type OperationName } from "../contract/operations/index.js";
import { dataOf, textOf } from "../contract/reply.js";
import { isRecord } from "../input/tidy.js";
import { excerpt } from "../system/plain-text.js";
import { fieldsOf, lineOf, type Mapping, type Target } from "./profile.js";

/** The value at a path such as `entities.0.name`; `.` is the whole. */
export function valueAt(data: unknown, path: string): unknown {
  return path
    .split(".")
    .filter(Boolean)
    .reduce((value: unknown, key) => {
      const holds = typeof value === "object" && value !== null && Object.hasOwn(value, key);
      return holds ? (value as Record<string, unknown>)[key] : undefined;
    }, data);
}

const isScalar = (value: unknown): boolean => ["string", "number"].includes(typeof value);

function asText(value: unknown): string | undefined {
  if (Array.isArray(value) && value.every(isScalar)) return value.join("\n");
  return isScalar(value) ? String(value) : undefined;
}

/** An error that a server sends as an ordinary result, in one of the usual shapes. */
export function looksLikeError(text: string, data: unknown): boolean {
  if (!isRecord(data)) return data === undefined && /^\W*(\w*error|\w*exception|fail(ed|ure))\b/i.test(text);
  return (
    Boolean(data.error) || data.success === false || data.ok === false || /^(error|failed)$/i.test(`${data.status}`)
  );
}

const INVALID_ARGUMENTS = /-3260[12]\b|input validation error|invalid arguments/i;

interface Decoding {
  operation: OperationName;
  mapping: Mapping;
  text: string;
  data: unknown;
  mismatch(key: string, problem: string): UnreadableReply;
}

/** One record for each result, with the mapping's fields as its keys. */
function recordsOf({ operation, mapping, text, data, mismatch }: Decoding): Record<string, unknown>[] {
  const fields = Object.entries(mapping.fields);
  const read = (item: unknown): Record<string, unknown> =>
    Object.fromEntries(fields.map(([field, path]) => [field, valueAt(item, path)]));

  if (mapping.regex) {
    const matches = [...text.matchAll(new RegExp(mapping.regex, "gm"))];
    if (!matches.length)
      throw mismatch("regex", 'the pattern does not match; if this reply means "nothing", add when.missing');
    return matches.map(({ groups }) => ({ ...groups, ...read(groups) }));
  }
  if (mapping.items === undefined && fields.every(([, path]) => path === ".")) return [read(text)];
  // A list that is sent as one block for each result has no block when it is empty, and one object for one result.
  if (mapping.items === "." && !text.trim()) return [];
  if (mapping.items === "." && isRecord(data)) return [read(data)];
  if (data === undefined) throw mismatch("fields", "the reply is not JSON; read prose with a regex");
  const list = valueAt(data, mapping.items ?? ".");
  if (mapping.columns) {
    const columns = Object.entries(read(list)).map(([field, column]) => {
      if (!Array.isArray(column)) throw mismatch(`fields.${field}`, `there is no list at "${mapping.fields[field]}"`);
      return { field, column };
    });
    return (columns[0]?.column ?? []).map((_, row) =>
      Object.fromEntries(columns.map(({ field, column }) => [field, column[row]])),
    );
  }
  if (mapping.items === undefined && OPERATIONS[operation].items === undefined) return [read(data)];
  if (!Array.isArray(list)) throw mismatch("items", `there is no list at "${mapping.items ?? "."}"`);
  return list.map(read);
}

function resultOf(decoding: Decoding): Result {
  const { operation, mapping, mismatch } = decoding;
  const rows = recordsOf(decoding).map(
    (record): Row => ({
      maps: (field) => field in mapping.fields,
      value: (field) => record[field],
      text: (field) => asText(record[field]),
      texts: (field) => [record[field] ?? []].flat().map((each: unknown) => asText(each) ?? JSON.stringify(each)),
      flag: (field) => (record[field] == null ? undefined : !/^(false|no|0|)$/i.test(`${record[field]}`)),
      missing(field) {
        throw mismatch(`fields.${field}`, `a result has no ${field} at "${mapping.fields[field]}"`);
      },
    }),
  );
  return { items: [], ...OPERATIONS[operation].read(rows) };
}

/**
 * Reads a call's reply: by the mapping's `when` patterns, then as an error, then by its regex or as JSON.
 * What does not fit is `unknown`; it is never read as "no results". Items are not yet identified.
 */
export function decode(target: Target, operation: OperationName, mapping: Mapping, call: Call): Completed {
  const { reply = {} } = call;
  const [text, data] = [textOf(reply), dataOf(reply)];
  const ok = (result: Partial<Result>): Completed => ({
    outcome: "ok",
    result: { items: [], ...result },
    calls: [call],
  });
  const refused = (lead = ""): Completed => notOk("refused", lead + (excerpt(text, 300) || "(an empty error)"), [call]);
  const matches = (pattern?: string): boolean => pattern !== undefined && new RegExp(pattern).test(text);
  const mismatch = (key: string, problem: string): UnreadableReply => {
    const place = target.ops ? lineOf(target, `ops.${operation}.${key}`) : "this is not the brain contract's reply";
    return new UnreadableReply(`${place}: ${problem}; ${mapping.tool} replied: ${excerpt(text, 300) || "(nothing)"}`);
  };
  const unreadable = (key: string, problem: string): Completed => outcomeOf(mismatch(key, problem), [call]);

  if (matches(mapping.when.duplicate)) return ok({ duplicate: true });
  if (matches(mapping.when.missing)) return ok(OPERATIONS[operation].read([]));
  const stores = OPERATIONS[operation].effect === "stores";
  const unmapped = stores && target.ops && !mapping.when.duplicate && !fieldsOf(mapping).includes("duplicate");
  const failed = reply.isError || matches(mapping.when.error) || looksLikeError(text, data);
  if (unmapped && (failed ? /duplicate/i.test(text) : !mapping.fields.id && /duplicate\w*"\s*:\s*true/i.test(text)))
    return unreadable(
      "when.duplicate",
      "the server seems to report a duplicate; say how, with when.duplicate or fields.duplicate",
    );
  if (matches(mapping.when.error)) return refused();
  const invalid = reply.code === -32602 || reply.code === -32601 || INVALID_ARGUMENTS.test(text);
  if (reply.isError && invalid && target.ops)
    return unreadable("args", "the server does not accept these arguments (or needs a limit stated)");
  // A reply that is the stored text itself may say anything.
  if (reply.isError || (failed && mapping.fields.text !== ".")) return refused();

  try {
    return ok(resultOf({ operation, mapping, text, data, mismatch }));
  } catch (error) {
    // The contract's acknowledgement is JSON, so any other text acknowledges nothing.
    return stores && !target.ops ? refused("not the contract's JSON: ") : outcomeOf(error, [call]);
  }
}
