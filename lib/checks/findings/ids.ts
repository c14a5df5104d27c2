import type { Event } from "../../contract/history.js";
import type { Item } from "../../contract/operation.js";
import type { Scene } from "./circumstance.js";

// A server that changes the form of ids gets many kinds of reply wrong. These tell that it is the ids.

/** An id without its letter case, its signs and the encoding of its accents. */
const bare = (id = ""): string =>
  id
    .normalize("NFKC")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();

/** Whether a search or a listing shows a document under an id that was never written, in place of a like one that was. */
export function isRenamed(about: string | undefined, { event, writes }: Scene): boolean {
  const written = writes.map(({ subject }) => subject);
  const isLike = (id?: string): boolean => bare(id) === bare(about);
  return (
    event.operation !== "fetch" &&
    written.some(isLike) &&
    event.result.items.some(({ id }) => isLike(id) && !written.includes(id))
  );
}

/** Whether a reply confuses a document with one that was written under a like id. */
export function isMistaken(about: string | undefined, { event, writes, own }: Scene): boolean {
  const twins = writes.filter(
    ({ subject, args }) => subject !== about && bare(subject) === bare(about) && args.domain === event.args.domain,
  );
  const hasTextOf = (some: Event[], { text }: Item): boolean =>
    !!text && some.some(({ args }) => args.content === text);
  // A search may rightly find both, each with its own text.
  return event.result.items.some((item) =>
    twins.some(({ subject }) => subject === item.id)
      ? event.operation !== "search" || (hasTextOf(own, item) && !hasTextOf(twins, item))
      : item.id === about && hasTextOf(twins, item),
  );
}
