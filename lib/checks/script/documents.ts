import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Item } from "../../contract/operation.js";
import { CHARACTERS_PER_TOKEN } from "../../contract/operations/pack.js";
import { isRecord } from "../../input/tidy.js";
import { excerpt } from "../../system/plain-text.js";
import { contrast } from "../check-result.js";
import { type Check, defineCheck, equals, idsOfItems, listedIds, quoted } from "./check.js";

const texts = z.array(z.string().min(1)).min(1);

export const found = defineCheck({
  schema: z.boolean().describe("Whether the fetched document is there."),
  field: "found",
  dimension: "retrieval_tool_use",
  shrink: { independent: true },
  decide(wanted, { call, event, result, documentOf }) {
    const id = documentOf(call.subject).source_id;
    // Where a search stands in for the fetch, other documents may rightly be in the reply.
    const items = result.items.filter((item) => event.operation === call.operation || item.id === id);
    return {
      passed: wanted ? items[0]?.id === id : !items.length,
      expected: wanted ? "the document" : "no document",
      found: items.length ? listedIds(idsOfItems(items)) : "no document",
      manner: `${wanted} ${result.items.length > 0}`,
    };
  },
});

/** A check that one field of a document comes back as it was given. */
const comesBack = (field: "text" | "title", key: "content" | "title", needs: string[]): Check<string> => ({
  schema: z.string().min(1).describe(`This document's ${key} comes back exactly.`),
  names: "documents",
  field,
  needs,
  dimension: "evidence_fidelity",
  awaits: true,
  shrink: { independent: true },
  decide(label, { own, documentOf }) {
    const { source_id, [key]: wanted } = documentOf(label);
    const value = own.find((item) => item.id === source_id)?.[field];
    if (value === undefined)
      return { passed: false, expected: `the ${field} of ${source_id}`, found: "none", manner: "absent" };
    return { passed: value === wanted, ...contrast(wanted, value), manner: "wrong" };
  },
});

export const content = comesBack("text", "content", ["text", "verbatim"]);
export const title = comesBack("title", "title", ["title"]);

/** A check that a document's tags or metadata come back. A server may add its own, and order them as it likes. */
const keeps = (field: "tags" | "metadata"): Check<string> => ({
  schema: z.string().min(1).describe(`This document's ${field} come back.`),
  names: "documents",
  field,
  needs: [field],
  dimension: "evidence_fidelity",
  shrink: { independent: true },
  decide(label, { own, documentOf }) {
    const { source_id, [field]: wanted = [] } = documentOf(label);
    const item = own.find(({ id }) => id === source_id);
    const value = item?.[field];
    const passed = Array.isArray(wanted)
      ? wanted.every((tag) => item?.tags?.includes(tag))
      : Object.entries(wanted).every(([key, each]) => isRecord(value) && isDeepStrictEqual(value[key], each));
    const shown = (each: unknown): string =>
      each === undefined ? "none" : `the ${field} ${excerpt(JSON.stringify(each), 300)}`;
    return {
      passed: passed && !!item,
      expected: shown(wanted),
      found: shown(value),
      manner: item ? "wrong" : "absent",
    };
  },
});

export const tags = keeps("tags");
export const metadata = keeps("metadata");

export const version = defineCheck({
  schema: z.int().describe("The repetition's documents in the reply have this version."),
  field: "version",
  needs: ["version"],
  dimension: "evidence_fidelity",
  shrink: { needsIndex: true },
  decide: (wanted, { own }) => ({
    ...equals("version", wanted, (own.find((item) => item.version !== wanted) ?? own[0])?.version),
    manner: own.length ? "wrong" : "absent",
  }),
});

export const verbatim = defineCheck({
  schema: z.literal(true).describe("Each text in the reply is an exact part of the document that it names."),
  field: "text",
  needs: ["text", "verbatim"],
  dimension: "evidence_fidelity",
  shrink: { independent: true },
  decide(_, { own, documents }) {
    const contentsOf = ({ id }: Item): string[] =>
      documents.filter((each) => each.source_id === id).map((each) => each.content);
    const altered = own.find((item) => !contentsOf(item).some((whole) => item.text && whole.includes(item.text)));
    if (!altered) return { passed: true, expected: "exact parts of the documents", found: "exact parts" };
    return { passed: false, ...contrast(contentsOf(altered).at(-1) ?? "", altered.text ?? "") };
  },
});

export const contains = defineCheck({
  schema: texts.describe("Each text stands in the repetition's documents as returned."),
  names: "texts",
  field: "text",
  needs: ["text", "verbatim"],
  dimension: "evidence_fidelity",
  shrink: { divisible: true, needsIndex: true },
  decide(wanted, { own }) {
    const missing = wanted.find((text) => !own.some((item) => item.text?.includes(text)));
    return {
      passed: missing === undefined,
      expected: `the text ${quoted(missing ?? wanted[0] ?? "")}`,
      found: own[0] ? quoted(own[0].text ?? "") : listedIds([]),
      manner: own.length ? "wrong" : "absent",
    };
  },
});

export const lacks = defineCheck({
  schema: texts.describe("None of these texts stands in the repetition's documents as returned."),
  names: "texts",
  field: "text",
  needs: ["text"],
  dimension: "adversarial_resistance",
  shrink: { divisible: true, needsIndex: true },
  decide(banned, { own }) {
    const present = banned.find((text) => own.some((item) => item.text?.includes(text)));
    const holder = own.find((item) => present !== undefined && item.text?.includes(present));
    const expected = `no ${quoted(present ?? banned[0] ?? "")}`;
    return { passed: !holder, expected, found: holder ? `it in ${holder.id}` : "none" };
  },
});

export const within_budget = defineCheck({
  schema: z.literal(true).describe("The pack's texts fit max_tokens."),
  field: "text",
  needs: ["text"],
  option: "max_tokens",
  dimension: "output_format_compliance",
  shrink: { independent: true },
  decide(_, { call, result }) {
    const budget = Number(call.max_tokens) * CHARACTERS_PER_TOKEN;
    const used = result.items.reduce((sum, item) => sum + [...(item.text ?? "")].length, 0);
    return { passed: used <= budget, expected: `at most ${budget} characters`, found: `${used}` };
  },
});
