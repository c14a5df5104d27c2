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

/** Finds `code` however it is spaced. `loosely`, also with other quotes, trailing commas and accents in two parts. */
export function spacingBlind(code: string, loosely = false): RegExp {
  const tokens = tokensOf(loosely ? code.normalize() : code);
  const isWord = (token = ""): boolean => WORD.test(token[0] ?? "");
  const gap = (i: number): string => (i === 0 ? "" : isWord(tokens[i - 1]) && isWord(tokens[i]) ? "\\s+" : "\\s*");
  const loosened = (token: string, i: number): string =>
    (i > 0 && /^[)\]}]$/.test(token) ? "(?:[,;]\\s*)?" : "") +
    escapeRegExp(token)
      .replace(/["'`]/g, "[\"'`]")
      .replace(/\P{ASCII}/gu, (letter) => `(?:${letter}|${escapeRegExp(letter.normalize("NFD"))})`);
  return new RegExp(
    tokens.map((token, i) => gap(i) + (loosely ? loosened(token, i) : escapeRegExp(token))).join(""),
    "g",
  );
}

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
