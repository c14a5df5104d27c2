import type { Brain, StoredDocument } from "../brain.js";
import { referenceBrain } from "../reference.js";
import type { FaultTable, Injection } from "./fault.js";
import { fromCopy } from "./mechanisms.js";

/** An update also changes these fields of its document. */
const alsoSetting =
  (fields: Partial<StoredDocument>): Injection =>
  ({ index }) => ({
    update: referenceBrain({ ...index, put: (domain, document) => index.put(domain, { ...document, ...fields }) })
      .update,
  });

/** One tool reads a copy of the documents that no update reaches. */
const missingUpdates =
  (tool: keyof Brain): Injection =>
  (parts) => ({ ...fromCopy(tool, () => ({}))(parts), update: parts.healthy.update });

export const UPDATES: FaultTable = {
  "update-misses-fetch": ["A fetch gives the text from before an update.", missingUpdates("fetch")],
  "update-misses-search": ["A search uses the text from before an update.", missingUpdates("search")],
  "update-misses-packs": ["A pack quotes the text from before an update.", missingUpdates("pack")],
  "update-misses-verify": ["A statement that an update replaced is still supported.", missingUpdates("verify")],
  "update-appends": [
    "An update adds its text to the old one.",
    ({ healthy, index }) => ({
      update: (args) =>
        healthy.update({ ...args, content: `${index.get(args.domain, args.source_id)?.content} ${args.content}` }),
    }),
  ],
  "update-clears-title": ["An update empties the title.", alsoSetting({ title: "" })],
  "update-clears-tags": ["An update removes the tags.", alsoSetting({ tags: [] })],
  "update-clears-metadata": ["An update removes the metadata.", alsoSetting({ metadata: {} })],
  "updates-by-prefix": [
    "An update also changes the documents whose ids start with its own.",
    ({ healthy, held }) => ({
      async update(args) {
        const alike = held(args.domain).filter(({ source_id }) => source_id.startsWith(args.source_id));
        for (const { source_id } of alike) await healthy.update({ ...args, source_id });
        return { updated: alike.length > 0 };
      },
    }),
  ],
};
