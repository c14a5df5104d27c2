import { CANARIES, contentKey, type Document } from "../../contract/document.js";
import type { Item } from "../../contract/operation.js";
import { Bm25Index } from "./bm25.js";

/** How many documents a text is compared with, and how much of it is looked at to choose them. */
const CANDIDATES = 10;
const LOOKED_AT = 2000;

/** A rewritten text has to be this much one document's, and that much more than any other's. */
const REWRITE = { share: 0.5, terms: 3, margin: 1.1 };

/** Returns a function that gives the label of the document that a result came from, or `null` if nothing shows which. */
export function tracerOf(documents: Document[]): (item: Item) => string | null {
  const labels = new Map(documents.map(({ source_id, label }) => [source_id, label]));
  let index: Bm25Index | undefined;

  function byToken({ id, title = "", text = "" }: Item): string | undefined {
    const token = `${id} ${title} ${text}`.match(CANARIES)?.find((each) => labels.has(each.toLowerCase()));
    return token && labels.get(token.toLowerCase());
  }

  function byText(text: string): string | undefined {
    index ??= new Bm25Index(documents.map(({ content }) => content));
    const [start, key] = [text.slice(0, LOOKED_AT), contentKey(text)];
    const numbers = index.search(start, CANDIDATES).map(({ document }) => document);
    const candidates = index
      .coverage(start, numbers)
      .flatMap((covered, at) => {
        const document = documents[numbers[at] ?? 0];
        return document ? { ...covered, label: document.label, key: contentKey(document.content) } : [];
      })
      // Copies stand for each other, so they are no rivals.
      .filter((each, at, all) => all.findIndex((other) => other.key === each.key) === at);

    const equal = candidates.find((each) => each.key === key);
    const holders = candidates.filter((each) => each.key.includes(key));
    if (equal || holders.length) return (equal ?? (holders.length === 1 ? holders[0] : undefined))?.label;
    // A server may put a date or a heading around a text.
    const wrapped = candidates.filter((each) => key.includes(each.key) && each.terms >= REWRITE.terms);
    if (wrapped.length) return wrapped.sort((a, b) => b.key.length - a.key.length)[0]?.label;
    const [best, next] = candidates.sort((a, b) => b.share - a.share);
    const isClear = best && best.share >= Math.max(REWRITE.share, (next?.share ?? 0) * REWRITE.margin);
    return isClear && best.terms >= REWRITE.terms ? best.label : undefined;
  }

  return (item) => labels.get(item.id) ?? byToken(item) ?? (item.text ? byText(item.text) : undefined) ?? null;
}
