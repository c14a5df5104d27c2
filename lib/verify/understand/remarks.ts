import { DENIAL, isCode, oneOf, reveal, toWords } from "./words.js";

/** Words that state something about the shape of code, or that limit a statement. */
export const FACTUAL = oneOf(`
  async asynchronous sync synchronous optional required static private protected public readonly abstract deprecated
  defaults? returns? returning extends inherits implements exported exports throws raises first second third last only all
  every each always single both exactly same true false null none nil undefined string strings number numbers boolean bool int
  integer float array list slice map dict promise pointer variadic getter setter generator zero one two three four five`);

/** Whether words name no code and state no fact that a probe could check. */
export const isRemark = (text: string): boolean =>
  !DENIAL.test(text) && text.split(" ").every((word) => !FACTUAL.test(word) && !isCode(word));

/**
 * Takes out what stands in brackets after a word, unless it is a list that the verb before it needs.
 * With `andConclusion`, also an ending such as ", so it can be upgraded".
 */
export function withoutAsides(words: string, andConclusion: boolean): { sentence: string; asides: string[] } {
  const [said = "", ...conclusions] = andConclusion ? words.split(/ , (?=(?:so|hence) )/) : [words];
  const all = said.split(" ");
  const isAside = (word: string, i: number): boolean =>
    i > 0 &&
    /^\(.*\)$/.test(word) &&
    !/^(takes|accepts|returns|returning|gives|back|are|is|as|signature|of|an?|the|->)$/.test(all[i - 1] ?? "") &&
    !/\)$/.test(all[i - 1] ?? "");
  return {
    sentence: all.filter((word, i) => !isAside(word, i)).join(" "),
    asides: [...all.filter(isAside).map((word) => toWords(reveal(word).slice(1, -1))), ...conclusions],
  };
}
