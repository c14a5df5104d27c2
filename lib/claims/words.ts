/** Scripts that have no spaces, or that join particles to a word: each character counts as a word. */
const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Hangul}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])`;
const WORD = new RegExp(
  `(?<![\\p{L}\\p{N}-])-?\\d+(?:[.,]\\d+)*|${LETTER}+|[${UNSPACED}\\p{Sc}%≤≥≠]|(?<= )[<>](?= ?-?\\d)`,
  "gu",
);

/**
 * A text as its words, which is all that a quotation has to keep: letter case, spacing, punctuation and
 * typography are gone, while a number keeps its sign and its decimals.
 */
export function wordsOf(text: string): string[] {
  const plain = text
    .replace(/(?<=\d)[\u2009\u202f](?=\d{3}\b)/g, "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/n['’]t\b/g, " not")
    .replace(/[\u2010-\u2013\u2212]/g, "-")
    .replace(/\p{Cf}/gu, "");
  return (plain.match(WORD) ?? []).map((word) =>
    /^-?\d{1,3}(,\d{3})+(\.\d+)?$/.test(word) ? word.replaceAll(",", "") : word,
  );
}

/** The words of a text with a space around each, so that `includes` finds whole words only. */
export const wording = (text: string): string => ` ${wordsOf(text).join(" ")} `;

/** Whether `part` stands in `whole`, word for word. A text without words stands nowhere. */
export function says(whole: string, part: string): boolean {
  const words = wording(part);
  return words.trim() !== "" && wording(whole).includes(words);
}

export const sentencesOf = (text: string): string[] => text.split(/(?<=[.!?])\s+|\n+/).filter((each) => each.trim());

/** A word, as `wordsOf` gives it, that turns a statement round. */
export const NEGATION = /^(not|no|never|cannot|without)$/;
