import { createHash } from "node:crypto";
import { createValues, type Draw } from "../cases/values.js";
import type { Corpus } from "../checks/corpus.js";
import type { Capabilities } from "../contract/adapter.js";
import { contentKey, isFresh } from "../contract/document.js";

/** The tokens that are added to a corpus as it is stored, so that nothing in it can be taken for a user's document. */
export interface Stamps {
  /** It goes before each title that has no token. Some servers replace a document that has the same title. */
  title_token?: string;
  /** Texts with a token added, by label. */
  restamped: Record<string, string>;
}

export const stampedTitle = (title: string, { tokens }: Corpus, { title_token }: Stamps): string =>
  !title_token || isFresh(title, tokens) ? title : `${title_token} ${title}`.trim();

/** Equal texts get equal tokens, so a copy stays a copy. */
export function stampedContent(content: string, draw: Draw): string {
  const name = createHash("sha256").update(contentKey(content)).digest("hex").slice(0, 16);
  return `${content} (ref ${createValues(draw).fill(`{{canary.stamp${name}}}`)})`;
}

/** Where the server assigns ids, only a token in the text can show that a document is ours. A model may write none. */
export function stampsFor(
  { draw, capabilities }: { draw: Draw; capabilities: Capabilities },
  { documents, tokens }: Corpus,
): Stamps {
  const bare = capabilities.ids === "kept" ? [] : documents.filter(({ content }) => !isFresh(content, tokens));
  return {
    title_token: createValues(draw).fill("{{canary.title_token}}"),
    restamped: Object.fromEntries(bare.map(({ label, content }) => [label, stampedContent(content, draw)])),
  };
}

/** A corpus with the titles and texts that are really stored. */
export function asStored<T extends Corpus>(corpus: T, stamps: Stamps = { restamped: {} }): T {
  const documents = corpus.documents.map((each) => ({
    ...each,
    title: stampedTitle(each.title, corpus, stamps),
    content: (Object.hasOwn(stamps.restamped, each.label) && stamps.restamped[each.label]) || each.content,
  }));
  return { ...corpus, documents };
}
