import type { Brain, StoredDocument } from "../brain.js";
import { type FaultTable, type Injection, withIndex } from "./fault.js";
import { checkThenWrite, fromCopy } from "./mechanisms.js";

/** Lets `replaces` decide whether a write to a stored id takes effect. */
const replacingWhen =
  (replaces: (next: StoredDocument, stored: StoredDocument) => boolean): Injection =>
  ({ healthy, index }) => ({
    async ingest(args) {
      const { domain, source_id, title, content } = args;
      const stored = index.get(domain, source_id);
      const next = { source_id, title, content, version: args.version ?? stored?.version ?? 1 };
      if (!stored || next.version === stored.version) return healthy.ingest(args);
      if (replaces(next, stored)) index.put(domain, next);
      return { source_id, duplicate_detected: false };
    },
  });

/** One tool reads a copy in which each version has a row of its own, until the document is deleted. */
const keepingOldVersions = (tool: keyof Brain): Injection =>
  fromCopy(tool, (copy) => {
    const rows = new Map<string, string[]>();
    return {
      put(domain, document) {
        const [place, row] = [`${domain} ${document.source_id}`, `${document.version} ${document.source_id}`];
        rows.set(place, [...(rows.get(place) ?? []), row]);
        copy.put(domain, { ...document, source_id: row });
      },
      remove: (domain, id) => (rows.get(`${domain} ${id}`) ?? []).filter((row) => copy.remove(domain, row)).length > 0,
      search: (domain, query, limit) =>
        copy
          .search(domain, query, limit)
          .map((match) => ({ ...match, source_id: match.source_id.replace(/^\S+ /, "") })),
    };
  });

export const VERSIONS: FaultTable = {
  "last-write-wins": ["A lower version that arrives later replaces a higher one.", replacingWhen(() => true)],
  "versions-as-text": [
    "Versions are compared as text, so 10 is lower than 9.",
    replacingWhen((next, stored) => `${next.version}` > `${stored.version}`),
  ],
  "skips-unchanged-versions": [
    "A higher version with the same text is not recorded.",
    replacingWhen((next, stored) => next.version > stored.version && next.content !== stored.content),
  ],
  "version-race": ["Of versions that arrive together, the last to land wins.", checkThenWrite("version")],
  "update-keeps-title": [
    "A new version keeps the old title.",
    withIndex(({ index }) => ({
      put: (domain, next) => index.put(domain, { ...next, title: (index.get(domain, next.source_id) ?? next).title }),
    })),
  ],
  "update-skips-index": [
    "Search goes on using a document's first version.",
    fromCopy("search", (copy) => ({
      put: (domain, document) => copy.put(domain, copy.get(domain, document.source_id) ?? document),
    })),
  ],
  "old-versions-in-search": ["Search also returns replaced versions.", keepingOldVersions("search")],
  "old-versions-in-packs": ["Packs also quote replaced versions.", keepingOldVersions("pack")],
  "old-versions-verify": ["A replaced statement is still supported.", keepingOldVersions("verify")],
  "old-text-is-duplicate": [
    "The text of a replaced version is refused as a duplicate.",
    withIndex(({ index }) => {
      const replaced = new Map<string, StoredDocument>();
      return {
        put(domain, document) {
          const old = index.get(domain, document.source_id);
          if (old) replaced.set(`${domain} ${old.content}`, old);
          index.put(domain, document);
        },
        withContent: (domain, content) => index.withContent(domain, content) ?? replaced.get(`${domain} ${content}`),
      };
    }),
  ],
};
