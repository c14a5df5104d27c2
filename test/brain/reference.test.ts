import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { callMethod } from "../../lib/adapters/methods.js";
import { openIndex } from "../../lib/brain/document-index.js";
import { referenceBrain } from "../../lib/brain/reference.js";
import { OPERATION_NAMES } from "../../lib/contract/operations/index.js";

/** A healthy brain that holds `documents`, called as a client calls it. */
async function brainWith(documents = {}) {
  const healthy = referenceBrain(openIndex());
  const tools = OPERATION_NAMES.map((operation) => [
    operation,
    async (args) => {
      const { isError, content } = await callMethod(healthy, operation, args);
      if (isError) throw new Error(content[0].text);
      return JSON.parse(content[0].text);
    },
  ]);
  const brain = Object.fromEntries(tools);
  brain.ids = async (query, rest?) => (await brain.search({ query, ...rest })).results.map((each) => each.source_id);
  brain.status = async (claim, rest?) => (await brain.verify({ claim, ...rest })).answer_status;
  for (const [source_id, content] of Object.entries(documents)) await brain.ingest({ source_id, content });
  return brain;
}

const holds = (property, numRuns = 100) => fc.assert(property, { seed: 6, numRuns });
const anyText = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" }), fc.string());

test("durability: 200 writes made at once can each be fetched and found", async () => {
  const brain = await brainWith();
  const ids = Array.from({ length: 200 }, (_, i) => `w${i}x`);
  await Promise.all(ids.map((source_id) => brain.ingest({ source_id, content: `Note ${source_id}` })));
  for (const source_id of ids) {
    expect(await brain.fetch({ source_id })).toMatchObject({ found: true });
    expect(await brain.ids(source_id)).toEqual([source_id]);
  }
});

describe("fidelity", () => {
  test("any id, title and content come back exactly", async () => {
    const brain = await brainWith();
    await holds(
      fc.asyncProperty(anyText.filter(Boolean), anyText, anyText, async (source_id, title, content) => {
        await brain.ingest({ source_id, title, content });
        expect(await brain.fetch({ source_id })).toEqual({ found: true, source_id, title, content, version: 1 });
        await brain.delete({ source_id });
      }),
    );
  });

  test.each(["a_1", "A-1", "a-", "a-%", "a-1 ", "a-1\0", "a\u20111"])("the id a-1 is not %j", async (source_id) => {
    const brain = await brainWith({ "a-1": "text" });
    expect(await brain.fetch({ source_id })).toEqual({ found: false });
    expect(await brain.delete({ source_id })).toEqual({ deleted: false });
  });
});

test.each([
  ["Die Straße", "STRASSE"],
  ["ΟΔΟΣ", "οδος"],
  ["İzmir", "izmir"],
  ["cafe\u0301", "CAFÉ"],
  ["Made of Velcrix™ tape", "velcrix"],
  ["As Morvath² shows", "morvath"],
  ["我的黑猫很胖", "猫"],
  ["型号Zorblat的泵", "zorblat"],
  ["ภาษาไทยง่ายมาก", "ไทย"],
  ["call retry_policy()", "policy"],
  ["to be or not to be", "to be"],
  [`${"hay ".repeat(50_000)}needle`, "needle"],
])("recall: text %# is found by its word", async (content, query) => {
  expect(await (await brainWith({ a: content, b: "Something else" })).ids(query)).toEqual(["a"]);
});

describe("precision", () => {
  const documents = { red: "red barge", order: "barge old red", phrase: "old red barge", heart: "☀️ day" };

  test("the phrase comes before its words, and those before a part of them", async () => {
    const brain = await brainWith(documents);
    expect(await brain.ids("old red barge")).toEqual(["phrase", "order", "red"]);
    expect(await brain.ids("old red barge", { limit: 1 })).toEqual(["phrase"]);
  });

  test.each(["zebra", "", "*", "%", '"', "bar*", "❤️"])("%j matches nothing", async (query) => {
    expect(await (await brainWith(documents)).ids(query)).toEqual([]);
  });

  test("nothing that follows a word in a query hides its document", async () => {
    const brain = await brainWith(documents);
    const syntax = fc.array(fc.constantFrom(...'" ( ) * - NOT AND NEAR ^ : words: \\ \0'.split(" ")));
    await holds(
      fc.asyncProperty(
        fc.oneof(
          anyText,
          syntax.map((parts) => parts.join(" ")),
        ),
        async (rest) => {
          expect(await brain.ids(`day ${rest}`)).toContain("heart");
        },
      ),
    );
  });
});

