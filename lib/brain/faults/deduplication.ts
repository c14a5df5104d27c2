import { referenceBrain } from "../reference.js";
import { termsOf } from "../terms.js";
import { type FaultTable, withIndex } from "./fault.js";
import { checkThenWrite, duplicatesBy, withoutNegations } from "./mechanisms.js";

export const DEDUPLICATION: FaultTable = {
  "misses-duplicates": [
    "The same text under a new id is stored again.",
    withIndex(() => ({ withContent: () => undefined })),
  ],
  "stores-duplicates": [
    "A duplicate is reported, and stored all the same.",
    ({ healthy, index }) => ({
      async ingest(args) {
        const reply = await healthy.ingest(args);
        if (reply.duplicate_detected) await referenceBrain({ ...index, withContent: () => undefined }).ingest(args);
        return reply;
      },
    }),
  ],
  "dedup-includes-title": [
    "A copy with another title is taken for new.",
    ({ index }) => ({
      ingest(args) {
        const original = index.withContent(args.domain, args.content);
        const withContent = (): typeof original => (original?.title === args.title ? original : undefined);
        return referenceBrain({ ...index, withContent }).ingest(args);
      },
    }),
  ],
  "dedup-last-write-only": [
    "A text is compared only with the newest document.",
    withIndex(({ held }) => ({
      withContent: (domain, content) =>
        held(domain)
          .slice(-1)
          .find((each) => each.content === content),
    })),
  ],
  "dedup-race": ["Copies that arrive together are all stored.", checkThenWrite("duplicate")],
  "dedup-by-start": [
    "Texts that share 1,000 characters at the start are duplicates.",
    duplicatesBy((text) => text.slice(0, 1000)),
  ],
  "dedup-ignores-numbers": [
    "Texts that differ in a number are duplicates.",
    duplicatesBy((text) => text.replace(/\b\d+\b/g, "0")),
  ],
  "dedup-ignores-signs": [
    "Texts that differ in punctuation or a sign are duplicates.",
    duplicatesBy((text) => termsOf(text).join(" ")),
  ],
  "dedup-ignores-negation": ['Texts that differ in a "not" are duplicates.', duplicatesBy(withoutNegations)],
  "dedup-ignores-order": [
    "Texts with the same words in another order are duplicates.",
    duplicatesBy((text) => text.split(" ").sort().join(" ")),
  ],
};
