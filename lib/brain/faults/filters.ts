import type { FaultTable, Injection } from "./fault.js";
import { EVERY_MATCH } from "./mechanisms.js";

/** Lets `keeps` decide which matches of a search by tags are returned. `early` applies the limit before it. */
const filtering =
  (keeps: (has: string[], wanted: string[]) => boolean, early = false): Injection =>
  ({ index }) => ({
    async search({ domain, query, limit, tags }) {
      const matches = index.search(domain, query, early ? limit : EVERY_MATCH);
      return { results: matches.filter((match) => !tags?.length || keeps(match.tags ?? [], tags)).slice(0, limit) };
    },
  });

export const FILTERS_BY_TAG: FaultTable = {
  "ignores-tags": ["A search by tags returns every match.", filtering(() => true)],
  "matches-any-tag": [
    "One of the tags of a search is enough.",
    filtering((has, wanted) => wanted.some((tag) => has.includes(tag))),
  ],
  "tags-match-by-substring": [
    "A tag also matches the longer tags that hold it.",
    filtering((has, wanted) => wanted.every((tag) => has.join().includes(tag))),
  ],
  "limits-before-tags": [
    "A search takes the best matches, and only then keeps those with the tags.",
    filtering((has, wanted) => wanted.every((tag) => has.includes(tag)), true),
  ],
};
