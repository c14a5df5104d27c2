import { type FaultTable, type Injection, withIndex } from "./fault.js";
import { diskWait, EVERY_MATCH } from "./mechanisms.js";

/** Searches only the rows that `window` picks from a domain's, which it is given oldest first. */
const scanning = (window: (ids: string[]) => string[]): Injection =>
  withIndex(({ index, held }) => ({
    search(domain, query, limit) {
      const scanned = new Set(window(held(domain).map((each) => each.source_id)));
      const matches = index.search(domain, query, EVERY_MATCH);
      return matches.filter((match) => scanned.has(match.source_id)).slice(0, limit);
    },
  }));

export const DURABILITY: FaultTable = {
  "loses-parallel-writes": [
    "Of writes that overlap, all are acknowledged and only the last is kept.",
    ({ healthy }) => {
      let latest = 0;
      return {
        async ingest(args) {
          const mine = ++latest;
          await diskWait();
          return mine === latest ? healthy.ingest(args) : { source_id: args.source_id, duplicate_detected: false };
        },
      };
    },
  ],
  "skips-indexing-when-busy": [
    "A write that arrives during another can be fetched, and is never indexed.",
    ({ healthy }) => {
      const unindexed = new Set<string>();
      let writing = 0;
      return {
        async ingest(args) {
          if (writing++) unindexed.add(args.source_id);
          else unindexed.delete(args.source_id);
          await diskWait();
          writing--;
          return healthy.ingest(args);
        },
        search: async (args) => ({
          results: (await healthy.search(args)).results.filter((each) => !unindexed.has(each.source_id)),
        }),
      };
    },
  ],
  "overwrites-same-title": [
    "A document replaces any other that has its title.",
    withIndex(({ index, held }) => ({
      put(domain, document) {
        for (const other of held(domain)) if (other.title === document.title) index.remove(domain, other.source_id);
        index.put(domain, document);
      },
    })),
  ],
  "lists-first-page": [
    "A listing gives no cursor, and so ends after its first page.",
    ({ healthy }) => ({ list: async (args) => ({ source_ids: (await healthy.list(args)).source_ids }) }),
  ],
  "list-skips-at-pages": [
    "Each page of a listing but the first lacks its first id.",
    ({ healthy }) => ({
      async list(args) {
        const page = await healthy.list(args);
        return { ...page, source_ids: page.source_ids.slice(args.cursor ? 1 : 0) };
      },
    }),
  ],
  "searches-newest-rows": ["Only a domain's 20 newest documents are searched.", scanning((ids) => ids.slice(-20))],
  "searches-first-page": ["Only a domain's 20 oldest documents are searched.", scanning((ids) => ids.slice(0, 20))],
};
