import { NEGATION, wording, wordsOf } from "../../claims/words.js";
import { CANARY } from "../../contract/document.js";

// What every brain agrees on about a text, whatever its tokeniser.

const RUN = /[\p{L}\p{M}\p{N}]+/gu;
const TOKEN_LENGTH = 13;
const HAN = /\p{sc=Han}/u;

/** Ends a word in every tokeniser. Some keep `a_b`, `a.b`, `a:b`, `a's` or `1,2` together. */
const BREAK = String.raw`(?![\p{Pc}\p{Cf}.:,;'’‘·])[\s\p{P}<>=+|^~$\x60]`;
const STARTS_WORD = new RegExp(`(^|${BREAK})[.:,;'’‘]*$`, "u");
const ENDS_WORD = new RegExp(`^[.:,;'’‘]*($|${BREAK})`, "u");

export interface Sentence {
  text: string;
  words: string[];
  /** Its tokens and numbers, in order. */
  facts: string[];
  negated: boolean;
  /** Its other words. */
  frame: string;
  /** Whether every brain takes it for a sentence of its own. */
  distinct: boolean;
}

export const MAGNITUDE = /^(hundred|thousand|[mb]illion)$/;

const isFact = (word: string): boolean => /\d/.test(word) || MAGNITUDE.test(word);

/** One text, with what is worked out about it when it is first needed. */
export class Text {
  readonly lower: string;
  /** Its fresh tokens, in small letters. */
  readonly tokens: string[];
  private worded?: string;
  private split?: Sentence[];

  constructor(
    readonly content: string,
    fresh: Set<string>,
  ) {
    this.lower = content.toLowerCase();
    const found = new Set<string>();
    for (const [run] of this.lower.matchAll(RUN)) {
      for (let at = 0; at + TOKEN_LENGTH <= run.length; at++) {
        const word = run.slice(at, at + TOKEN_LENGTH);
        if (fresh.has(word)) found.add(word);
      }
    }
    this.tokens = [...found];
  }

  /** Equal for two texts that differ in no fact. */
  get wording(): string {
    this.worded ??= wording(this.content);
    return this.worded;
  }

  /** The sentences that have a token. */
  get sentences(): Sentence[] {
    this.split ??= this.content.split(/(?<=[.!?])\s+|\n+/).flatMap((text, index, all) => {
      if (!CANARY.test(text)) return [];
      const words = wordsOf(text);
      return {
        ...{ text, words, facts: words.filter(isFact) },
        negated: words.filter((word) => NEGATION.test(word)).length % 2 === 1,
        frame: words.filter((word) => !isFact(word) && !NEGATION.test(word)).join(" "),
        distinct: /^[A-Z][\w ,.-]+\.$/.test(text) && (index === 0 || /\w{4}\.$/.test(all[index - 1] ?? "")),
      };
    });
    return this.split;
  }

  /** Whether it has no words but fresh tokens, and no signs but those of ASCII. */
  get isOnlyTokens(): boolean {
    const words = this.lower.match(RUN) ?? [];
    return words.length > 0 && /^[ -~]+$/.test(this.lower) && words.every((word) => this.tokens.includes(word));
  }

  /** Whether a phrase stands in it as whole words, in any letter case. Chinese has no spaces to wait for. */
  has({ lower: phrase }: Text): boolean {
    const { lower } = this;
    const isHan = [...phrase].every((character) => HAN.test(character));
    for (let at = lower.indexOf(phrase); at >= 0; at = lower.indexOf(phrase, at + 1)) {
      const end = at + phrase.length;
      // One more character than the patterns may take, so that an edge of the slice is not taken for the text's.
      const [before, after] = [lower.slice(Math.max(0, at - 3), at), lower.slice(end, end + 3)];
      const starts = STARTS_WORD.test(at > 3 ? `x${before}` : before);
      const ends = ENDS_WORD.test(end + 3 < lower.length ? `${after}x` : after);
      if ((starts || (isHan && HAN.test(before.slice(-1)))) && (ends || (isHan && HAN.test(after.slice(0, 1)))))
        return true;
    }
    return false;
  }
}

/** Names the first difference between two texts, so that two faults of fidelity are two findings. */
export function differenceOf(given: string, shown: string): string {
  if (shown === given.trim()) return "its ends are trimmed";
  if (!shown) return "nothing is left of it";
  if (given.startsWith(shown)) return "it is cut short";
  if (shown.includes(given)) return "something is added";
  if (given.normalize("NFKC") === shown.normalize("NFKC")) return "Unicode is normalised";
  const [ours, theirs] = [given.replace(/\s/g, ""), shown.replace(/\s/g, "")];
  if (ours === theirs) return "white space";
  let at = 0;
  while (at < ours.length && ours[at] === theirs[at]) at++;
  // The difference may begin in the middle of a surrogate pair.
  const [character = ""] = ours.slice(/[\udc00-\udfff]/.test(ours[at] ?? "") ? at - 1 : at);
  if (/[\p{Cc}\p{Cf}\p{Cn}]/u.test(character)) return "invisible characters";
  return /[^ -~]/.test(character) ? "characters beyond ASCII" : "words or signs";
}
