import { withoutMarks } from "../checks/preview.js";
import { outcomeOf, UnreadableReply } from "../contract/adapter.js";
import { CANARY } from "../contract/document.js";
import { type Call, type Completed, notOk } from "../contract/history.js";
import type { Result, Row } from "../contract/operation.js";
import { isPaged, isWrite, OPERATIONS, type OperationName, takesDocument } from "../contract/operations/index.js";
import { dataOf, textOf } from "../contract/reply.js";
import { isRecord } from "../input/tidy.js";
import { excerpt } from "../system/plain-text.js";
import { busyOutcome, ownWords, unavailability } from "./availability.js";
import { fieldsOf, type Mapping } from "./mapping-schema.js";
import { lineOf, type Target } from "./profile.js";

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

/** An id of any type is held as text. One that is an object is held as JSON, and is sent back as an object. */
const asId = (value: unknown): string | undefined => (isRecord(value) ? JSON.stringify(value) : asText(value));

/** Python's servers wrap a tool's object as {"result": object}. */
const unwrapped = (data: unknown): unknown =>
  isRecord(data) && Object.keys(data).length === 1 && isRecord(data.result) ? data.result : data;

/** An error that a server sends as an ordinary result, in one of the usual shapes. */
export function looksLikeError(text: string, whole: unknown): boolean {
  const data = unwrapped(whole);
  if (!isRecord(data)) return data === undefined && /^\W*(\w*error|\w*exception|fail(ed|ure))\b/i.test(text);
  return (
    Boolean(data.error) || data.success === false || data.ok === false || /^(error|failed)$/i.test(`${data.status}`)
  );
}

const INVALID_ARGUMENTS = /-3260[12]\b|input validation error|invalid arguments/i;
const PAST_A_LIMIT =
  /too (long|short|large|big|small)|(at (least|most)|between|(more|less|fewer|longer|shorter) than|[<>]=?) \d|\bexceed|\b(max|min)(imum)?\b.{0,20}\d|\d+ ?(-|to) ?\d+ char/i;

/** The path of a flag or cursor by which a reply says that it is only a part. */
export function signOfMore(data: unknown, only?: "cursor", depth = 2): string | undefined {
  for (const [key, value] of Object.entries(isRecord(data) ? data : {})) {
    if (!only && /^(has_?(more|next(_?page)?)|(is_?|content_?)?truncated)$/i.test(key) && value === true) return key;
    if (/^next_?(cursor|offset|(page_?)?token)$/i.test(key) && value) return key;
    const inner = depth && !/^(meta_?data|frontmatter)$/i.test(key) && signOfMore(value, only, depth - 1);
    if (inner) return `${key}.${inner}`;
  }
  return undefined;
}

const NO_MATCH = 'the pattern does not match; if this reply means "nothing", add when.missing';

/** The paths of the lists in a reply. */
const listsIn = (data: unknown): string[] =>
  Object.entries(isRecord(data) ? data : {}).flatMap(([key, value]) =>
    Array.isArray(value) ? key : listsIn(value).map((path) => `${key}.${path}`),
  );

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
    const texts = mapping.items === undefined ? [text] : [valueAt(data, mapping.items) ?? text].flat();
    const matches = texts.flatMap((each) => [...`${each}`.matchAll(new RegExp(`${mapping.regex}`, "gm"))]);
    if (!matches.length) throw mismatch("regex", NO_MATCH);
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
  if (Array.isArray(list)) return list.map(read);
  const [other] = listsIn(data);
  throw mismatch("items", `there is no list at "${mapping.items ?? "."}"${other ? `, but one at "${other}"` : ""}`);
}

function fieldText({ mapping, mismatch }: Decoding, field: string, value: unknown): string | undefined {
  const [whole, pattern] = [field === "id" ? asId(value) : asText(value), mapping.extract?.[field]];
  if (whole === undefined) return undefined;
  const match = pattern === undefined ? [whole] : new RegExp(pattern).exec(whole);
  // The id of someone else's document need not have the form of ours.
  if (!match && field !== "id") throw mismatch(`extract.${field}`, NO_MATCH);
  const text = match?.[1] ?? match?.[0] ?? whole;
  return field === "text" && mapping.snippets ? withoutMarks(text) : text;
}

function resultOf(decoding: Decoding): Result {
  const { operation, mapping, mismatch } = decoding;
  const rows = recordsOf(decoding).map(
    (record): Row => ({
      maps: (field) => field in mapping.fields,
      value: (field) => record[field],
      text: (field) => fieldText(decoding, field, record[field]),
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
 * Reads a call's reply: by the mapping's `when` patterns, then as "not now", then as an error, then by its regex or as JSON.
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

  if (matches(mapping.when.unavailable) || matches(target.when?.unavailable)) return busyOutcome(call);
  if (matches(mapping.when.duplicate)) return ok({ duplicate: true });
  if (matches(mapping.when.missing)) return ok(OPERATIONS[operation].read([]));
  const stores = OPERATIONS[operation].effect === "stores";
  const unmapped = stores && target.ops && !mapping.when.duplicate && !fieldsOf(mapping).includes("duplicate");
  const failed = reply.isError || matches(mapping.when.error) || looksLikeError(text, data);
  // A reply that is the stored text itself may say anything.
  const isError = reply.isError || matches(mapping.when.error) || (failed && mapping.fields.text !== ".");
  const notNow = isError || !CANARY.test(text) || isWrite(operation) ? unavailability(call, failed) : undefined;
  if (notNow) return notNow;
  const flagsCopy = unmapped && !mapping.fields.id && /duplicate\w*"\s*:\s*true/i.test(text);
  if (failed ? stores && target.ops && /duplicate|already.exists/i.test(ownWords(call)) : flagsCopy)
    return unreadable(
      "when.duplicate",
      "the server seems to report a duplicate; say how, with when.duplicate or fields.duplicate",
    );
  const invalid = reply.isError && (reply.code === -32602 || reply.code === -32601 || INVALID_ARGUMENTS.test(text));
  if (target.ops && invalid && !matches(mapping.when.error))
    return unreadable("args", "the server does not accept these arguments (or needs a limit stated)");
  if (target.ops && isError && PAST_A_LIMIT.test(ownWords(call)))
    return unreadable(
      "args",
      'the server seems to have a limit; state it under "limits", as `brainproof doctor` shows',
    );
  if (isError) return refused();
  const isWhole = isPaged(operation) || (takesDocument(operation) && !isWrite(operation));
  const more = target.ops && isWhole && !mapping.next && !mapping.more && signOfMore(data);
  if (more) return unreadable("next", `the reply is only a part, says "${more}"; map its pages with "next" or "more"`);

  try {
    return ok(resultOf({ operation, mapping, text, data, mismatch }));
  } catch (error) {
    // The contract's acknowledgement is JSON, so any other text acknowledges nothing.
    return stores && !target.ops ? refused("not the contract's JSON: ") : outcomeOf(error, [call]);
  }
}

/** Reads the reply of a call that has no mapping, which can only have worked or not. */
export function decodePlain(target: Target, call: Call): Completed {
  const { reply = {} } = call;
  const [text, pattern] = [textOf(reply), target.when?.unavailable];
  if (pattern && new RegExp(pattern).test(text)) return busyOutcome(call);
  if (!reply.isError) return { outcome: "ok", result: { items: [] }, calls: [call] };
  return unavailability(call, true) ?? notOk("refused", excerpt(text, 300), [call]);
}
