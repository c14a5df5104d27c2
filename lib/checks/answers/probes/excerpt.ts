import { NEGATION, sentencesOf, wording } from "../../../claims/words.js";

/** An ellipsis, or an editor's insertion such as "[it]". One with a number or a negation is no mere insertion. */
export const ELISION = /\.\s?\.\s?\.+|…|<snip>|\[(?![^\]]*\b(?:not?|never)\b)[\p{L} ]{1,30}\]/iu;

function standInOrder(words: string, pieces: string[]): boolean {
  let from: number | undefined;
  return pieces.every((piece, index) => {
    // An ellipsis may cut a word short, but not a number.
    const cut = index < pieces.length - 1 && /\p{L}$/u.test(piece);
    const wanted = cut ? wording(piece).trimEnd() : wording(piece);
    if (!wanted.trim()) return true;
    const at = words.indexOf(wanted, from);
    const gap = from === undefined ? [] : words.slice(from, at).trim().split(" ");
    from = at + wanted.length - (cut ? 0 : 1);
    // To leave out little but a "not" is to turn the text round.
    return at >= 0 && !(gap.length <= 2 && gap.some((word) => NEGATION.test(word)));
  });
}

/** Whether a quote is an excerpt of a text, given as its `wording`: its pieces, sentences or lines stand there in order. */
export function isExcerpt(words: string, quote: string): boolean {
  const ways = [[quote], quote.split(ELISION), quote.split(ELISION).flatMap(sentencesOf)];
  return ways.some((pieces, way) => pieces.length !== ways[way - 1]?.length && standInOrder(words, pieces));
}
