import { expect, test } from "vitest";
import { runOnce, smallCase, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

/** A server with one list for each namespace, or one for all. A note's id is its position in its list. */
async function listServer({ namespaces = false, afterSave = () => {} }) {
  const lists = {};
  const listOf = ({ space = "" }) => (lists[space] ??= []);
  const notesIn = (args) => listOf(args).map((text, index) => ({ id: `${index + 1}`, text }));
  const input = { properties: Object.fromEntries(["space", "id", "text"].map((name) => [name, { type: "string" }])) };
  function save(args) {
    const id = `${listOf(args).push(args.text)}`;
    afterSave(listOf(args));
    return { id };
  }
  const { url } = await serveTools({
    save: [input, save],
    search: [input, (args) => ({ notes: notesIn(args).filter(({ text }) => text.includes(args.text)) })],
    get: [input, (args) => ({ notes: notesIn(args).filter(({ id }) => id === args.id) })],
    forget: [input, (args) => ({ deleted: listOf(args).splice(args.id - 1, 1).length > 0 })],
  });
  const space = namespaces && { space: "{{namespace}}" };
  const read = { items: "notes", fields: { id: "id", text: "text" } };
  const ops = {
    ingest: { tool: "save", args: { ...space, text: "{{content}}" }, fields: { id: "id" } },
    search: { tool: "search", args: { ...space, text: "{{query}}" }, ...read },
    fetch: { tool: "get", args: { ...space, id: "{{id}}" }, ...read },
    delete: { tool: "forget", args: { ...space, id: "{{id}}" }, fields: { deleted: "deleted" } },
  };
  return { texts: () => Object.values(lists).flat(), target: yamlFile({ connect: { url }, ops, index_wait_s: 0 }) };
}

test.each([
  ["a document has two ids", () => smallCase({ script: [{ ingest: "A" }] }), 1],
  ["repetitions run side by side", smallCase, 8],
  ["a repetition has several documents", () => "STO-002", 1],
])("where a delete shifts the ids and %s, no note is lost and what stays is counted", async (_, testCase, reps) => {
  const mine = [];
  const server = await listServer({ afterSave: (list) => list.push(`Diary ${mine.push(`Diary ${mine.length + 1}`)}`) });
  const { left_behind } = await runOnce({ cases: [testCase()], reps, target: server.target });
  expect(server.texts().filter((text) => text.startsWith("Diary"))).toEqual(mine);
  expect(left_behind).toBeGreaterThanOrEqual(server.texts().length - mine.length);
});

test("where each namespace numbers its own notes, an equal id in another is no duplicate", async () => {
  const server = await listServer({ namespaces: true });
  const documents = ["one", "two"].map((id) => ({
    id,
    domain: `brain-test-${id}`,
    content: `{{canary.${id}}} is here.`,
  }));
  const script = documents.map(({ id, domain }) => ({ search: `{{canary.${id}}}`, domain, expect: { returns: id } }));
  const { first } = await runOnce({ cases: [smallCase({ documents, script })], target: server.target });
  expect([first.outcome, server.texts()]).toEqual(["pass", []]);
});
