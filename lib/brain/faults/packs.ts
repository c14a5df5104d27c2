import type { ReplyOf } from "../../contract/operations/index.js";
import { CHARACTERS_PER_TOKEN } from "../../contract/operations/pack.js";
import { CANDIDATES } from "../reference.js";
import type { FaultTable, Injection } from "./fault.js";

type Items = ReplyOf<"pack">["items"];

const repacking =
  (change: (items: Items) => Items): Injection =>
  ({ healthy }) => ({ pack: async (args) => ({ items: change((await healthy.pack(args)).items) }) });

/** Packs the start of each match. `shared` is whether the items draw on one budget. */
const packingStarts =
  (shared: boolean): Injection =>
  ({ index }) => ({
    async pack({ domain, query, max_tokens }) {
      let left = max_tokens * CHARACTERS_PER_TOKEN;
      const items = index.search(domain, query, CANDIDATES).flatMap(({ source_id, content: whole }) => {
        const content = whole.slice(0, left);
        if (shared) left -= content.length;
        return content ? { source_id, content } : [];
      });
      return { items };
    },
  });

export const PACKS: FaultTable = {
  "pack-budget-per-item": ["Each item gets the whole budget.", packingStarts(false)],
  "pack-takes-the-start": ["A long document is cut to its start, wherever the evidence is.", packingStarts(true)],
  "pack-exceeds-small-budgets": [
    "A budget below 50 tokens is raised to 50.",
    ({ healthy }) => ({ pack: (args) => healthy.pack({ ...args, max_tokens: Math.max(50, args.max_tokens) }) }),
  ],
  "pack-best-match-only": ["A pack has one source, whatever room is left.", repacking((items) => items.slice(0, 1))],
  "pack-tidies-quotes": [
    "Typographic quotes and double spaces are tidied.",
    repacking((items) =>
      items.map((item) => ({ ...item, content: item.content.replace(/[“”]/g, '"').replace(/ +/g, " ") })),
    ),
  ],
  "pack-shifts-sources": [
    "Each item carries the source id of the next.",
    repacking((items) =>
      items.map((item, i) => ({ ...item, source_id: (items[(i + 1) % items.length] ?? item).source_id })),
    ),
  ],
};
