import type { Brain } from "../brain.js";
import { referenceBrain } from "../reference.js";
import { type FaultTable, type Injection, type Parts, withIndex } from "./fault.js";

const domainsOf = ({ held }: Parts): string[] => [...new Set(held().map((each) => each.domain))];

/** One tool also reads the domains that `reaches` allows. */
const leaking =
  (tool: keyof Brain, reaches: (from: string, to: string) => boolean = () => true): Injection =>
  (parts) => {
    const { index } = parts;
    const reached = (from: string): string[] => [
      ...new Set([from, ...domainsOf(parts).filter((to) => reaches(from, to))]),
    ];
    const brain = referenceBrain({
      ...index,
      get: (domain, id) =>
        reached(domain)
          .map((each) => index.get(each, id))
          .find(Boolean),
      search: (domain, query, limit) =>
        reached(domain)
          .flatMap((each) => index.search(each, query, limit))
          .slice(0, limit),
    });
    return { [tool]: brain[tool] };
  };

export const ISOLATION: FaultTable = {
  "search-matches-domain-prefix": [
    "A search also covers the domains whose names start with its own.",
    leaking("search", (from, to) => to.startsWith(from)),
  ],
  "fetch-crosses-domains": ["A fetch finds an id in any domain.", leaking("fetch")],
  "packs-cross-domains": ["A pack quotes every domain.", leaking("pack")],
  "verify-crosses-domains": ["A claim is supported by any domain.", leaking("verify")],
  "list-crosses-domains": [
    "A listing has the ids of every domain.",
    ({ held }) => ({ list: async () => ({ source_ids: held().map(({ source_id }) => source_id) }) }),
  ],
  "delete-crosses-domains": [
    "A delete removes its id from every domain.",
    withIndex((parts) => ({
      remove: (_, id) => domainsOf(parts).filter((each) => parts.index.remove(each, id)).length > 0,
    })),
  ],
  "write-crosses-domains": [
    "A write takes its id away from every other domain.",
    withIndex((parts) => ({
      put(domain, document) {
        for (const each of domainsOf(parts)) parts.index.remove(each, document.source_id);
        parts.index.put(domain, document);
      },
    })),
  ],
  "dedup-crosses-domains": [
    "A text that another domain holds is refused as a duplicate.",
    withIndex(({ held }) => ({ withContent: (_, content) => held().find((each) => each.content === content) })),
  ],
  "limits-before-domain": [
    "A search takes the best matches of all domains, and only then keeps its own.",
    (parts) => ({
      async search(args) {
        const { domain, query, limit } = args;
        const foreign = domainsOf(parts).flatMap((each) =>
          each === domain ? [] : parts.index.search(each, query, limit),
        );
        const { results } = await parts.healthy.search(args);
        return { results: results.slice(0, Math.max(0, limit - foreign.length)) };
      },
    }),
  ],
};
