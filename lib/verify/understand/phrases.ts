// Values and types, as a sentence words them.
import { isTypeWord } from "../code/described-type.js";
import { isCode, oneOf, reveal } from "./words.js";

export const NUMBERS = "zero one two three four five six seven eight nine ten".split(" ");
export const COUNT = `(?:exactly |only |just )?(\\d|${NUMBERS.join("|")}|no|a single)`;
export const countOf = (word: string): string =>
  String({ no: 0, "a single": 1 }[word] ?? Math.max(NUMBERS.indexOf(word), Number(word) || 0));

const UNIT = oneOf("ms milliseconds? s secs? seconds? mins? minutes? hours? days? bytes? [KMG]i?B");
/** What is counted, where the word changes nothing about the figure. */
const COUNTED = oneOf(
  "times retries attempts redirects characters chars spaces columns items entries connections workers lines",
);
const SWITCHES: Record<string, string> = { on: "true", enabled: "true", off: "false", disabled: "false" };

export const splitList = (words: string): string[] =>
  words.replace(/^both /, "").split(/ , (?:and |or )?| and | or | nor | plus /);

/** Whether a value is a plain word that the evidence does not repeat, and so may be English and no value at all. */
export const isUnbacked = (value: string, evidence: string): boolean =>
  /^[a-z][a-z-]*$/.test(value) && !/^(true|false|null|nil|undefined|empty)$/.test(value) && !evidence.includes(value);

/** `3`, `"utf-8"`, `an empty list`, `30 seconds`. `bare` lets a plain word stand for a string. */
export function readValue(phrase: string, bare = false): string | undefined {
  const text = phrase.replace(
    /^(?:exactly |just )?(?:the (?:(?:string|number|value|constant|literal|integer|bigint|tuple|list|array) )+|turned |switched )?/,
    "",
  );
  const [first = "", second, ...more] = text.split(" ");
  if (/^(one|two|three) (of|or|and) /.test(text)) return undefined;
  const mark = {
    "a comma": ",",
    "a colon": ":",
    "a space": " ",
    "a single space": " ",
    "a slash": "/",
    "a forward slash": "/",
    "a tab": "\t",
    "a dot": ".",
    "an underscore": "_",
    "a newline": "\n",
  }[text];
  if (mark) return JSON.stringify(mark);
  if (/^(an? |the )?empty( (string|list|array|dict|dictionary|object|tuple|map|slice))?$/.test(text)) return "empty";
  const [, count = "", scale] = /^(\w+) (thousand|million)$/.exec(text) ?? [];
  if (scale && NUMBERS.includes(count)) return String(NUMBERS.indexOf(count) * (scale === "million" ? 1e6 : 1e3));
  const figure = NUMBERS.includes(first) ? String(NUMBERS.indexOf(first)) : reveal(first);
  if (second !== undefined) {
    const items = splitList(text);
    if (
      items.length > (bare ? 2 : 1) &&
      !/ or /.test(text) &&
      items.every((item) => /^(["'].*["']|[\d.]+)$/.test(item))
    )
      return `[${items.map(reveal).join(", ")}]`;
    if (more.length || !/^-?[\d_.]+$/.test(figure)) return undefined;
    return UNIT.test(second) ? `${figure} ${second}` : COUNTED.test(second) ? figure : undefined;
  }
  if (/^(not|no|the|an?|it|nothing|whatever|value|default)$/.test(first)) return undefined;
  if (Object.hasOwn(SWITCHES, first)) return SWITCHES[first];
  return /^(-?\.?\d|["'[{]|(true|false|null|none|nil|undefined|Infinity)$)/i.test(figure) || (bare && first)
    ? figure.replace(/^none$/, "None")
    : undefined;
}

/** A type that is spelt out, or a description that starts with its article. */
export function readType(phrase: string): string | undefined {
  const inGo = /^(?:an? )?((?:<-)?chan(?:<-)? \S+|func\(.*\) (?:error|bool|string|int|[^a-z ]\S*))$/.exec(phrase)?.[1];
  if (inGo) return reveal(inGo);
  const text = phrase
    .replace(/^(?:of |an? |the )?type |^an? (?:new )?instance of /, (lead) => (lead.includes("instance") ? "a " : ""))
    .replace(/ (?:instance|object|interface)s?$/, "");
  const [, article, rest = ""] =
    /^(?:(an?|the) (?:plain |new |single |flat |simple |Go |Python |typing |JavaScript |JS |native |standard |regular )*)?(.*)$/.exec(
      text,
    ) ?? [];
  const union =
    /^union (?:type )?(?:of |(?=["'`]))(.+)$/.exec(rest)?.[1] ??
    (/ or /.test(rest) ? rest.replace(/^either /, "") : undefined);
  const described =
    union && / of /.test(union)
      ? splitList(union).map((part) => readType(/^an? /.test(part) ? part : `a ${part}`))
      : [];
  if (described.length) return described.every((part) => part?.startsWith("a ")) ? described.join(" or ") : undefined;
  if (union) {
    const parts = splitList(union).map((part) => reveal(part.replace(/^an? /, "")));
    return parts.every((part) => !/ /.test(part) || /[<[(]/.test(part))
      ? parts
          .map((part) =>
            /^[a-z][a-z-]*$/.test(part) &&
            !isTypeWord(part) &&
            !/^(null|undefined|void|any|unknown|never|true|false|object|symbol|bigint)$/.test(part)
              ? `"${part}"`
              : part,
          )
          .join(" | ")
      : undefined;
  }
  const words = rest.replace(/ (?:that|which) resolves (?:to|with) | resolving (?:to|with) /, " of ").split(" ");
  const [first = ""] = words;
  if (words.length === 1) {
    const isSpelt =
      /[<[(*|{]|\w\.\w|^[a-z]+\d+$|^(any|unknown|void|never|this|None|Self|uint|uintptr|rune|bigint)$/.test(
        reveal(first),
      );
    if (isSpelt || (!article && /^`/.test(first))) return reveal(first);
    return isTypeWord(first) || /^`?\p{Lu}[^,]*$/u.test(first) ? `a ${reveal(first)}` : undefined;
  }
  const isPart = (word: string): boolean =>
    /^(of|to|an?)$/.test(word) || isTypeWord(word.replace(/(?<!byte)s$/, "")) || isCode(word) || /^\p{Lu}/u.test(word);
  return words.every(isPart) && words.some((word) => isTypeWord(word)) ? `a ${reveal(words.join(" "))}` : undefined;
}
