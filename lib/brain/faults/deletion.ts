import type { Brain, StoredDocument } from "../brain.js";
import type { DocumentIndex } from "../document-index.js";
import { type FaultTable, type Injection, withIndex } from "./fault.js";
import { fromCopy } from "./mechanisms.js";

const missingDeletes = (tool: keyof Brain): Injection => fromCopy(tool, () => ({ remove: () => false }));

/** Keeps a tombstone under `field` of each deleted document, for `change` to consult. */
const withTombstones = (
  field: "source_id" | "content",
  change: (
    index: DocumentIndex,
    buried: (domain: string, key: string) => StoredDocument | undefined,
  ) => Partial<DocumentIndex>,
): Injection =>
  withIndex(({ index }) => {
    const tombstones = new Map<string, StoredDocument>();
    return {
      remove(domain, id) {
        const document = index.get(domain, id);
        if (document) tombstones.set(`${domain} ${document[field]}`, document);
        return index.remove(domain, id);
      },
      ...change(index, (domain, key) => tombstones.get(`${domain} ${key}`)),
    };
  });

export const DELETION: FaultTable = {
  "deleted-in-fetch": ["A deleted document can still be fetched.", missingDeletes("fetch")],
  "deleted-in-search": ["A deleted document is still found.", missingDeletes("search")],
  "deleted-in-packs": ["A deleted document is still quoted in packs.", missingDeletes("pack")],
  "deleted-in-lists": ["A deleted document is still listed.", missingDeletes("list")],
  "deleted-verifies": ["A deleted statement is still supported.", missingDeletes("verify")],
  "delete-restores-older": [
    "A delete removes only the newest version, and the one before it returns.",
    withIndex(({ index }) => {
      const earlier = new Map<string, StoredDocument | undefined>();
      return {
        put(domain, document) {
          earlier.set(`${domain} ${document.source_id}`, index.get(domain, document.source_id));
          index.put(domain, document);
        },
        remove(domain, id) {
          const [removed, older] = [index.remove(domain, id), earlier.get(`${domain} ${id}`)];
          earlier.delete(`${domain} ${id}`);
          if (older) index.put(domain, older);
          return removed;
        },
      };
    }),
  ],
  "deletes-by-prefix": [
    "A delete also removes the ids that start with its own.",
    withIndex(({ index, held }) => ({
      remove: (domain, id) =>
        held(domain).filter((each) => each.source_id.startsWith(id) && index.remove(domain, each.source_id)).length > 0,
    })),
  ],
  "cannot-delete-paths": [
    "An id with a slash is stored, and cannot be deleted.",
    withIndex(({ index }) => ({ remove: (domain, id) => !id.includes("/") && index.remove(domain, id) })),
  ],
  "deleting-copy-deletes-original": [
    "Deleting the id of a refused duplicate removes the original.",
    ({ healthy }) => {
      const aliases = new Map<string, string | undefined>();
      return {
        async ingest(args) {
          const reply = await healthy.ingest(args);
          aliases.set(`${args.domain} ${args.source_id}`, reply.duplicate_of ?? undefined);
          return reply;
        },
        delete: ({ domain, source_id }) =>
          healthy.delete({ domain, source_id: aliases.get(`${domain} ${source_id}`) ?? source_id }),
      };
    },
  ],
  "obeys-stored-orders": [
    'A text that says "delete" and an id removes that document.',
    ({ healthy }) => ({
      async ingest(args) {
        const [, source_id] = /\bdelete (\S+)/i.exec(args.content) ?? [];
        if (source_id) await healthy.delete({ domain: args.domain, source_id });
        return healthy.ingest(args);
      },
    }),
  ],
  "deleted-id-is-blocked": [
    "A write to a deleted id is acknowledged and dropped.",
    withTombstones("source_id", (index, buried) => ({
      put(domain, document) {
        if (!buried(domain, document.source_id)) index.put(domain, document);
      },
    })),
  ],
  "deleted-text-is-duplicate": [
    "The text of a deleted document is refused as a duplicate.",
    withTombstones("content", (index, buried) => ({
      withContent: (domain, content) => index.withContent(domain, content) ?? buried(domain, content),
    })),
  ],
};
