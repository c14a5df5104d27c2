import type { Expression } from "./language.js";

/** What an expression comes to, as far as reading can tell. The four languages and JSON share this one form. */
export type Literal =
  | { kind: "scalar"; value: string | number | bigint | boolean | null | undefined }
  | { kind: "list"; items: Literal[]; ordered: boolean }
  | { kind: "record"; entries: Map<string, Literal> }
  | { kind: "name"; name: string; value: Literal | undefined }
  | { kind: "call"; callee: string; items: Literal[]; constructs: boolean; definition?: string }
  | { kind: "unread"; text: string };

const STRING = /[rbuRBU]{0,2}(?:"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|`[^`]*`/;
const NUMBER = /0[xXoObB][\da-fA-F_]+n?|(?:\d[\d_]*\.?[\d_]*|\.\d+)(?:[eE][+-]?\d+)?n?/;
const TOKEN = new RegExp(
  `${STRING.source}|//.*|/\\*[\\s\\S]*?\\*/|# .*|${NUMBER.source}|[\\p{L}_$][\\p{L}\\p{N}_$.]*|<<|\\*\\*|\\S`,
  "gu",
);
const WORDS = new Map<string, boolean | number | null | undefined>([
  ...["true", "True"].map((word) => [word, true] as const),
  ...["false", "False"].map((word) => [word, false] as const),
  ...["null", "None", "nil"].map((word) => [word, null] as const),
  ["undefined", undefined],
  ...["Infinity", "Number.POSITIVE_INFINITY", "math.inf"].map((word) => [word, Number.POSITIVE_INFINITY] as const),
]);
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\\": "\\", '"': '"', "'": "'", "/": "/" };
/** Calls that give back what they are given. */
const WRAPPER =
  /^(Object\.freeze|tuple|list|dict|u?int(8|16|32|64)?|float(32|64)?|time\.Duration|(\w+\.)?MappingProxyType)$/;
const LEVELS = [["|"], ["<<"], ["+", "-"], ["*", "/"], ["**"]];

class Unreadable extends Error {}

const scalar = (value: Extract<Literal, { kind: "scalar" }>["value"]): Literal => ({ kind: "scalar", value });

/** What a name stands for in the end. */
export const settled = (literal: Literal): Literal =>
  literal.kind === "name" && literal.value ? settled(literal.value) : literal;

/** What a language resolves the name of a function or a class to. `identity` tells it from every other one. */
export const definition = (identity: string): Expression => ({
  text: `<defined ${identity}>`,
  resolve: () => undefined,
});

const identityIn = (text = ""): string | undefined => /^<defined (.*)>$/.exec(text)?.[1];

/** The function or class that a value is. */
export function definitionOf(literal: Literal): string | undefined {
  const value = settled(literal);
  return value.kind === "unread" ? identityIn(value.text) : undefined;
}

/** A name before a colon is taken as written, although in Python it stands for its value. */
function keyOf(item: Literal): string {
  if (item.kind === "name") return item.name;
  if (item.kind === "scalar") return String(item.value);
  throw new Unreadable();
}

function stringOf(token: string): string {
  const [, prefix = "", quote = "", body = ""] = /^(\w*)("""|["'`])(.*)\2$/s.exec(token) ?? [];
  if (quote === "`" && /\$\{|\\/.test(body)) throw new Unreadable();
  if (/r/i.test(prefix)) return body;
  return body.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|.)/gis, (_, code: string) => {
    if (code.length > 1) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    if (ESCAPES[code] === undefined) throw new Unreadable();
    return ESCAPES[code];
  });
}

function numberOf(token: string): number | bigint {
  // A leading zero means octal in Go and in old JavaScript.
  const text = token.replace(/_|n$/g, "").replace(/^0(?=[0-7]+$)/, "0o");
  const value = Number(text);
  if (Number.isNaN(value)) throw new Unreadable();
  return Number.isSafeInteger(value) || !/^(0[xob]\w+|\d+)$/i.test(text) ? value : BigInt(text);
}

const MOST_BITS = 512n;

/** Whole numbers that a `number` cannot hold exactly, such as `1 << 63`. */
function computeLarge(operator: string, left: unknown, right: unknown): Literal {
  const [a, b] = [left, right].map((each) =>
    typeof each === "bigint" ? each : typeof each === "number" && Number.isSafeInteger(each) ? BigInt(each) : undefined,
  );
  if (a === undefined || b === undefined) throw new Unreadable();
  const isSmall = b >= 0n && b <= MOST_BITS;
  const value = { "+": a + b, "-": a - b, "*": a * b, ...(isSmall && { "<<": a << b, "**": a ** b }) }[operator];
  if (value === undefined || value > 1n << MOST_BITS || value < -(1n << MOST_BITS)) throw new Unreadable();
  return scalar(Number.isSafeInteger(Number(value)) ? Number(value) : value);
}

function compute(operator: string, left: Literal, right: Literal): Literal {
  const [a, b] = [left, right].map(settled).map((each) => (each.kind === "scalar" ? each.value : undefined));
  if (operator === "+" && typeof a === "string" && typeof b === "string") return scalar(a + b);
  if (typeof a !== "number" || typeof b !== "number") return computeLarge(operator, a, b);
  const bits = a >= 0 && b >= 0 && a < 2 ** 31 && b < 2 ** 31 ? a | b : Number.NaN;
  const value = { "|": bits, "<<": a * 2 ** b, "+": a + b, "-": a - b, "*": a * b, "/": a / b, "**": a ** b }[operator];
  // The languages disagree about a remainder, and about a shift past 31 bits only where JavaScript would overflow.
  const exact = operator === "/" ? Number.isInteger(value) : Math.abs(value ?? Number.NaN) <= Number.MAX_SAFE_INTEGER;
  return exact ? scalar(value) : computeLarge(operator, a, b);
}

/** Reads literals, containers, names and arithmetic on them. Nothing is run; what is more than that stays unread. */
export function evaluate({ text, resolve }: Expression, depth = 0): Literal {
  const tokens = (text.replace(/\s+(as|satisfies)\s+[\w.<>[\], ]+$/, "").match(TOKEN) ?? []).filter(
    (token) => !/^(\/\/ |\/\/$|\/\/[^\s\d(]|\/\*|# )/.test(token),
  );
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;

  /** One element of a container; an element that cannot be read does not spoil the others. */
  function element(): Literal {
    const start = at;
    try {
      const value = operation(0);
      if (/^[,:=)\]}]$/.test(tokens[at] ?? ",") && tokens[at + 1] !== ">") return value;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    }
    // A spread or a comprehension may stand for any number of elements.
    if (/^(\.|\*+)$/.test(tokens[start] ?? "")) throw new Unreadable();
    let open = 0;
    for (at = start; at < tokens.length && (open > 0 || !/^[,)\]}]$/.test(tokens[at] ?? "")); at++) {
      if (open === 0 && tokens[at] === "for") throw new Unreadable();
      open += /^[([{]$/.test(tokens[at] ?? "") ? 1 : /^[)\]}]$/.test(tokens[at] ?? "") ? -1 : 0;
    }
    return { kind: "unread", text: tokens.slice(start, at).join(" ") };
  }

  function container(close: string): { items: Literal[]; entries: Map<string, Literal>; comma: boolean } {
    const found = { items: [] as Literal[], entries: new Map<string, Literal>(), comma: false };
    while (!take(close)) {
      const item = element();
      if (take(":") || take("=")) {
        found.entries.set(keyOf(item), element());
      } else found.items.push(item);
      if (take(",")) found.comma = true;
      else if (tokens[at] !== close) throw new Unreadable();
    }
    return found;
  }

  function braces(ordered: boolean): Literal {
    const { items, entries } = container("}");
    if (items.length && entries.size) throw new Unreadable();
    return items.length ? { kind: "list", items, ordered } : { kind: "record", entries };
  }

  function call(callee: string, constructs: boolean): Literal {
    const { items, entries } = container(")");
    const [only] = items.length === 1 && entries.size === 0 ? items.map(settled) : [];
    if (only?.kind === "list" && /^(Set|(frozen)?set)$/.test(callee)) return { ...only, ordered: false };
    if (only && only.kind !== "name" && WRAPPER.test(callee)) return only;
    const named: Literal[] = entries.size ? [{ kind: "record", entries }] : [];
    const meaning = depth < 12 ? resolve(callee) : undefined;
    return { kind: "call", callee, items: [...items, ...named], constructs, definition: identityIn(meaning?.text) };
  }

  function operand(): Literal {
    const token = tokens[at++] ?? "";
    if (token === "-") return compute("-", scalar(0), operation(LEVELS.length - 1));
    if (token === "&") return operand();
    if (/^\w{0,2}["'`].*["'`]$/s.test(token)) return scalar(stringOf(token));
    if (/^\.?\d/.test(token)) return scalar(numberOf(token));
    if (WORDS.has(token)) return scalar(WORDS.get(token));
    // Go writes the type before the elements: `[]string{…}`, `map[string]int{…}`.
    const typed = /^(\[ (\. \. \. |\d+ )?\]|map \[ [\w.]+ \]) [\w.*[\] ]+?( \{ \})? \{/.exec(
      tokens.slice(at - 1, at + 12).join(" "),
    );
    if (typed) {
      at += typed[0].split(" ").length - 1;
      return braces(true);
    }
    if (token === "{") return braces(false);
    if (token === "[" || token === "(") {
      const { items, entries, comma } = container(token === "[" ? "]" : ")");
      if (entries.size) throw new Unreadable();
      return token === "(" && items[0] && !comma ? items[0] : { kind: "list", items, ordered: true };
    }
    const name = token === "new" ? (tokens[at++] ?? "") : token;
    if (!/^[\p{L}_$]/u.test(name)) throw new Unreadable();
    if (take("(")) return call(name, token === "new");
    if (take("{")) return { kind: "call", callee: name, items: [braces(true)], constructs: true };
    const meaning = depth < 12 ? resolve(name) : undefined;
    return { kind: "name", name, value: meaning && evaluate(meaning, depth + 1) };
  }

  function operation(level: number): Literal {
    const operators = LEVELS[level];
    if (!operators) return operand();
    const start = at;
    let value = operation(level + 1);
    while (operators.includes(tokens[at] ?? "")) {
      const operator = tokens[at++] ?? "";
      value = compute(operator, value, operation(operator === "**" ? level : level + 1));
      // A shift binds tighter than a sum in Go, and looser elsewhere.
      if (
        operator === "<<" &&
        /[-+*/]/.test(
          tokens
            .slice(start, at)
            .join("")
            .replace(/\(.*\)/, ""),
        )
      )
        throw new Unreadable();
    }
    return value;
  }

  try {
    const value = operation(0);
    if (at === tokens.length) return value;
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
  }
  return { kind: "unread", text };
}
