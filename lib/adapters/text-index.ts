import { wording } from "../claims/words.js";
import { CANARIES, CANARY } from "../contract/document.js";

interface Entry {
  id: string;
  words: string;
}

/** Tells which of our documents a text is, without going through all of them. */
export class TextIndex {
  /** Most servers give ids, so the texts are read only once one has to be recognised. */
  private readonly unread: [id: string, content: string][] = [];
  /** By a text's words, and by each of its canaries. */
  private readonly entries = new Map<string, Entry[]>();
  private readonly positions = new Map<string, number>();

  add(id: string, content: string): void {
    this.unread.push([id, content]);
    if (!this.positions.has(id)) this.positions.set(id, this.positions.size);
  }

  /** The document with the same words, or else the one that shares most fresh tokens. `likely` wins a tie, or else the first. */
  recognise(text: string, likely?: string): string | undefined {
    for (const [id, content] of this.unread.splice(0)) {
      const entry = { id, words: wording(content) };
      for (const key of keysOf(entry.words)) if (!this.entries.get(key)?.push(entry)) this.entries.set(key, [entry]);
    }
    const words = wording(text);
    const tokens = words.split(" ").filter((word) => CANARY.test(word));
    const position = ({ id }: Entry): number => this.positions.get(id) ?? 0;
    const candidates = [...new Set(keysOf(words).flatMap((key) => this.entries.get(key) ?? []))];
    let best: { id?: string; score: number } = { score: 0 };
    for (const { id, words: own } of candidates.sort((a, b) => position(a) - position(b))) {
      const shared = tokens.filter((token) => own.includes(token)).length;
      // A mere part of a text proves nothing without a token: the user's own documents must never pass for ours.
      const score = own === words ? 1000 : shared + (shared && own.includes(words) ? 0.5 : 0);
      if (score > best.score || (score && score === best.score && id === likely)) best = { id, score };
    }
    return best.id;
  }
}

const keysOf = (words: string): string[] => [words, ...new Set(words.match(CANARIES))];
