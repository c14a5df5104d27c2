import type { Brain } from "../brain.js";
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
  "refuses-writes-during-search": [
    "A write that arrives while a search is running is refused.",
    ({ healthy }) => {
      let searching = 0;
      return {
        async search(args) {
          searching++;
          await diskWait();
          searching--;
          return healthy.search(args);
        },
        async ingest(args) {
          if (searching) throw new Error("cannot commit: statements in progress");
          return healthy.ingest(args);
        },
      };
    },
  ],
  "ignores-unversioned-writes": [
    "A new text with no version number, under a stored id, is acknowledged and dropped.",
    ({ healthy, index }) => ({
      ingest: async (args) =>
        args.version === undefined && index.get(args.domain, args.source_id)
          ? { source_id: args.source_id, duplicate_detected: false }
          : healthy.ingest(args),
    }),
  ],
  "caches-searches": [
    "A search that was made before gets the same reply, whatever was written since.",
    ({ healthy }) => {
      const replies = new Map<string, ReturnType<Brain["search"]>>();
      return {
        search(args) {
          const reply = replies.get(JSON.stringify(args)) ?? healthy.search(args);
          replies.set(JSON.stringify(args), reply);
          return reply;
        },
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
