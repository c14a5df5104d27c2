import { CHARACTERS_PER_TOKEN } from "../contract/operations/pack.js";
import type { Brain } from "./brain.js";
import type { DocumentIndex } from "./document-index.js";
import { packFor } from "./pack.js";
import { verifyClaim } from "./verify.js";

/** How many of the best matches a pack or a verification looks at. */
export const CANDIDATES = 20;

export const LIST_PAGE = 20;

/** The healthy brain. No method waits between a read and its write, so parallel calls cannot interleave. */
export function referenceBrain(index: DocumentIndex): Brain {
  return {
    ingest: async ({ source_id, content, title, version: given, tags, metadata, domain }) =>
      index.atomically("writes", () => {
        const stored = index.get(domain, source_id);
        const version = given ?? stored?.version ?? 1;
        const original = stored
          ? stored.version === version && stored.content === content && stored
          : index.withContent(domain, content);
        if (original) return { source_id, duplicate_detected: true, duplicate_of: original.source_id };
        if (!stored || version >= stored.version)
          index.put(domain, { source_id, title, content, version, tags, metadata });
        return { source_id, duplicate_detected: false };
      }),
    async search({ query, limit, tags = [], domain }) {
      const matches = index.search(domain, query, tags.length ? Number.POSITIVE_INFINITY : limit);
      return { results: matches.filter((match) => tags.every((tag) => match.tags?.includes(tag))).slice(0, limit) };
    },
    async fetch({ source_id, domain }) {
      const document = index.get(domain, source_id);
      return document ? { found: true, ...document } : { found: false };
    },
    pack: async ({ query, max_tokens, domain }) =>
      packFor(query, index.search(domain, query, CANDIDATES), max_tokens * CHARACTERS_PER_TOKEN),
    verify: async ({ claim, strictness, domain }) =>
      verifyClaim(claim, strictness === "high", (sentence) => index.search(domain, sentence, CANDIDATES)),
    delete: async ({ source_id, domain }) => ({ deleted: index.remove(domain, source_id) }),

    update: async ({ source_id, content, domain }) =>
      index.atomically("writes", () => {
        const stored = index.get(domain, source_id);
        if (stored) index.put(domain, { ...stored, content });
        return { updated: stored !== undefined };
      }),

    async list({ cursor, domain }) {
      const ids = index.ids(domain, cursor, LIST_PAGE + 1);
      return { source_ids: ids.slice(0, LIST_PAGE), next: ids.length > LIST_PAGE ? ids[LIST_PAGE - 1] : undefined };
    },
  };
}
