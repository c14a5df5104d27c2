import type { Corpus } from "../checks/corpus.js";
import type { Limits } from "../contract/adapter.js";
import { CANARY, type Document } from "../contract/document.js";
import { cutTo } from "../contract/fit.js";

/** A word that singles a document out. `fresh` if no other repetition can have it. */
export interface Probe {
  word: string;
  fresh: boolean;
}

/** Beyond this, a search for the word need not show every document that has it. */
export const MOST_SHARING = 5;
/** The limit of a search whose word other documents may have too. */
export const CROWDED = 20;

const wordsIn = (text: string): Set<string> =>
  new Set(
    text
      .split(/[\s,;:()[\]{}<>"'“”‘’«»。、，：]+/u)
      .map((chunk) => chunk.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}]+$/gu, "")),
  );

/** A search by meaning may miss a rare word, and finds a text best by the text itself. */
export const ownTextQuery = (content: string, { max_query = 250 }: Limits): string => cutTo(content.trim(), max_query);

/** Returns a function that picks a document's most distinctive word: a canary, else a code, else a long word. */
export function probesOf(corpus: Corpus): (document: Pick<Document, "content">) => Probe | undefined {
  const tokens = new Set(Object.values(corpus.tokens));
  const asked = wordsIn(corpus.questions.map((question) => question.text).join(" "));
  const sharing = new Map<string, number>();
  return ({ content }) => {
    // Counted on first use, since most callers never need a probe.
    for (const document of sharing.size ? [] : corpus.documents) {
      for (const word of wordsIn(document.content.toLowerCase())) sharing.set(word, (sharing.get(word) ?? 0) + 1);
    }
    let best: (Probe & { merit: number }) | undefined;
    for (const word of wordsIn(content)) {
      const shared = sharing.get(word.toLowerCase()) ?? 1;
      if (word.length < 4 || word.length > 64 || shared > MOST_SHARING) continue;
      const fresh = tokens.has(word) || CANARY.test(word);
      const code = /\d/.test(word) && /\p{L}/u.test(word);
      const merit =
        (tokens.has(word) ? 2000 : fresh ? 1000 : 0) -
        shared * 150 +
        (code ? 70 : 0) +
        (asked.has(word) ? 50 : 0) +
        Math.min(word.length, 20);
      if (!best || merit > best.merit) best = { word, fresh, merit };
    }
    return best && { word: best.word, fresh: best.fresh };
  };
}
