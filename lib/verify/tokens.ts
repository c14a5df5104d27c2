import { escapeRegExp } from "../input/template.js";

const STRING = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/;
const OPERATOR = /\/\/|\/\*+|\*\/|[=!]==?|=>|<=|\+\+|--|&&|\|\||\?\?|\.\.\./;
const WORD = /[\p{L}\p{N}\p{M}_$]+/u;
const TOKEN = new RegExp(`${STRING.source}|${OPERATOR.source}|${WORD.source}|\\S`, "gu");

/** Code without its spacing. Spaces inside a string literal are part of it. */
export const tokensOf = (code: string): string[] => code.match(TOKEN) ?? [];

/** The one spelling shared by all that differ only in spacing. */
export const respaced = (code: string): string => tokensOf(code).join(" ");

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

const isWord = (token = ""): boolean => WORD.test(token[0] ?? "");
const gapBefore = (tokens: string[], i: number): string =>
  i === 0 ? "" : isWord(tokens[i - 1]) && isWord(tokens[i]) ? "\\s+" : "\\s*";

/** Finds `code` however it is spaced. */
export function spacingBlind(code: string): RegExp {
  const tokens = tokensOf(code);
  return new RegExp(tokens.map((token, i) => gapBefore(tokens, i) + escapeRegExp(token)).join(""), "g");
}

/** What someone who quotes code leaves out before a token: a closing comma, a type, a brace or a comment. */
function leftOutBefore(token: string, previous: string): string {
  if (/^[)\]}]$/.test(token)) return "(?:[,;]\\s*)?";
  if (token === "=" && isWord(previous)) return "(?::[^=;,()\\n]{1,80})?";
  const brace = previous === ")" && /^(return|throw)$/.test(token) ? "(?:\\{\\s*)?" : "";
  return /^[){:;]$/.test(previous) ? `${brace}(?:(?://|# ).*\\n\\s*)*` : "";
}

/** The patterns of the tokens of `code`, each with what may stand before it in a looser spelling. */
export function loosePatterns(code: string): { token: string; before: string; pattern: string }[] {
  const tokens = tokensOf(code.normalize().replace(/\binterface\s*\{\}/g, "any"));
  const spellings: Record<string, string> = { any: "(?:any|interface\\s*\\{\\})", ";": "(?:;|(?<=\\n\\s*))" };
  return tokens.map((token, i) => ({
    token,
    before: i === 0 ? "" : gapBefore(tokens, i) + leftOutBefore(token, tokens[i - 1] ?? ""),
    pattern:
      (i > 0 && Object.hasOwn(spellings, token) && spellings[token]) ||
      escapeRegExp(token)
        .replace(/["'`]/g, "[\"'`]")
        .replace(/\P{ASCII}/gu, (letter) => `(?:${letter}|${escapeRegExp(letter.normalize("NFD"))})`),
  }));
}

/** Finds `code` also with other quotes, with accents in two parts, and with what a quotation leaves out. */
export const spellingBlind = (code: string): RegExp =>
  new RegExp(
    loosePatterns(code)
      .map(({ before, pattern }) => before + pattern)
      .join(""),
    "g",
  );

/** Splits code at a separator wherever it stands outside brackets and strings. `=` does not split `=>` or `==`. */
export function splitOutside(code: string, separator: "," | "=" | "|"): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of code.matchAll(
    new RegExp(`${STRING.source}|[=!<>]=+|[=-]>|<[<-]|\\s[<>]\\s|\\S`, "g"),
  )) {
    if (/^[([{<]$/.test(token)) depth++;
    else if (/^[)\]}>]$/.test(token)) depth--;
    else if (token === separator && depth <= 0) {
      parts.push(code.slice(start, index).trim());
      start = index + 1;
    }
  }
  return [...parts, code.slice(start).trim()];
}

/** Where the bracket that a text starts with is closed; -1 if it is not. */
export function closingOf(text: string): number {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"]*"|'[^']*'|[()]/g)) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (depth === 0) return index;
  }
  return -1;
}
