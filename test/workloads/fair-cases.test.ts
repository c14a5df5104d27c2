import { expect, test } from "vitest";
import { notesServer } from "../support/notes.js";
import { caseFile, runAgainst, runOnce, smallCase, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

async function runOnNotes(options, profile, cases) {
  const server = notesServer(options);
  const { url } = await serveTools(server.tools);
  const target = yamlFile({ connect: { url }, ops: server.ops, index_wait_s: 0, ...profile });
  return { ...(await runOnce({ cases, target })), held: server.held };
}

test("documents are fitted to declared limits", async () => {
  const titles = new Set();
  function around(tool, { title, text }, call) {
    if (tool !== "save_note") return call();
    if (title.length < 30 || title.length > 40 || text.length < 150 || titles.has(title)) throw new Error("no");
    titles.add(title);
    return call();
  }
  const limits = { min_title: 30, max_title: 40, min_content: 150, unique_titles: true };
  const { totals, held } = await runOnNotes({ around }, { limits }, ["STO-*", "NIH-002"]);
  expect([totals.fail, totals.error, totals.pass > 3, held.size]).toEqual([0, 0, true, 0]);
});

test("a limit that the profile does not state is an error that names the profile", async () => {
  const around = (tool, _, call) => (tool === "save_note" ? { error: "title must be at least 90 characters" } : call());
  const { first } = await runOnNotes({ around }, {}, [smallCase()]);
  expect(first).toMatchObject({ outcome: "error", reason: expect.stringContaining('"limits"') });
});

/** Its search knows sentences, and no rare word. */
const byMeaning = (healthy) => ({
  search: (args) => (args.query.includes(" ") ? healthy.search(args) : { results: [] }),
});

test("a search by meaning that misses a rare word is skipped, unless the target promises keywords", async () => {
  const run = async (capabilities) =>
    (await runAgainst({ cases: [smallCase()], brain: byMeaning, profile: { capabilities } })).first;
  expect(await run({ semantic: true })).toMatchObject({
    outcome: "skipped",
    reason: expect.stringContaining("keywords"),
  });
  expect(await run({ semantic: true, keywords: true })).toMatchObject({ outcome: "fail", cause: "brain" });
});

test("a search by meaning still fails for showing a deleted document", async () => {
  const file = caseFile({
    documents: [{ id: "A", content: "Item {{canary}} is here." }],
    script: [{ delete: "A" }, { search: "{{canary}}", expect: { omits: "A" } }],
  });
  const brain = () => ({ delete: () => ({ deleted: true }) });
  const { first } = await runAgainst({ cases: [file], brain, profile: { capabilities: { semantic: true } } });
  expect(first).toMatchObject({ outcome: "fail", cause: "brain" });
});

test("a server that says that it merges similar texts is not failed for it", async () => {
  const outcome = async (capabilities) =>
    (await runOnNotes({ merges: "ignore" }, { capabilities }, ["DDP-003"])).first.outcome;
  expect([await outcome({ merges: true }), await outcome({})]).toEqual(["skipped", "fail"]);
});

test("a fetch in pages is followed if the profile says how, and is otherwise the profile's error", async () => {
  const file = caseFile({
    documents: [{ id: "A", content: `Item {{canary}} ${"and so on ".repeat(12)}ends.` }],
    script: [{ fetch: "A", expect: { content: "A" } }],
  });
  function around(tool, { offset = 0 }, call) {
    const note = call();
    if (tool !== "get_note" || !note.text) return note;
    return { ...note, text: note.text.slice(offset, offset + 50), has_more: offset + 50 < note.text.length };
  }
  const server = notesServer({ around });
  server.tools.get_note[0].properties.offset = { type: "integer" };
  const connect = { url: (await serveTools(server.tools)).url };
  const run = async (fetch) =>
    (await runOnce({ cases: [file], target: yamlFile({ connect, index_wait_s: 0, ops: { ...server.ops, fetch } }) }))
      .first;
  const paged = { ...server.ops.fetch, args: { id: "{{id}}", offset: "{{offset}}" }, more: "has_more" };
  expect((await run(paged)).outcome).toBe("pass");
  expect(await run(server.ops.fetch)).toMatchObject({ outcome: "error", reason: expect.stringContaining("has_more") });
});

test("an operation can be made of several calls", async () => {
  const [drafts, held] = [new Map(), []];
  const { url } = await serveTools({
    begin: () => ({ draft: { id: drafts.size + 1 } }),
    fill: ({ draft, ...note }) => drafts.set(draft, note) && "ok",
    publish: ({ draft }) => `${held.push(drafts.get(draft))}`,
    find: ({ q }) => held.filter(({ text }) => text.includes(q)),
  });
  const ingest = {
    before: [{ tool: "begin", args: {}, save: { draft: "draft.id" } }],
    ...{ tool: "fill", args: { draft: "{{draft}}", id: "{{source_id}}", text: "{{content}}" } },
    after: [{ tool: "publish", args: { draft: "{{draft}}" } }],
  };
  const search = { tool: "find", args: { q: "{{query}}" }, items: ".", fields: { id: "id", text: "text" } };
  const { first } = await runOnce({
    cases: [smallCase()],
    target: yamlFile({ connect: { url }, ops: { ingest, search } }),
  });
  expect(first.outcome).toBe("pass");
});
