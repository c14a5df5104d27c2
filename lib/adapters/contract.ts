import { CONTRACT_TOOLS, type Operation } from "../config/operations.js";
import type { Mapping, Profile } from "./profile.js";

const same = (...names: string[]): Record<string, string> => ({
  ...Object.fromEntries(names.map((name) => [name, `{{${name}}}`])),
  domain: "{{namespace}}",
});

const DOCUMENT = { id: "source_id", text: "content", title: "title", version: "version" };

const mapping = (operation: Operation, rest: Omit<Mapping, "tool" | "when">): Mapping => ({
  tool: CONTRACT_TOOLS[operation],
  when: {},
  ...rest,
});

/** The brain contract, written as a profile would write it. */
const CONTRACT: Record<Operation, Mapping> = {
  ingest: mapping("ingest", {
    args: same("source_id", "content", "title", "version"),
    fields: { duplicate: "duplicate_detected", duplicate_of: "duplicate_of" },
  }),
  search: mapping("search", { args: same("query", "limit"), items: "results", fields: DOCUMENT }),
  fetch: mapping("fetch", { args: same("source_id"), fields: { ...DOCUMENT, found: "found" } }),
  pack: mapping("pack", {
    args: same("query", "max_tokens"),
    items: "items",
    fields: { id: "source_id", text: "content" },
  }),
  verify: mapping("verify", {
    args: same("claim", "strictness"),
    fields: { status: "answer_status", confidence: "confidence", ids: "source_ids", unsupported: "unsupported_claims" },
  }),
  delete: mapping("delete", { args: same("source_id"), fields: { deleted: "deleted" } }),
};

export type Mappings = Partial<Record<Operation, Mapping>>;

/** The operations that a server offers: its profile's, or those of the contract whose tools it lists. */
export function mappingsOf(profile: Profile, tools: { name: string }[]): Mappings {
  if (profile.ops) return profile.ops;
  return Object.fromEntries(Object.entries(CONTRACT).filter(([, { tool }]) => tools.some(({ name }) => name === tool)));
}
