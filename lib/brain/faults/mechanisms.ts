import { setTimeout as sleep } from "node:timers/promises";
import type { ArgumentsOf } from "../../contract/operations/index.js";
import type { Brain } from "../brain.js";
import { type DocumentIndex, type Match, openIndex } from "../document-index.js";
import { referenceBrain } from "../reference.js";
import { spansOf } from "../terms.js";
import { type Injection, withIndex } from "./fault.js";

export type Rewrite = (text: string) => string;

/** More matches than any fault needs to look at. */
export const EVERY_MATCH = 10_000;

/** The gap between a read and its write: long enough for calls that were sent together to overlap. */
export const diskWait = (): Promise<void> => sleep(5);

/** Changes a field on its way in. */
export const storing =
  (rewrite: Rewrite, field: "content" | "title" | "source_id" = "content"): Injection =>
  ({ healthy }) => ({ ingest: (args) => healthy.ingest({ ...args, [field]: rewrite(args[field]) }) });

/** Changes a search's matches, before its limit is applied. */
export const listing =
  (change: (matches: Match[], args: ArgumentsOf<"search">) => Match[]): Injection =>
  ({ healthy }) => ({
    search: async (args) => ({
      results: change((await healthy.search({ ...args, limit: EVERY_MATCH })).results, args).slice(0, args.limit),
    }),
  });

/** Serves one tool from a copy of the index. `flaw` replaces the methods by which the copy is kept and read. */
export const fromCopy =
  (tool: keyof Brain, flaw: (copy: DocumentIndex, index: DocumentIndex) => Partial<DocumentIndex>): Injection =>
  ({ index }) => {
    const spare = openIndex();
    const copy = { ...spare, ...flaw(spare, index) };
    const brain = referenceBrain({
      ...index,
      put(domain, document) {
        copy.put(domain, document);
        index.put(domain, document);
      },
      remove(domain, sourceId) {
        copy.remove(domain, sourceId);
        return index.remove(domain, sourceId);
      },
    });
    return { ...brain, [tool]: referenceBrain(copy)[tool] };
  };

/** Searches an index of rewritten texts. The documents themselves stay as they are. */
export const indexing = (ofText: Rewrite, ofQuery: Rewrite = ofText): Injection =>
  fromCopy("search", (copy, index) => ({
    put: (domain, document) => copy.put(domain, { ...document, content: ofText(document.content) }),
    search: (domain, query, limit) =>
      copy.search(domain, ofQuery(query), limit).map((match) => ({ ...match, ...index.get(domain, match.source_id) })),
  }));

/** Takes two texts for duplicates when their keys are equal. */
export const duplicatesBy = (keyOf: Rewrite): Injection =>
  withIndex(({ held }) => ({
    withContent(domain, content) {
      const key = keyOf(content);
      return held(domain).find((each) => keyOf(each.content) === key);
    },
  }));

/** Takes two ids for one when their keys are equal. */
export const idsBy = (keyOf: Rewrite): Injection =>
  withIndex(({ index, held }) => {
    const storedAs = (domain: string, id: string): string =>
      held(domain).find((each) => keyOf(each.source_id) === keyOf(id))?.source_id ?? id;
    return {
      get: (domain, id) => index.get(domain, storedAs(domain, id)),
      put: (domain, document) => index.put(domain, { ...document, source_id: storedAs(domain, document.source_id) }),
      remove: (domain, id) => index.remove(domain, storedAs(domain, id)),
    };
  });

/** Checks a write against the index, waits, and then writes without checking `stale` again. */
export const checkThenWrite =
  (stale: "duplicate" | "version"): Injection =>
  ({ index }) => ({
    async ingest(args) {
      const original = index.withContent(args.domain, args.content);
      const stored = index.get(args.domain, args.source_id);
      await diskWait();
      const seen = stale === "duplicate" ? { withContent: () => original } : { get: () => stored };
      return referenceBrain({ ...index, ...seen }).ingest(args);
    },
  });

export const unchanged: Rewrite = (text) => text;
export const firstSentence: Rewrite = (text) => spansOf(text)[0]?.text ?? "";
export const withoutNegations: Rewrite = (text) => text.replace(/\b(not|never) /g, "");
