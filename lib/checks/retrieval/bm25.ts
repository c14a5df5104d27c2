import { stemmer } from "stemmer";

// Anserini's parameters, with which the published BEIR figures were made.
const K1 = 0.9;
const B = 0.4;

const STOP_WORDS =
  "a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to was will with";

/** Chinese and Japanese have no spaces, so each of their characters is a term. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}])[\p{L}\p{M}\p{N}])+/gu;

/** Stands for a stop word where a term's number would. */
const STOPPED = -1;

/** Okapi BM25 over Porter stems. Documents are numbered from 0, in the order in which they are added. */
export class Bm25Index {
  private readonly stems = new Map<string, number>();
  /** The same numbers by the word as it is written, so that each word is stemmed once. */
  private readonly words = new Map(STOP_WORDS.split(" ").map((word) => [word, STOPPED]));
  /** Each document as the numbers of its terms. */
  private readonly documents: Int32Array[] = [];
  private inverted?: Inverted;

  constructor(texts: Iterable<string> = []) {
    for (const text of texts) this.add(text);
  }

  add(text: string): void {
    this.documents.push(new Int32Array(this.termsOf(text)));
    this.inverted = undefined;
  }

  /** The best documents, best first. Of two that tie, the earlier comes first. */
  search(query: string, limit: number): { document: number; score: number }[] {
    const scores = new Float64Array(this.documents.length);
    for (const term of this.termsOf(query)) {
      const [occurrences, idf] = [this.occurrencesOf(term), this.idf(term)];
      const meanLength = (this.inverted?.occurrences.length ?? 0) / this.documents.length;
      for (let at = 0, count = 1; at < occurrences.length; at++, count++) {
        const document = occurrences[at] ?? 0;
        if (occurrences[at + 1] === document) continue;
        const length = this.documents[document]?.length ?? 0;
        scores[document] = (scores[document] ?? 0) + (idf * count) / (count + K1 * (1 - B + (B * length) / meanLength));
        count = 0;
      }
    }
    const best: { document: number; score: number }[] = [];
    for (let document = 0, least = 0; document < scores.length; document++) {
      const score = scores[document] ?? 0;
      if (score <= least) continue;
      best.splice(best.findLastIndex((each) => each.score >= score) + 1, 0, { document, score });
      best.length = Math.min(best.length, limit);
      least = best[limit - 1]?.score ?? 0;
    }
    return best;
  }

  /**
   * For each of some documents, the share of a text's terms that it has, with rare terms weighing more. A term that no
   * document has weighs as much as the text's others do on average.
   */
  coverage(text: string, documents: number[]): { share: number; terms: number }[] {
    const terms = [...new Set(this.termsOf(text))];
    const known = terms.filter((term) => this.occurrencesOf(term).length);
    const weightOf = (some: number[]): number => some.reduce((sum, term) => sum + this.idf(term), 0);
    const whole = (weightOf(known) * terms.length) / known.length;
    return documents.map((document) => {
      const own = new Set(this.documents[document]);
      const shared = known.filter((term) => own.has(term));
      return { share: weightOf(shared) / whole, terms: shared.length };
    });
  }

  /** The document of each occurrence of a term, in order. */
  private occurrencesOf(term: number): Int32Array {
    this.inverted ??= invert(this.documents, this.stems.size);
    const { starts, occurrences } = this.inverted;
    return occurrences.subarray(starts[term] ?? 0, starts[term + 1] ?? starts[term] ?? 0);
  }

  private idf(term: number): number {
    const holders = this.inverted?.holders[term] ?? 0;
    return Math.log(1 + (this.documents.length - holders + 0.5) / (holders + 0.5));
  }

  private termsOf(text: string): number[] {
    const plain = text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/['’]s\b/g, "");
    return (plain.match(WORD) ?? [])
      .map((word) => this.words.get(word) ?? this.learn(word))
      .filter((term) => term !== STOPPED);
  }

  private learn(word: string): number {
    const stem = stemmer(word);
    const term = this.stems.get(stem) ?? this.stems.size;
    this.stems.set(stem, term);
    this.words.set(word, term);
    return term;
  }
}

/** All occurrences sorted by term, where each term's begin, and how many documents hold each term. */
type Inverted = Record<"occurrences" | "starts" | "holders", Int32Array>;

/** A counting sort, since a list for each term takes twice as long to fill. */
function invert(documents: Int32Array[], termCount: number): Inverted {
  const [starts, holders] = [new Int32Array(termCount + 1), new Int32Array(termCount)];
  for (const terms of documents) for (const term of terms) starts[term + 1] = (starts[term + 1] ?? 0) + 1;
  for (let term = 0; term < termCount; term++) starts[term + 1] = (starts[term + 1] ?? 0) + (starts[term] ?? 0);
  const [next, occurrences] = [starts.slice(), new Int32Array(starts[termCount] ?? 0)];
  for (const [document, terms] of documents.entries()) {
    for (const term of terms) {
      const at = next[term] ?? 0;
      if (at === starts[term] || occurrences[at - 1] !== document) holders[term] = (holders[term] ?? 0) + 1;
      occurrences[at] = document;
      next[term] = at + 1;
    }
  }
  return { occurrences, starts, holders };
}
