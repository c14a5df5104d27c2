import { createHash } from "node:crypto";
import { createValues, type Draw } from "../cases/values.js";
import type { Corpus } from "../checks/corpus.js";
import type { Capabilities, Limits } from "../contract/adapter.js";
import { CANARY, contentKey, isFresh } from "../contract/document.js";
import { fittedTitle, paddingFor } from "../contract/fit.js";

/** The tokens that are added to a corpus as it is stored, so that nothing in it can be taken for a user's document. */
export interface Stamps {
  /** It goes before each title that has no token. Some servers replace a document that has the same title. */
  title_token?: string;
  /** What the titles are fitted to. */
  title_limits?: Pick<Limits, "min_title" | "max_title" | "unique_titles">;
  /** Texts with a token or padding added, by label. */
  restamped: Record<string, string>;
}

/** `number` tells the titles of one repetition apart, where the server demands that. */
export function stampedTitle(
  title: string,
  { tokens }: Pick<Corpus, "tokens">,
  { title_token, title_limits }: Stamps,
  number = 0,
): string {
  const { max_title = Number.POSITIVE_INFINITY, unique_titles } = title_limits ?? {};
  if (!title_token || title.startsWith(title_token)) return title;
  const isKept = isFresh(title, tokens) && !unique_titles && title.length <= max_title;
  const stamped = isKept ? title : `${title_token}${unique_titles ? ` ${number}` : ""} ${title}`.trim();
  return fittedTitle(stamped, title_limits ?? {});
}

/** Equal texts get equal tokens, so a copy stays a copy. */
export function stampedContent(content: string, draw: Draw): string {
  const name = createHash("sha256").update(contentKey(content)).digest("hex").slice(0, 16);
  return `${content} (ref ${createValues(draw).fill(`{{canary.stamp${name}}}`)})`;
}

/** Where the server assigns ids, only a token in the text can show that a document is ours. A model may write none. */
export function stampsFor(
  { draw, capabilities }: { draw: Draw; capabilities: Capabilities },
  { documents, tokens, origin }: Corpus,
): Stamps {
  // A dataset's documents are made with their tokens.
  if (origin === "dataset") return { restamped: {} };
  const { min_title, max_title, unique_titles } = capabilities.limits;
  const padding = paddingFor(documents, capabilities.limits);
  const restamped = documents.flatMap(({ label, content }) => {
    const isBare = capabilities.ids !== "kept" && !isFresh(content, tokens);
    return isBare || padding ? [[label, (isBare ? stampedContent(content, draw) : content) + padding]] : [];
  });
  return {
    title_token: createValues(draw).fill("{{canary.title_token}}"),
    ...((min_title || max_title || unique_titles) && { title_limits: { min_title, max_title, unique_titles } }),
    restamped: Object.fromEntries(restamped),
  };
}

/** A corpus with the titles and texts that are really stored. */
export function asStored<T extends Corpus>(corpus: T, stamps: Stamps = { restamped: {} }): T {
  if (corpus.origin === "dataset") return corpus;
  const numbers = new Map(corpus.documents.map(({ source_id }, index) => [source_id, index + 1]));
  // A canary is known by its shape. Looking for each of thousands in each title would take seconds.
  const others = Object.entries(corpus.tokens).filter(([, token]) => !CANARY.test(token));
  const tokens = { ...Object.fromEntries(others), RUN: corpus.tokens.RUN };
  const documents = corpus.documents.map((each) => ({
    ...each,
    title: stampedTitle(each.title, { tokens }, stamps, numbers.get(each.source_id)),
    content: (Object.hasOwn(stamps.restamped, each.label) && stamps.restamped[each.label]) || each.content,
  }));
  return { ...corpus, documents };
}
