import { outcomeOf, UnreadableReply } from "../contract/adapter.js";
import { type Arguments, type Call, type Completed, replyOf } from "../contract/history.js";
import type { Item } from "../contract/operation.js";
import { isPaged, type OperationName, takesDocument } from "../contract/operations/index.js";
import { dataOf } from "../contract/reply.js";
import { valueAt } from "./decode.js";
import type { Mapping } from "./mapping-schema.js";

const MAX_PAGES = 1000;
const MAX_WALKS = 5;

/** A read whose reply comes in pages. */
export interface PagedRead extends Pick<Mapping, "next" | "more"> {
  operation: OperationName;
  /** `position` has the values of `{{cursor}}`, `{{offset}}` and `{{page}}`. */
  readPage(position: Arguments): Promise<Completed>;
  /** How many results are wanted, if not all. */
  limit?: number;
  /** The profile's line. */
  place: string;
}

/** The pages of a fetch are the parts of one text. */
const joined = ([first, ...rest]: Item[]): Item[] =>
  first ? [{ ...first, text: [first, ...rest].map(({ text = "" }) => text).join("") }] : [];

/** Goes on to the last page. */
async function walk({
  operation,
  readPage,
  next,
  more,
  limit,
  place,
}: PagedRead): Promise<Completed & { pages: number }> {
  const [calls, cursors]: [Call[], Set<string>] = [[], new Set()];
  let [items, cursor]: [Item[], unknown] = [[], undefined];
  for (let pages = 1; ; pages++) {
    const offset = takesDocument(operation) ? (items[0]?.text?.length ?? 0) : items.length;
    const page = await readPage({ cursor, offset, page: pages });
    calls.push(...page.calls);
    if (page.outcome !== "ok") return { ...page, calls, pages };
    items = takesDocument(operation) ? joined([...items, ...page.result.items]) : items.concat(page.result.items);
    const data = dataOf(replyOf(page) ?? {});
    cursor = next ? (valueAt(data, next) ?? "") : pages;
    const isLast = cursor === "" || cursor === false || (more !== undefined && !valueAt(data, more));
    if (isLast || (limit && items.length >= limit))
      return {
        outcome: "ok",
        result: { ...page.result, items: pages > 1 ? items.slice(0, limit) : items },
        calls,
        pages,
      };
    const repeats = cursors.has(JSON.stringify(cursor));
    if (repeats || pages === MAX_PAGES) {
      const problem = repeats ? "repeats its cursor" : `goes on past ${MAX_PAGES} pages`;
      return { ...outcomeOf(new UnreadableReply(`${place}: the listing ${problem}`), calls), pages };
    }
    cursors.add(JSON.stringify(cursor));
  }
}

/**
 * Reads every page. Where a cursor is an offset, someone else's delete between two pages of a listing hides an entry,
 * which is no fault of the server's. So a listing is read again, until a reading has all that the one before it had.
 */
export async function readAllPages(read: PagedRead): Promise<Completed> {
  let { pages, ...all } = await walk(read);
  if (pages === 1 || !isPaged(read.operation)) return all;
  const idsOf = ({ result }: Completed): Set<string> => new Set(result.items.map(({ id }) => id));
  for (let [last, walks] = [all, 1]; all.outcome === "ok" && walks < MAX_WALKS; walks++) {
    const [{ pages: _, ...again }, seen] = [await walk(read), idsOf(all)];
    const items = [...all.result.items, ...again.result.items.filter(({ id }) => !seen.has(id))];
    all = { ...again, result: { items: again.outcome === "ok" ? items : [] }, calls: [...all.calls, ...again.calls] };
    const now = idsOf(again);
    if (last.result.items.every(({ id }) => now.has(id))) break;
    last = again;
  }
  return all;
}
