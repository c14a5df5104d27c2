import type { Stored, Tracked } from "./document.js";

/** A token is followed into this many documents, so that a read costs no more as the store grows. */
const MOST_HOLDERS = 200;

function file(index: Map<string, Set<Tracked>>, key: string, document: Tracked): void {
  index.set(key, (index.get(key) ?? new Set<Tracked>()).add(document));
}

/** The documents of one domain, indexed so that a reply is checked only against those that bear on it. */
export class Domain {
  readonly documents = new Map<string, Tracked>();
  /** Until when its latest write may take to show. */
  until = 0;
  /** Whether the server has taken a write under its name. */
  accepted = false;
  private readonly noted = new Set<string>();
  private readonly byToken = new Map<string, Set<Tracked>>();
  private readonly byWording = new Map<string, Set<Tracked>>();

  constructor(readonly name: string) {}

  at(source_id: string): Tracked {
    const document = this.documents.get(source_id) ?? {
      domain: this.name,
      source_id,
      states: [null],
      ever: [],
      pending: [],
    };
    this.documents.set(source_id, document);
    return document;
  }

  /** Notes that a document may have, or may have had, a state. */
  note(document: Tracked, stored: Stored): void {
    if (this.noted.size === this.noted.add(stored.key).size) return;
    document.ever.push(stored);
    for (const token of stored.text.tokens) if (!this.isCommon(token)) file(this.byToken, token, document);
    file(this.byWording, stored.text.wording, document);
  }

  /** Whether so many documents have had a token that only the first are known by it. */
  isCommon(token: string): boolean {
    return (this.byToken.get(token)?.size ?? 0) >= MOST_HOLDERS;
  }

  /** The documents that ever had one of these tokens. */
  withTokens(tokens: string[]): Tracked[] {
    return [...new Set(tokens.flatMap((token) => [...(this.byToken.get(token) ?? [])]))];
  }

  /** The documents that ever had a text with this wording. */
  withWording(wording: string): Tracked[] {
    return [...(this.byWording.get(wording) ?? [])];
  }
}
