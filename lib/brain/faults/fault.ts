import type { Brain, StoredDocument } from "../brain.js";
import type { DocumentIndex } from "../document-index.js";
import { referenceBrain } from "../reference.js";

/** A stored document, with its domain. */
export type Held = StoredDocument & { domain: string };

/** What a fault is built from. */
export interface Parts {
  index: DocumentIndex;
  /** The healthy brain on that index. */
  healthy: Brain;
  /** What the index holds in one domain or in all, oldest first. */
  held(domain?: string): Held[];
}

/** Returns the tools that behave otherwise than the healthy brain's. */
export type Injection = (parts: Parts) => Partial<Brain>;

/** One promise's faults by name: what a user would notice, and how it comes about. */
export type FaultTable = Record<string, [summary: string, inject: Injection]>;

/** The healthy tools, on an index with some methods replaced. */
export const withIndex =
  (change: (parts: Parts) => Partial<DocumentIndex>): Injection =>
  (parts) =>
    referenceBrain({ ...parts.index, ...change(parts) });

export function inject(injection: Injection, plain: DocumentIndex): Brain {
  const documents = new Map<string, Held>();
  const index: DocumentIndex = {
    ...plain,
    put(domain, document) {
      documents.set(JSON.stringify([domain, document.source_id]), { ...document, domain });
      plain.put(domain, document);
    },
    remove(domain, sourceId) {
      documents.delete(JSON.stringify([domain, sourceId]));
      return plain.remove(domain, sourceId);
    },
  };
  const healthy = referenceBrain(index);
  const held = (domain?: string): Held[] =>
    [...documents.values()].filter((each) => domain === undefined || each.domain === domain);
  return { ...healthy, ...injection({ index, healthy, held }) };
}
