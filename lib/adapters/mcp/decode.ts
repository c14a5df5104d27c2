import type { Operation } from "../../config/operations.js";
import { isRecord } from "../../input/tidy.js";
import { excerpt } from "../../system/plain-text.js";
import { fieldsOf, lineOf, type Mapping, type Target } from "../profile.js";
import type { Item, Reading } from "../trace.js";
import { ProfileMismatch, type Reply, textOf } from "./connection.js";

function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A reply's data: its structured content, or the JSON in its text. Several blocks of JSON are a list. */
export function dataOf(reply: Reply): unknown {
  const { structuredContent: structured } = reply;
  // Python's servers wrap a tool's text as {"result": text}.
  const wrapped = isRecord(structured) && Object.keys(structured).length === 1 && structured.result;
  if (typeof wrapped === "string") return tryJson(wrapped);
  const whole = structured ?? tryJson(textOf(reply));
  if (whole !== undefined) return whole;
  const blocks = (reply.content ?? []).map((block) => tryJson(block.text ?? "")).filter((each) => each !== undefined);
  return blocks.length > 1 ? blocks : blocks[0];
}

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

const asTexts = (value: unknown): string[] =>
  [value ?? []].flat().map((each: unknown) => asText(each) ?? JSON.stringify(each));
const asFlag = (value: unknown): boolean | undefined =>
  value == null ? undefined : !/^(false|no|0|)$/i.test(`${value}`);

/** An error that a server sends as an ordinary result, in one of the usual shapes. */
export function looksLikeError(text: string, data: unknown): boolean {
  if (!isRecord(data)) return data === undefined && /^\W*(\w*error|\w*exception|fail(ed|ure))\b/i.test(text);
  return (
    Boolean(data.error) || data.success === false || data.ok === false || /^(error|failed)$/i.test(`${data.status}`)
  );
}

const INVALID_ARGUMENTS = /-3260[12]\b|input validation error|invalid arguments/i;

interface Decoding {
  operation: Operation;
  mapping: Mapping;
  text: string;
  data: unknown;
  mismatch(key: string, problem: string): ProfileMismatch;
}

/** One record for each result, with the mapping's fields as its keys. */
function rowsOf({ operation, mapping, text, data, mismatch }: Decoding): Record<string, unknown>[] {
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
  if (mapping.items === undefined && operation !== "search" && operation !== "pack") return [read(data)];
  if (!Array.isArray(list)) throw mismatch("items", `there is no list at "${mapping.items ?? "."}"`);
  return list.map(read);
}

function itemsOf(decoding: Decoding): Item[] {
  const { mapping, mismatch } = decoding;
  return rowsOf(decoding).flatMap((row) => {
    if (asFlag(row.found) === false) return [];
    for (const field of ["id", "text"]) {
      if (field in mapping.fields && asText(row[field]) === undefined) {
        throw mismatch(`fields.${field}`, `a result has no text at "${mapping.fields[field]}"`);
      }
    }
    const version = row.version == null ? undefined : Number(row.version);
    return { id: asText(row.id) ?? "", own: false, text: asText(row.text), title: asText(row.title), version };
  });
}

const READERS: Record<Operation, (decoding: Decoding) => Partial<Reading>> = {
  search: (decoding) => ({ items: itemsOf(decoding) }),
  fetch: (decoding) => ({ items: itemsOf(decoding) }),
  pack: (decoding) => ({ items: itemsOf(decoding) }),
  ingest(decoding) {
    const [row = {}] = rowsOf(decoding);
    const duplicate = asFlag(row.duplicate) ?? false;
    if ("id" in decoding.mapping.fields && !duplicate && asText(row.id) === undefined) {
      throw decoding.mismatch("fields.id", `there is no id at "${decoding.mapping.fields.id}"`);
    }
    return { id: asText(row.id), duplicate, duplicate_of: asText(row.duplicate_of) };
  },
  verify(decoding) {
    const [row = {}] = rowsOf(decoding);
    const status = asText(row.status);
    if (status === undefined)
      throw decoding.mismatch("fields.status", `there is no status at "${decoding.mapping.fields.status}"`);
    const items = asTexts(row.ids).map((id) => ({ id, own: false }));
    return { status, confidence: asText(row.confidence), items, unsupported: asTexts(row.unsupported) };
  },
  delete: (decoding) => ({ deleted: asFlag(rowsOf(decoding)[0]?.deleted) }),
};

/**
 * Reads a reply: by the mapping's `when` patterns, then as an error, then by its regex or as JSON.
 * What does not fit throws a `ProfileMismatch`; it is never read as "no results". Items are not yet identified.
 */
export function decode(target: Target, operation: Operation, mapping: Mapping, reply: Reply): Reading {
  const text = textOf(reply);
  const data = dataOf(reply);
  const refusal: Reading = { items: [], refused: excerpt(text, 300) || "(an empty error)" };
  const matches = (pattern?: string): boolean => pattern !== undefined && new RegExp(pattern).test(text);
  const mismatch = (key: string, problem: string): ProfileMismatch => {
    const place = target.ops ? lineOf(target, `ops.${operation}.${key}`) : "this is not the brain contract's reply";
    return new ProfileMismatch(`${place}: ${problem}; ${mapping.tool} replied: ${excerpt(text, 300) || "(nothing)"}`);
  };

  if (matches(mapping.when.duplicate)) return { items: [], duplicate: true };
  if (matches(mapping.when.missing)) return operation === "delete" ? { items: [], deleted: false } : { items: [] };
  const unmapped =
    operation === "ingest" &&
    target.ops &&
    !mapping.when.duplicate &&
    !fieldsOf(mapping).some((field) => field === "duplicate");
  const failed = reply.isError || matches(mapping.when.error) || looksLikeError(text, data);
  if (unmapped && (failed ? /duplicate/i.test(text) : !mapping.fields.id && /duplicate\w*"\s*:\s*true/i.test(text))) {
    throw mismatch(
      "when.duplicate",
      "the server seems to report a duplicate; say how, with when.duplicate or fields.duplicate",
    );
  }
  if (matches(mapping.when.error)) return refusal;
  if (reply.isError) {
    const invalid = reply.code === -32602 || reply.code === -32601 || INVALID_ARGUMENTS.test(text);
    if (invalid && target.ops)
      throw mismatch("args", "the server does not accept these arguments (or needs a limit stated)");
    return refusal;
  }
  // A reply that is the stored text itself may say anything.
  if (mapping.fields.text !== "." && looksLikeError(text, data)) return refusal;
  try {
    return { items: [], ...READERS[operation]({ operation, mapping, text, data, mismatch }) };
  } catch (error) {
    // The contract's acknowledgement is JSON, so any other text acknowledges nothing.
    if (operation === "ingest" && !target.ops)
      return { items: [], refused: `not the contract's JSON: ${refusal.refused}` };
    throw error;
  }
}
