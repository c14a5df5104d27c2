import { messageOf, UsageError } from "../input/errors.js";
import { excerpt } from "../system/plain-text.js";

/** Stands in a batch for a claim that could not be read, so that the others keep their places. */
export class UnreadableClaim {
  readonly problem: string;

  constructor(problem: string) {
    this.problem = problem;
  }
}

const MARKER = /\bCLAIM[*_`]*\s*:[\s*_`]*(?=\{)/g;
const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|“[^”\n]*”/.source;
const STRING_OR_BRACE = new RegExp(`${STRING}|//.*|[{}]|\\bCLAIM\\s*:`, "g");
const BEYOND_JSON = new RegExp(`(${STRING})|([A-Za-z_$][\\w$]*)(?=\\s*:)|//.*|,(?=\\s*(?://.*\\s*)?\\})`, "g");

/** A JavaScript object literal as JSON. Nothing is guessed, as a repair of broken JSON would. */
function toJson(literal: string): string {
  return literal.replace(BEYOND_JSON, (_, string?: string, key?: string) => {
    if (string === undefined) return key === undefined ? "" : `"${key}"`;
    const escaped = (part: string): string =>
      /^\\['`]$/.test(part) ? part.slice(1) : part.length > 1 ? part : JSON.stringify(part).slice(1, -1);
    return `"${string.slice(1, -1).replace(/\\.|["\t\n]/g, escaped)}"`;
  });
}

/** The end of the object that opens at `start`; nothing if it is cut off. */
function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(STRING_OR_BRACE)) {
    if (token.startsWith("CLAIM")) return undefined;
    if (token === "{") depth++;
    if (token === "}" && --depth === 0) return start + index + 1;
  }
  return undefined;
}

/** Reads the objects that follow `opener`. Text that is passed over must match `between`, if that is given. */
function objectsAfter(opener: RegExp, text: string, name: string, between?: RegExp): unknown[] {
  const objects: unknown[] = [];
  const unreadable = (offset: number, problem: string): void => {
    objects.push(new UnreadableClaim(`${name}:${text.slice(0, offset).split("\n").length}: ${problem}`));
  };
  const passOver = (from: number, to?: number): void => {
    const skipped = text.slice(from, to);
    if (between && !between.test(skipped)) unreadable(from, `"${excerpt(skipped, 60)}" is not a claim`);
  };
  let position = 0;
  for (const match of text.matchAll(opener)) {
    if (match.index < position) continue;
    passOver(position, match.index);
    const start = match.index + match[0].length;
    const end = endOfObject(text, start);
    position = end ?? `${text}\n`.indexOf("\n", start);
    try {
      if (end === undefined) unreadable(start, "this claim has no closing brace");
      else objects.push(JSON.parse(toJson(text.slice(start, end))));
    } catch (error) {
      unreadable(start, messageOf(error));
    }
  }
  passOver(position);
  return objects;
}

/** An item of a batch may itself be a `CLAIM: { … }` line. */
export const unfoldClaimLines = (item: unknown): unknown[] =>
  typeof item === "string" && item.search(MARKER) >= 0 ? objectsAfter(MARKER, item, "claim") : [item];

/** The claims in a text: one JSON claim, an array, one to a line, or `CLAIM: { … }` amid any prose. */
export function parseClaims(written: string, name = "claims"): unknown[] {
  // Markdown fences and comments on lines of their own. Neither can be inside a JSON string.
  const text = written.replace(/^(```\w*|[ \t]*\/\/(?!.*\bCLAIM\b).*)$/gm, "");
  try {
    return [JSON.parse(text)].flat();
  } catch (error) {
    const body = text.trim();
    const looksLikeJson = /^(\[\s*)?\{/.test(body);
    if (!looksLikeJson && text.search(MARKER) >= 0) return objectsAfter(MARKER, text, name);
    if (!looksLikeJson) {
      const cause = body ? messageOf(error) : "it is empty";
      throw new UsageError(`${name}: holds neither JSON nor a "CLAIM: { … }" line (${cause})`);
    }
    const claims = objectsAfter(/(?=\{)/g, text, name, /^[\s,[\]]*(CLAIM:\s*)?$/);
    const cutOff = body.startsWith("[") && /[},]$/.test(body);
    return cutOff ? [...claims, new UnreadableClaim(`${name}: the list has no closing bracket`)] : claims;
  }
}
