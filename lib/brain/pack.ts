import type { ReplyOf } from "../contract/operations/index.js";
import type { StoredDocument } from "./brain.js";
import { FUNCTION_WORDS, fold, spansOf, termsOf } from "./terms.js";

/** Where a term first ends in a text. Folding changes lengths, so an offset in the folded text would not do. */
function endOf(term: string, text: string): number {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fold(text.slice(0, middle)).includes(term)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A document's sentence with most of the query's words, cut down around the longest of them if it must be. */
function bestPart(content: string, wanted: Set<string>, room: number): string {
  const weigh = (text: string): number =>
    [...new Set(termsOf(text))].reduce((sum, term) => sum + (wanted.has(term) ? term.length : 0), 0);
  const [best] = spansOf(content)
    .map(({ text }) => ({ text, weight: weigh(text) }))
    .sort((a, b) => b.weight - a.weight);
  const sentence = best?.text ?? "";
  if (sentence.length <= room) return sentence;
  const [anchor = ""] = termsOf(sentence)
    .filter((term) => wanted.has(term))
    .sort((a, b) => b.length - a.length);
  const centred = endOf(anchor, sentence) - Math.floor((room + anchor.length) / 2);
  const start = Math.max(0, Math.min(centred, sentence.length - room));
  return sentence.slice(start, start + room).replace(/\p{Cs}/gu, "");
}

/** Fills a budget of characters: first each match's best sentence, then whole documents as far as they fit. */
export function packFor(query: string, matches: StoredDocument[], budget: number): ReplyOf<"pack"> {
  const wanted = new Set(termsOf(query).filter((term) => !FUNCTION_WORDS.has(term)));
  let left = budget;
  const chosen = matches.flatMap(({ source_id, content }, rank) => {
    // Only the best match is worth a fragment.
    const part = bestPart(content, wanted, rank ? Number.POSITIVE_INFINITY : left);
    if (!part || part.length > left) return [];
    left -= part.length;
    return { source_id, part, content };
  });
  const items = chosen.map(({ source_id, part, content }) => {
    if (content.length - part.length > left) return { source_id, content: part };
    left -= content.length - part.length;
    return { source_id, content };
  });
  return { items };
}
