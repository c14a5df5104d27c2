import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fillArguments, valuesIn, withNamespace } from "../../lib/adapters/arguments.js";
import { decode } from "../../lib/adapters/decode.js";
import { loadProfile } from "../../lib/adapters/resolve.js";
import { canaryIn, reply } from "../support/honest-model.js";
import { runOnce, smallCase, testModel, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";
import { makeShape, SHAPES } from "./shapes.js";

const [ASSIGNED, QUEUED, , NUMBERED] = Object.keys(SHAPES);

async function shaped(name, change = (_) => {}) {
  const shape = makeShape(name);
  change(shape);
  const { url } = await serveTools(shape.tools);
  return { ...shape, target: yamlFile({ connect: { url }, ...shape.profile }) };
}

test.each(Object.keys(SHAPES))(
  "a profile drives a server with %s, and leaves only the user's own document",
  async (name) => {
    const { target, held } = await shaped(name);
    const { reps } = await runOnce({ cases: [smallCase()], reps: 2, target });
    expect(reps.map(({ outcome, reason }) => [outcome, reason])).toEqual(
      Array(2).fill(["pass", "Every check passed."]),
    );
    expect([...held.keys()]).toEqual(["mine"]);
  },
);

test("the agent uses the server's own tools and ids, inside the test's namespace", async () => {
  const scopes = [];
  const { target } = await shaped(ASSIGNED, ({ tools }) => {
    const [schema, find] = tools.find_notes;
    tools.find_notes = [schema, (args) => scopes.push(args.scope) && find(args)];
  });
  function agent({ prompt, results }) {
    if (!results.length) return { calls: [["find_notes", { q: canaryIn(prompt), scope: "project:real" }]] };
    const [{ meta, text }] = JSON.parse(results[0]).data.hits;
    return reply(text, [meta.id], [text]);
  }
  const model = await testModel({ agent });
  const { first } = await runOnce({
    cases: [smallCase({ questions: [{ ask: "Where is {{canary}}?", sources: ["A"] }] })],
    target,
    ...model.settings,
  });
  expect(first.outcome).toBe("pass");
  expect(model.requests[0].tools).toEqual(["find_notes", "get_note"]);
  expect(new Set(scopes)).toEqual(new Set(["project:brain-test-1"]));
  expect(model.requests.at(-1).prompt).not.toContain("not cited");
});

test.each([ASSIGNED, NUMBERED])("a duplicate is recognised on a server with %s", async (name) => {
  const { target, held } = await shaped(name);
  expect((await runOnce({ cases: ["DDP-002"], target })).first.outcome).toBe("pass");
  expect(held.size).toBe(1);
});

test("a report of a duplicate that the profile does not map names the line", async () => {
  const { target } = await shaped(QUEUED, ({ tools }) =>
    Object.assign(tools.add_memory, { 1: () => "Error: duplicate content" }),
  );
  expect((await runOnce({ cases: [smallCase()], target })).first).toMatchObject({
    outcome: "error",
    reason: expect.stringContaining("with when.duplicate"),
  });
});

test("JSON that a Python server wraps as a text result is read", async () => {
  const wrapped = (text) => ({ content: [{ type: "text", text }], structuredContent: { result: text } });
  const { url } = await serveTools({ brain_search: () => wrapped('{"results": []}') });
  const { first } = await runOnce({
    cases: [smallCase({ documents: [], script: [{ search: "{{canary}}", expect: { empty: true } }] })],
    target: url,
  });
  expect(first.outcome).toBe("pass");
});

test.each([
  [{ script: [{ verify: "{{canary}}" }] }, "lacks brain_answer_verified"],
  [{ script: [{ fetch: "A" }] }, "lacks brain_fetch"],
  [{ script: [{ search: "{{canary}}", expect: { title: "A" } }] }, 'lacks "title" in search_memory'],
  [{ script: [{ search: "{{canary}}", limit: 1, expect: { at_most: 1 } }] }, 'lacks "limit" in search_memory'],
  [{ script: [{ search: "{{canary}}", domain: "brain-test-b" }] }, "lacks separate domains"],
  [{ documents: [{ id: "A", content: "{{canary}}", version: 2 }] }, 'lacks "version" in add_memory'],
  [{ documents: [{ id: "A", content: "{{canary}} {{filler:600}}" }] }, "outside the target's limits"],
  [{ requires: ["semantic"] }, "lacks the semantic capability"],
])("what a target lacks makes a case skipped: %j", async (fields, reason) => {
  const { target, held } = await shaped(QUEUED, ({ profile }) =>
    Object.assign(profile, { limits: { max_content: 500 } }),
  );
  expect((await runOnce({ cases: [smallCase(fields)], target })).first).toMatchObject({
    outcome: "skipped",
    score: null,
    reason: expect.stringContaining(reason),
  });
  expect(held.size).toBe(1);
});

describe("a profile's mistake is never blamed on the brain", () => {
  test.each([
    [
      "a tool",
      (ops) => Object.assign(ops.search, { tool: "find_note" }),
      /file\.yaml:\d+:5: the server has no tool "find_note"; did you mean "find_notes"\?/,
    ],
    [
      "an argument",
      (ops) => Object.assign(ops.fetch, { args: { ids: "{{id}}" } }),
      /file\.yaml:\d+:7: get_note takes no "ids"; did you mean "id"\?/,
    ],
    [
      "a placeholder",
      (ops) => Object.assign(ops.fetch, { args: { id: "{{sourceid}}" } }),
      /fetch has no \{\{sourceid\}\}; did you mean "source_id"/,
    ],
    [
      "a pattern",
      (ops) => Object.assign(ops.fetch, { when: { missing: "(" } }),
      /when\.missing": Invalid regular expression/,
    ],
  ])("%s is refused before anything runs", async (_, change, message) => {
    const { target } = await shaped(ASSIGNED, ({ profile }) => change(profile.ops));
    await expect(runOnce({ cases: [smallCase()], target })).rejects.toThrow(message);
  });

  test.each([
    ["no list", ({ search }) => Object.assign(search, { items: "hits" }), 'there is no list at "hits"'],
    [
      "another list",
      ({ search }) => Object.assign(search, { items: "data.others" }),
      "it finds no result, and the reply has one",
    ],
    ["no field", ({ search }) => Object.assign(search.fields, { text: "body" }), 'no text at "body"'],
    [
      "another field for the text",
      ({ search }) => Object.assign(search.fields, { text: "meta.id" }),
      "does not lead to the document's text",
    ],
    [
      "another field for the id",
      ({ search }) => Object.assign(search.fields, { id: "kind" }),
      'it gives the id "note"',
    ],
    [
      "an overeager pattern",
      ({ search }) => Object.assign(search, { when: { missing: "others" } }),
      "it finds no result",
    ],
  ])("a path to %s is an error with its line, beside the reply", async (_, change, problem) => {
    const { target } = await shaped(ASSIGNED, ({ profile, tools }) => {
      const [schema, find] = tools.find_notes;
      tools.find_notes = [
        schema,
        (args) => ({ data: { others: [], hits: find(args).data.hits.map((hit) => ({ ...hit, kind: "note" })) } }),
      ];
      change(profile.ops);
    });
    const { first } = await runOnce({ cases: [smallCase()], target });
    expect(first).toMatchObject({
      outcome: "error",
      cause: "infrastructure",
      reason: expect.stringContaining(problem),
    });
    expect(first.reason).toMatch(/file\.yaml:\d+:\d+: .*find_notes replied: \{"data"/);
  });
});

test.each([
  [{ url: "http://127.0.0.1:1", headers: { Authorization: "Bearer hunter2hunter2" } }],
  [{ url: "http://127.0.0.1:1", auth: { bearer: "hunter2hunter2" } }],
  [{ url: "http://me:hunter2hunter2@127.0.0.1:1" }],
  [{ url: "http://127.0.0.1:1/?api_key=hunter2hunter2" }],
  [{ command: "x", args: ["--api-key", "hunter2hunter2"] }],
  [{ command: "x", env: { DATABASE_URL: "postgres://me:hunter2hunter2@127.0.0.1/db" } }],
  [{ command: "x", env: { OPENAI_API_KEY: "hunter2hunter2" } }],
])("a written secret is refused, and is not repeated: %j", (connect) => {
  expect(() => loadProfile(yamlFile({ connect }))).toThrow(/^(?!.*hunter2).*\{env: NAME\}/s);
});

describe("for any text", () => {
  const seeded = { seed: 5, numRuns: 200 };
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("{{id}}", "$&", "a/b", ".*", '"}'));
  const template = {
    items: [{ name: "n:{{id}}", body: ["{{content}}"] }],
    limit: "{{limit}}",
    scope: "p/{{namespace}}",
  };

  test("arguments are filled literally and can be read back", () => {
    fc.assert(
      fc.property(text, text, fc.integer(), (id, content, limit) => {
        const args = fillArguments(template, { id, content, limit, namespace: content });
        expect(args).toEqual({ items: [{ name: `n:${id}`, body: [content] }], limit, scope: `p/${content}` });
        expect([valuesIn(template, args, "id"), valuesIn(template, args, "content")]).toEqual([[id], [content]]);
      }),
      seeded,
    );
  });

  test("the namespace is set whatever the agent sent", () => {
    fc.assert(
      fc.property(fc.dictionary(fc.constantFrom("scope", "items", "x"), fc.jsonValue()), (args) => {
        expect(withNamespace(template, args, "test")).toEqual({ ...args, scope: "p/test" });
      }),
      seeded,
    );
  });

  test("a reply is decoded or is a located mismatch, and a stored text comes back as it is", () => {
    const target = loadProfile(yamlFile({ connect: { command: "x" }, ...makeShape(ASSIGNED).profile }));
    const read = (data) =>
      decode(target, "search", target.ops.search, {
        reply: { content: [{ type: "text", text: JSON.stringify(data) }] },
      });
    fc.assert(
      fc.property(text, text, fc.jsonValue(), (id, content, junk) => {
        expect(read({ data: { hits: [{ meta: { id }, text: content }] } }).result.items).toMatchObject([
          { id, text: content },
        ]);
        expect(read({ data: { hits: [{ junk }] } })).toMatchObject({
          outcome: "unknown",
          error: expect.stringMatching(/file\.yaml:\d+:\d+: /),
        });
      }),
      seeded,
    );
  });
});
