export interface Document {
  /** How the script names it. A model's documents go by their position: `1`, `2`. */
  label: string;
  source_id: string;
  title: string;
  content: string;
  version: number;
  /** `false`: it is stored without its version number. */
  send_version?: boolean;
  tags?: string[];
  metadata?: Record<string, unknown>;
  domain: string;
  /** Whether the ingest step stores it. */
  stored: boolean;
}

/** The shape of a drawn canary, in any letter case. */
export const CANARY = /zq[a-z\d]{10}\d/i;
export const CANARIES = new RegExp(CANARY.source, "gi");

/** Whether a text has a token of its repetition, so that it is unlike any text of a user's or of another repetition. */
export function isFresh(text: string, tokens: Record<string, string>): boolean {
  // Ids hold the run's label. Trying it first spares listing a thousand tokens for each of a thousand ids.
  if (CANARY.test(text) || (tokens.RUN && text.includes(tokens.RUN))) return true;
  const lower = text.toLowerCase();
  return Object.values(tokens).some((token) => lower.includes(token.toLowerCase()));
}

/** Where a document is, or would be. */
export type Place = Pick<Document, "domain" | "source_id">;

/** The place that an operation's arguments name. */
export const placeIn = ({ domain, source_id }: Record<string, unknown>): Place => ({
  domain: `${domain}`,
  source_id: `${source_id}`,
});

export const placeOf = ({ domain, source_id }: Place): string => `${domain} ${source_id}`;

/** Whether two texts differ at most in ways that a brain may overlook when it looks for duplicates. */
export const contentKey = (content: string): string =>
  content.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();

/** The documents that a healthy brain holds after ingest: the highest version of each id, and no duplicate. */
export function currentDocuments(documents: Document[]): Document[] {
  const held = new Map<string, Document>();
  const contents = new Set<string>();
  const keyOf = (document: Document): string => `${document.domain} ${contentKey(document.content)}`;
  for (const document of documents) {
    const earlier = held.get(placeOf(document));
    if (!document.stored || (earlier ? earlier.version > document.version : contents.has(keyOf(document)))) continue;
    if (earlier) contents.delete(keyOf(earlier));
    contents.add(keyOf(document));
    held.set(placeOf(document), document);
  }
  return [...held.values()];
}
