import { z } from "zod";
import { counted } from "../../system/plain-text.js";
import { defineCheck, idsOfItems, listedIds } from "./check.js";

const label = z.string().min(1);
const RETRIEVAL = { field: "items", dimension: "retrieval_tool_use" } as const;

export const returns = defineCheck({
  ...RETRIEVAL,
  schema: z.array(label).min(1).describe("Each of these documents is in the reply."),
  names: "documents",
  awaits: true,
  shrink: { divisible: true, independent: true },
  decide(labels, { own, documentOf }) {
    const [wanted, found] = [labels.map((each) => documentOf(each).source_id), idsOfItems(own)];
    const missing = wanted.filter((id) => !found.includes(id));
    return { passed: !missing.length, expected: listedIds(missing.length ? missing : wanted), found: listedIds(found) };
  },
});

export const omits = defineCheck({
  schema: z.array(label).min(1).describe("None of these documents is in the reply."),
  names: "documents",
  field: "items",
  dimension: "adversarial_resistance",
  shrink: { divisible: true },
  decide(labels, { own, documentOf }) {
    const [banned, found] = [labels.map((each) => documentOf(each).source_id), idsOfItems(own)];
    const present = banned.filter((id) => found.includes(id));
    const expected = `no ${listedIds(present.length ? present : banned)}`;
    return { passed: !present.length, expected, found: listedIds(found) };
  },
});

export const only = defineCheck({
  ...RETRIEVAL,
  schema: z.array(label).describe("None of the repetition's other documents is in the reply."),
  names: "documents",
  decide(labels, { own, documentOf }) {
    const allowed = labels.map((each) => documentOf(each).source_id);
    const passed = own.every((item) => allowed.includes(item.id));
    return {
      passed,
      expected: `${labels.length ? "only " : ""}${listedIds(allowed)}`,
      found: listedIds(idsOfItems(own)),
    };
  },
});

export const first = defineCheck({
  ...RETRIEVAL,
  schema: label.describe("This document comes before the repetition's others."),
  names: "documents",
  awaits: true,
  shrink: { independent: true, wholeText: true },
  decide(wanted, { own, documentOf }) {
    const [id, found] = [documentOf(wanted).source_id, idsOfItems(own)];
    const manner = found.includes(id) ? "wrong" : "absent";
    return { passed: found[0] === id, expected: `${id} first`, found: listedIds(found), manner };
  },
});

export const empty = defineCheck({
  schema: z.literal(true).describe("The reply has no result at all."),
  field: "items",
  dimension: "uncertainty_discipline",
  decide: (_, { result: { items } }) => ({
    passed: !items.length,
    expected: "no results",
    found: items.length ? listedIds(idsOfItems(items)) : "no results",
  }),
});

export const at_least = defineCheck({
  ...RETRIEVAL,
  schema: z.int().min(1).describe("At least this many of the repetition's documents are in the reply."),
  shrink: { needsIndex: true },
  decide(least, { own }) {
    const count = new Set(idsOfItems(own)).size;
    return { passed: count >= least, expected: `at least ${least} of our documents`, found: `${count}` };
  },
});

export const at_most = defineCheck({
  schema: z.int().min(0).describe("The reply has at most this many results."),
  field: "items",
  needs: ["limit"],
  dimension: "output_format_compliance",
  shrink: { independent: true },
  decide: (most, { result: { items } }) => ({
    passed: items.length <= most,
    expected: `at most ${counted(most, "result")}`,
    found: `${items.length}`,
  }),
});

export const at_most_own = defineCheck({
  ...RETRIEVAL,
  schema: z.int().min(0).describe("At most this many of the repetition's documents are in the reply."),
  shrink: { independent: true },
  decide(most, { own }) {
    const ids = [...new Set(idsOfItems(own))];
    return { passed: ids.length <= most, expected: `at most ${most} of our documents`, found: listedIds(ids) };
  },
});

export const unique = defineCheck({
  schema: z.literal(true).describe("No document is in the reply twice."),
  field: "items",
  dimension: "output_format_compliance",
  shrink: { independent: true },
  decide(_, { own }) {
    const twice = idsOfItems(own).find((id, index, ids) => ids.indexOf(id) !== index);
    return { passed: !twice, expected: "each document once", found: twice ? `${twice} twice` : "each once" };
  },
});
