import type { Limits } from "./adapter.js";
import type { Document } from "./document.js";

const FILLER = " The rest is filler.";

/** What is added to each text, so that the shortest is long enough. All get the same, so that a copy stays a copy. */
export function paddingFor(documents: Pick<Document, "content">[], { min_content = 0 }: Limits): string {
  const lacking = documents.reduce((most, { content }) => Math.max(most, min_content - [...content.trim()].length), 0);
  return FILLER.repeat(Math.ceil(lacking / FILLER.length));
}

/** The start of a text, with no half character at its end. */
export const cutTo = (text: string, length: number): string =>
  text.length > length
    ? text
        .slice(0, length)
        .replace(/\p{Cs}$/u, "")
        .trimEnd()
    : text;

export const fittedTitle = (title: string, { min_title = 0, max_title = Number.POSITIVE_INFINITY }: Limits): string =>
  cutTo(title, max_title).padEnd(min_title, "x");
