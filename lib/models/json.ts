import { jsonrepair } from "jsonrepair";
import { isRecord } from "../input/tidy.js";

type JsonObject = Record<string, unknown>;

/** A string, or a whole number that may have more digits than a double keeps. */
const LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<=[:[,]\s{0,40})(-?\d{16,})(?![\d.e])/gi;

const withLongNumbersAsText = (source: string): string =>
  source.replace(LONG_NUMBER, (token, digits?: string) =>
    digits && `${Number(digits)}` !== digits ? `"${digits}"` : token,
  );

/** Deeper JSON is a model in a loop, and would overflow the stack of whatever reads it. */
const MAX_DEPTH = 100;

const isWithin = (value: unknown, depth: number): boolean =>
  typeof value !== "object" || !value || (depth > 0 && Object.values(value).every((each) => isWithin(each, depth - 1)));

function parsed(text: string, repair: (text: string) => string = (same) => same): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(repair(text));
    return isRecord(value) && isWithin(value, MAX_DEPTH) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Braces, and the strings and comments inside which a brace does not count. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<=[{[,:]\s{0,40})'(?:[^'\\]|\\.)*'|\/\/[^\n]*|\/\*.*?\*\/|[{}]/gs;

/** jsonrepair second-guesses a string that holds brackets or quotes, so those are written as escapes first. */
function repaired(source: string): string {
  const escaped = (text: string): string =>
    text.replace(/\\.|[^\w\s]/gs, (mark) =>
      mark.length > 1 ? mark : `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  return jsonrepair(
    source.replace(TOKEN, (token) => (token.startsWith('"') ? `"${escaped(token.slice(1, -1))}"` : token)),
  );
}

/** Takes a quotation mark for a value's end only where a next key or a closing bracket follows it. */
const withInnerQuotesEscaped = (source: string): string =>
  source.replace(/(?<=":\s{0,20}")[^\n]*?(?="\s*(?:,\s*"\w+"\s*:|[}\]]))/g, (value) =>
    value.replace(/(?<!\\)"/g, '\\"'),
  );

/** Where the object that opens at `start` closes. */
function endOf(text: string, start: number): number | undefined {
  TOKEN.lastIndex = start;
  let depth = 0;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    if (token[0] === "{") depth++;
    else if (token[0] === "}" && --depth === 0) return TOKEN.lastIndex;
  }
  return undefined;
}

/**
 * The outermost JSON objects of a model's reply, whatever prose or fences stand around them. Comments, trailing
 * commas and the like are repaired. An object that never closes is not, and no part of it is read.
 */
export function objectsIn(reply: string): JsonObject[] {
  // Some servers send a model's thinking with only its closing tag.
  const text = parsed(reply) ? reply : (reply.split("</think>").at(-1) ?? "");
  const whole = parsed(text, withLongNumbersAsText);
  if (whole) return [whole];
  const objects: JsonObject[] = [];
  const opening = /\{\s*(?:\/\/[^\n]*\n\s*|\/\*(?:(?!\*\/).){0,500}\*\/\s*){0,20}(?:["'“]|\w+\s*:)/gs;
  let unclosed = 0;
  for (let found = opening.exec(text); found && unclosed < 20; found = opening.exec(text)) {
    if (unclosed && /("\s*:|[[,])\s*$/.test(text.slice(Math.max(0, found.index - 80), found.index))) continue;
    const end = endOf(text, found.index);
    if (end === undefined) {
      unclosed++;
      continue;
    }
    const source = withLongNumbersAsText(text.slice(found.index, end));
    const object = parsed(source) ?? parsed(source, repaired) ?? parsed(withInnerQuotesEscaped(source), repaired);
    if (object) objects.push(object);
    opening.lastIndex = object ? end : found.index + 1;
    if (!object) unclosed++;
  }
  return objects;
}

/** A tool call's arguments. They are never repaired, because what was sent must be what the model wrote. */
export const parseArguments = (input: string): JsonObject | undefined => (input.trim() ? parsed(input) : {});