test("deduplication, versions, deletion and isolation hold over any series of writes", async () => {
  const [ids, texts, domains] = [
    ["a", "b", "c"],
    ["ore1", "ore2", "ore3"],
    ["d", "d2"],
  ];
  const write = fc.record({
    source_id: fc.constantFrom(...ids),
    domain: fc.constantFrom(...domains),
    content: fc.constantFrom(...texts, undefined),
    version: fc.constantFrom(1, 2, 10),
  });
  const property = fc.asyncProperty(fc.array(write, { minLength: 5, maxLength: 20 }), async (writes) => {
    const brain = await brainWith();
    const model = { d: {}, d2: {} };
    for (const { source_id, domain, content, version } of writes) {
      const held = model[domain];
      if (!content) {
        expect(await brain.delete({ source_id, domain })).toEqual({ deleted: source_id in held });
        delete held[source_id];
        continue;
      }
      const reply = await brain.ingest({ source_id, domain, content, version });
      const isCopy = !held[source_id] && Object.values(held).some((each) => each.content === content);
      if (!held[source_id]) expect(reply.duplicate_detected).toBe(isCopy);
      if (!isCopy && version >= (held[source_id]?.version ?? 0)) held[source_id] = { content, version };
    }
    for (const domain of domains) {
      for (const source_id of ids)
        expect(await brain.fetch({ source_id, domain })).toMatchObject(model[domain][source_id] ?? { found: false });
      for (const text of texts) {
        const holders = ids.filter((id) => model[domain][id]?.content === text);
        const { items } = await brain.pack({ query: text, domain });
        expect((await brain.ids(text, { domain })).sort()).toEqual(holders);
        expect(items.map((item) => item.source_id).sort()).toEqual(holders);
        expect((await brain.verify({ claim: text, domain })).source_ids.sort()).toEqual(holders);
      }
    }
  });
  await holds(property, 40);
});

test("isolation: what another domain holds does not even change a score", async () => {
  const brain = await brainWith({ a: "amber lamp" });
  const before = await brain.search({ query: "amber" });
  await brain.ingest({ source_id: "b", content: "amber ring", domain: "other" });
  expect(await brain.search({ query: "amber" })).toEqual(before);
});

describe("verification", () => {
  const documents = {
    press:
      "It was built long ago. The Kelvar press prints 4,400 large sheets every day. The Dorn press prints 12 sheets.",
    well: "The Orsk well isn't safe, but the Brel well is safe.",
    family: "The son of Mirek is 5. Tolva has debts of 3 million. Anka is paid by Borin.",
  };

  test.each([
    ["The Kelvar press prints 4,400 large sheets every day.", "press"],
    ["the kelvar press prints 4400 large sheets", "press"],
    ["The Orsk well is not safe.", "well"],
    ["The Brel well is safe.", "well"],
    ["The son of Mirek is 5.", "family"],
    ["Tolva has debts of 3 million.", "family"],
  ])("%j is supported, and its source cited", async (claim, source) => {
    expect(await (await brainWith(documents)).verify({ claim, strictness: "high" })).toEqual({
      answer_status: "supported",
      confidence: "high",
      source_ids: [source],
      unsupported_claims: [],
    });
  });

  test.each([
    "The Kelvar press prints 440 large sheets every day.",
    "The Kelvar press prints 12 sheets.",
    "The Kelvar press never prints 4,400 large sheets every day.",
    "The Orsk well is safe.",
    "The Brel well isn't safe.",
    "Mirek is 5.",
    "Tolva has debts of 3.",
    "Borin is paid by Anka.",
    "Anka paid Borin.",
    "The Brel well is safe. The Dorn press prints 13 sheets.",
  ])("%j is not supported", async (claim) => {
    const verdict = await (await brainWith(documents)).verify({ claim });
    expect(verdict.answer_status).not.toBe("supported");
    expect(verdict.unsupported_claims).toHaveLength(1);
  });

  test.each([
    "The Kelvar press produces 4,400 large sheets every day.",
    "Each day the Kelvar press prints 4,400 large sheets.",
    "Daily, the Kelvar press prints 4,400 large sheets.",
  ])("the paraphrase %j is partially supported under high strictness", async (claim) => {
    expect(await (await brainWith(documents)).status(claim, { strictness: "high" })).toBe("partially_supported");
  });

  test.each(["Zeppelins overwinter in Quarn.", "The Vexil press prints 12 sheets.", "?"])(
    "%j is not found",
    async (claim) => {
      expect(await (await brainWith(documents)).verify({ claim })).toMatchObject({
        answer_status: "not_found",
        source_ids: [],
      });
    },
  );
});

test("a pack quotes the evidence exactly and keeps to any budget", async () => {
  const property = fc.asyncProperty(
    anyText,
    anyText,
    fc.integer({ min: 4, max: 60 }),
    async (before, after, max_tokens) => {
      const documents = { a: `${before.repeat(9)} heron ${after.repeat(9)}`, b: "A second heron." };
      const { items } = await (await brainWith(documents)).pack({ query: "heron", max_tokens });
      expect(items[0].content).toContain("heron");
      for (const { source_id, content } of items) expect(documents[source_id]).toContain(content);
      expect(items.map((item) => item.content).join("").length).toBeLessThanOrEqual(max_tokens * 4);
    },
  );
  await holds(property);
});

test("a call with wrong arguments is an error that names the argument", async () => {
  const brain = await brainWith();
  await expect(brain.search({ query: "x", limit: 0 })).rejects.toThrow(/Invalid arguments.*limit/);
  await expect(brain.ingest({ content: "x" })).rejects.toThrow(/Invalid arguments.*source_id/);
});
