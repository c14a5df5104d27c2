// A sentence is handled as words with single spaces between them. A piece of code is one word, whatever is in it.
import { paraphrased } from "./paraphrases.js";

const HIDDEN: [string, string][] = [
  [" ", "\ue000"],
  [",", "\ue001"],
  [";", "\ue002"],
];
const QUOTED = /`[^`]+`|"[^"]*"|(?<![\w)])'[^']*'(?!\w)/y;
const CLOSING: Record<string, string> = { "(": ")", "[": "]", "{": "}", "<": ">" };

const hide = (code: string): string => HIDDEN.reduce((text, [plain, mark]) => text.replaceAll(plain, mark), code);

/** A word as its author wrote it, without backticks. */
export const reveal = (word: string): string =>
  HIDDEN.reduce((text, [plain, mark]) => text.replaceAll(mark, plain), word).replace(/`([^`]*)`/g, "$1");

function endOfBracket(text: string, start: number): number {
  const [open = "", close] = [text[start], CLOSING[text[start] ?? ""]];
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === open) depth++;
    else if (text[at] === close && text[at - 1] !== "=" && --depth === 0) return at + 1;
  }
  return start + 1;
}

function hideCode(text: string): string {
  let result = "";
  for (let at = 0; at < text.length; ) {
    QUOTED.lastIndex = at;
    const opens = text[at] === "<" ? /\w/.test(text[at - 1] ?? "") : "([{".includes(text[at] ?? " ");
    const end = at + (QUOTED.exec(text)?.[0].length ?? (opens ? endOfBracket(text, at) - at : 1));
    result += end > at + 1 ? hide(text.slice(at, end)) : text[at];
    at = end;
  }
  return result.replace(/ (\||=>|<<|\*) /g, (operator) => hide(operator));
}

/** Words that add nothing which could be false. */
const FILLER =
  /(?<=^| )(?:actually|indeed|currently|still|also|already|really|simply|now(?= (?!is |defaults )[a-z]+s )|itself|explicitly|definitely|publicly|any ?more|at all|yet(?=$)|out of the box|among others|as well(?! as)|in (?:this|the(?: current| installed)?) (?:version|repo|repository|codebase|project|release|checkout))(?=$|[ ,])/g;

export function toWords(sentence: string): string {
  const plain = sentence
    .trim()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, " ")
    .replace(/(?<!\.)[.!]$/, "");
  const spelt = hideCode(plain)
    .replace(/\b(can)'?n?o?'?t\b/gi, "$1 not")
    .replace(/\b(do|does|is|are|has|have)n'?t\b/gi, "$1 not")
    .replace(/\b(there|it|that)'s\b/gi, "$1 is")
    .replace(/\bwe're\b/gi, "we are")
    .replace(/\bno longer\b|\bNOT\b/g, "not")
    .replace(/, never (?=\S+$)/, ", not ")
    .replace(/\bctor\b/g, "constructor")
    .replace(/\bfn\b(?= with| that)/g, "function")
    .replace(/\b(1st|2nd|3rd)\b/g, (ordinal) => ["first", "second", "third"][Number(ordinal[0]) - 1] ?? "")
    .replace(
      /^(?:Note that |(?:As the name suggests|Despite the name|[Ss]urprisingly),? )|,? (?:too|anywhere|in here|in this file|in this module)$/gi,
      "",
    )
    .replace(/(?<=\breturns )(an error),? (?:as well as|together with|along with) (.+)/, "$2 and $1")
    .replace(/,? (?:as well as|together with|along with) /g, " and ");
  return paraphrased(spelt)
    .replace(
      /\b(public|private|protected|static|optional|required|readonly|async), (?=public|private|static|optional|required|readonly|async)/g,
      "$1 ",
    )
    .replace(/,? (?:rather than|instead of|as opposed to) /g, ", not ")
    .replace(/^(?:[Uu]nlike|[Ll]ike) [^,]+, |^[Uu]nlike (?:\S+ ){1,3}(?=there |it )|,? unlike .+$/, "")
    .replace(
      / (?:when|if) (?:not|no \w+(?: \w+)? is) (?:given|set|passed|provided|specified)$|(?<=back to \S+) (?:when|if) (?:empty|unset)$| unless (?:overridden|specified|set|given|passed|provided|told|configured|you [^,]+|the caller [^,]+)(?: otherwise)?$/,
      " by default",
    )
    .replace(/(?<=\d),(?=\d{3}\b)/g, "_")
    .replace(FILLER, "")
    .replace(/([,;])(?= |$)/g, " $1")
    .replace(/(?<![\d)]) [-–—]+ (?!\d)|(?<=[a-z]{2}): (?=(?:it|its|there|no) )/g, " ; ")
    .replace(/ & | \+ (?=an? )/g, " and ")
    .replace(/(?<=\w) \/ (?=[A-Za-z])/g, " , ")
    .replace(/ +/g, " ")
    .trim();
}

const IDENTIFIER = /^(?:\*{1,2}|&|\.{3})?[#@]?[\p{L}_$][\p{L}\p{N}_$]*(?:[.#][\p{L}_$][\p{L}\p{N}_$]*)*$/u;

/** `a.b` of `a.b`, `` `a.b` ``, `'a.b'` and `a.b(x)`; nothing for what is no name. */
export function nameIn(word: string): string | undefined {
  const name = reveal(word)
    .replace(/^(["'])(.*)\1$/, "$2")
    .replace(/\(.*\)$/s, "");
  return IDENTIFIER.test(name) ? name.replace(/^[*&@.]+/, "").replace(/(?<=\w)#/, ".") : undefined;
}

/** Whether a word is plainly code, and not English. */
export const isCode = (word: string): boolean => /[`"'_$([{<*@\d]|\p{Ll}\p{Lu}|\w\.\w|^\p{Lu}{2,}/u.test(word);

/** The lower-case words within names and prose: `max`, `retries` of `maxRetries`. */
export const partsOfNames = (text: string): string[] =>
  (
    reveal(text)
      .replace(/(?<=\d)_(?=\d)/g, "")
      .match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+(?:\.\d+)*/gu) ?? []
  ).map((word) => word.toLowerCase());

export const identifiersIn = (code: string): string[] => code.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];

/** A pattern for whole words, from a list with spaces between the choices and `_` within one. */
export const anyOfWords = (list: string): string => `(?:${list.trim().split(/\s+/).join("|").replaceAll("_", " ")})`;

export const oneOf = (list: string): RegExp => new RegExp(`^${anyOfWords(list)}$`, "i");

export const DENIAL =
  /(^| )(not|no|never|neither|nor|none|nothing|without|lacks?|lacking|missing|absent|removed|dropped|gone|instead|rather|unlike|except)( |$)/i;
/** Words after which a sentence no longer plainly asserts what came before. */
export const HEDGE =
  /(^| )(or|either|if|unless|whether|may|might|could|should|would|will|was|were|used to|probably|maybe|perhaps|seems?|previously|formerly|before|until|false|wrong|untrue)( |$)/i;

/** A sentence without the condition that it ends with. */
export const mainClause = (sentence: string): string =>
  sentence.replace(/(?<=\S \S+)(?: ,)? (?:if|unless|before|until) .+$/, "");
