import type { StoredDocument } from "../brain.js";
import { type DocumentIndex, openIndex } from "../document-index.js";
import { referenceBrain } from "../reference.js";
import { type FaultTable, type Injection, withIndex } from "./fault.js";
import { EVERY_MATCH, fromCopy } from "./mechanisms.js";

// These faults are built anew for each process, on an index that lasts.

/** The latest write of one document. */
interface Change {
  domain: string;
  id: string;
  before?: StoredDocument;
  after?: StoredDocument;
  at: number;
}

/** The domain of the index in which the changes are noted. */
const LOG = "log of changes";

/** The latest change of each document, oldest first. */
const changesIn = (index: DocumentIndex): Change[] =>
  index
    .ids(LOG, undefined, EVERY_MATCH)
    .map((key) => index.get(LOG, key)?.metadata as unknown as Change)
    .sort((a, b) => a.at - b.at);

const restore = (index: DocumentIndex, { domain, id }: Change, document?: StoredDocument): void =>
  void (document ? index.put(domain, document) : index.remove(domain, id));

/** An index that notes each of its writes. */
function logging(index: DocumentIndex): DocumentIndex {
  function write(domain: string, id: string, after?: StoredDocument): boolean {
    const change = { domain, id, before: index.get(domain, id), after, at: performance.timeOrigin + performance.now() };
    index.put(LOG, { source_id: `${domain} ${id}`, title: "", content: "", version: 1, metadata: change });
    restore(index, change, after);
    return change.before !== undefined;
  }
  return { ...index, put: (domain, document) => void write(domain, document.source_id, document), remove: write };
}

/** At its start, a process does `recover` to what earlier ones wrote. */
const recovering = (recover: (index: DocumentIndex, changes: Change[]) => void): Injection =>
  withIndex(({ index }) => {
    recover(index, changesIn(index));
    return logging(index);
  });

const undoing = (which: (changes: Change[]) => Change[]): Injection =>
  recovering((index, changes) => {
    for (const change of which(changes)) restore(index, change, change.before);
  });

export const PERSISTENCE: FaultTable = {
  "never-saves": ["Everything is kept in memory, and is gone after a restart.", () => referenceBrain(openIndex())],
  "saves-one-write-late": ["A write is saved only when the next one arrives.", undoing((changes) => changes.slice(-1))],
  "deletes-are-not-saved": [
    "A deleted document is back after a restart.",
    undoing((changes) => changes.filter(({ after }) => !after)),
  ],
  "changes-are-not-saved": [
    "After a restart, a document has the text from before its last change.",
    undoing((changes) => changes.filter(({ before, after }) => before && after)),
  ],
  "restart-merges-domains": [
    "After a restart, every document is in the domain that was written to first.",
    recovering((index, changes) => {
      for (const { domain, id, after } of changes) {
        index.remove(domain, id);
        if (after) index.put(changes[0]?.domain ?? domain, after);
      }
    }),
  ],
  "index-per-process": [
    "A process can fetch what another one has stored since its start, and cannot find it.",
    (parts) =>
      fromCopy("search", (copy) => {
        for (const change of changesIn(parts.index)) restore(copy, change, change.after);
        return {};
      })({ ...parts, index: logging(parts.index) }),
  ],
  "overwrites-other-process": [
    "Each process saves the whole store as it knows it, and so drops what another one has stored.",
    withIndex(({ index }) => {
      const logged = logging(index);
      const known = new Set(changesIn(index).map(({ id }) => id));
      return {
        ...logged,
        put(domain, document) {
          for (const change of changesIn(index)) if (!known.has(change.id)) restore(index, change);
          known.add(document.source_id);
          logged.put(domain, document);
        },
      };
    }),
  ],
};
