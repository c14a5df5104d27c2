import { outcomeOf, UnreadableReply } from "../contract/adapter.js";
import { type Call, type Completed, replyOf } from "../contract/history.js";
import { dataOf } from "../contract/reply.js";
import { valueAt } from "./decode.js";

const MAX_PAGES = 1000;
const MAX_WALKS = 5;

type ReadPage = (cursor?: unknown) => Promise<Completed>;

/** Follows the cursors to the last page. */
async function walk(readPage: ReadPage, next: string, place: string): Promise<Completed> {
  const pages: Completed[] = [];
  const cursors = new Set<unknown>();
  for (let cursor: unknown; ; cursors.add(cursor)) {
    const page = await readPage(cursor);
    pages.push(page);
    const calls = (): Call[] => pages.flatMap((each) => each.calls);
    if (page.outcome !== "ok") return { ...page, calls: calls() };
    cursor = valueAt(dataOf(replyOf(page) ?? {}), next) ?? "";
    if (cursor === "" || cursor === false)
      return { outcome: "ok", result: { items: pages.flatMap(({ result }) => result.items) }, calls: calls() };
    if (cursors.has(cursor) || pages.length === MAX_PAGES) {
      const problem = cursors.has(cursor) ? "repeats its cursor" : `goes on past ${MAX_PAGES} pages`;
      return outcomeOf(new UnreadableReply(`${place}: the listing ${problem}`), calls());
    }
  }
}

/**
 * Reads every page of a listing. Where a cursor is an offset, someone else's delete between two pages hides an entry,
 * which is no fault of the server's. So the pages are read again, until a reading has all that the one before it had.
 */
export async function readAllPages(readPage: ReadPage, next: string, place: string): Promise<Completed> {
  let all = await walk(readPage, next, place);
  if (all.calls.length === 1) return all;
  const idsOf = ({ result }: Completed): Set<string> => new Set(result.items.map(({ id }) => id));
  for (let [last, walks] = [all, 1]; all.outcome === "ok" && walks < MAX_WALKS; walks++) {
    const [again, seen] = [await walk(readPage, next, place), idsOf(all)];
    const items = [...all.result.items, ...again.result.items.filter(({ id }) => !seen.has(id))];
    all = { ...again, result: { items: again.outcome === "ok" ? items : [] }, calls: [...all.calls, ...again.calls] };
    const now = idsOf(again);
    if (last.result.items.every(({ id }) => now.has(id))) break;
    last = again;
  }
  return all;
}
