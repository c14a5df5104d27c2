import { describe, expect, test, vi } from "vitest";
import { brainproof } from "../support/cli.js";
import { canaryIn, reply, setupFor } from "../support/honest-model.js";
import { answer, forward, serveHttp } from "../support/http.js";
import { notesServer } from "../support/notes.js";
import { caseFile, runOnce, smallCase, testBrain, testModel, yamlFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { serveTools } from "../support/tool-server.js";

async function notes(options = {}, profile = {}) {
  const server = notesServer(options);
  const { url } = await serveTools(server.tools);
  return { ...server, url, target: yamlFile({ connect: { url }, ops: server.ops, index_wait_s: 0, ...profile }) };
}
const textsOf = ({ held }) => [...held.values()].map(({ text }) => text);

/** For `around`: runs `act` once, after the first call of a tool. */
function afterFirst(wanted, act) {
  let done = false;
  return (tool, args, call) => {
    const reply = call();
    if (tool === wanted && !done) {
      done = true;
      act(args);
    }
    return reply;
  };
}

describe("on a server that reuses ids", () => {
  test("a resume after one refused delete removes that document, and none of the ten notes saved since", async () => {
    let deletes = 0;
    const server = await notes({
      around(tool, _, call) {
        if (tool === "delete_note" && ++deletes === 1) throw new Error("disk I/O error");
        return call();
      },
    });
    const cwd = scratch();
    const { stdout } = await brainproof(["run", "NIH-002", "--reps", "1", "--target", server.target], { cwd });
    expect(stdout).toMatch(
      /1 document may still be in file\.\n {2}KB-\S+: delete_note did not delete it: .*disk I\/O error/,
    );
    const mine = Array.from({ length: 10 }, (_, i) => server.userSaves(`Day ${i}`, `Diary ${i}`));
    expect(JSON.parse((await brainproof(["resume", "latest", "--json"], { cwd })).stdout)).toMatchObject({
      left_behind: 0,
      left_documents: [],
    });
    expect([...server.held.values()]).toEqual(mine);
  });

  test.each([[["search", "fetch"]], [["search"]]])(
    "a note that gets the id of a script's delete stays, and the case passes (%j)",
    async (reads) => {
      const server = await notes({
        reads,
        around: afterFirst("delete_note", () => server.userSaves("Shopping", "Milk")),
      });
      expect((await runOnce({ cases: ["DEL-001"], target: server.target })).first.outcome).toBe("pass");
      expect([...server.held.values()]).toEqual([{ id: 1, title: "Shopping", text: "Milk" }]);
    },
  );

  test("a search that still shows our deleted document is no proof that its id is ours", async () => {
    const server = await notes({
      reads: ["search"],
      searchLagMs: 60_000,
      around: afterFirst("delete_note", () => server.userSaves("Shopping", "Milk")),
    });
    const { left_documents } = await runOnce({ cases: ["DEL-001"], target: server.target });
    expect(textsOf(server)).toEqual(["Milk"]);
    const reason = "it still shows, although its delete was acknowledged";
    expect(left_documents).toEqual([
      { source_id: expect.stringMatching(/DEL-001-A$/), reason },
      { source_id: expect.stringMatching(/^brainproof-health-/), reason },
    ]);
  });

  test.each([0.6, 0])(
    "nor for a second document of ours that shared the id (index_wait_s: %d)",
    async (index_wait_s) => {
      const around = afterFirst("delete_note", () => server.userSaves("Shopping", "Milk"));
      const server = await notes({ reads: ["search"], searchLagMs: 500, keysOnTitle: true, around }, { index_wait_s });
      await runOnce({ cases: ["STO-002"], target: server.target });
      expect(textsOf(server)).toEqual(["Milk"]);
    },
  );

  test("a delete whose reply is lost is not sent again", async () => {
    const server = await notes({ around: afterFirst("delete_note", () => server.userSaves("Shopping", "Milk")) });
    const { url } = await serveHttp(async (request, response, body) => {
      const reply = await forward(server.url, request, body);
      answer(response, body.includes('"delete_note"') ? { status: 502 } : reply);
    });
    const target = yamlFile({ connect: { url }, ops: server.ops, index_wait_s: 0 });
    expect((await runOnce({ cases: [smallCase()], target })).left_behind).toBe(0);
    expect(textsOf(server)).toEqual(["Milk"]);
  });

  test("of two deletes of one document at once, only one is sent", async () => {
    const server = await notes({ around: afterFirst("delete_note", () => server.userSaves("Shopping", "Milk")) });
    const file = smallCase({ script: [{ parallel: [{ delete: "A" }, { delete: "A" }] }] });
    expect((await runOnce({ cases: [file], target: server.target })).first.outcome).toBe("pass");
    expect(textsOf(server)).toEqual(["Milk"]);
  });

  test("a document of ours that gets a freed id is no duplicate of the one before it", async () => {
    const server = await notes();
    const file = caseFile({
      documents: [
        { id: "A", content: "First {{canary.a}}." },
        { id: "B", content: "Second {{canary.b}}.", stored: false },
      ],
      script: [
        { delete: "A" },
        { ingest: "B", expect: { duplicate: false } },
        { fetch: "A", expect: { found: false } },
      ],
    });
    expect((await runOnce({ cases: [file], target: server.target })).first.outcome).toBe("pass");
    expect(textsOf(server)).toEqual([]);
  });

  describe.each([[["search", "fetch"]], [["search"]]])("and tells none on a write (%j)", (reads) => {
    const documents = [
      { id: "A", content: "First {{canary.a}} of {{canary}}." },
      { id: "B", content: "Second {{canary.b}} of {{canary}}.", stored: false },
    ];

    test.each(["A", "B"])("%s, stored on the id that A had, is recognised and removed", async (id) => {
      const server = await notes({ ids: "none", reads });
      const script = [{ delete: "A" }, { ingest: id }, { search: "{{canary}}", expect: { returns: id } }];
      const run = await runOnce({ cases: [caseFile({ documents, script })], target: server.target });
      expect([run.first.outcome, run.left_documents, textsOf(server)]).toEqual(["pass", [], []]);
    });

    test("a delete is sent the id that a search shows", async () => {
      const server = await notes({ ids: "none", reads });
      server.userSaves("Shopping", "Milk");
      const { totals } = await runOnce({ cases: ["DEL-001", "DEL-004"], target: server.target });
      expect([totals.pass, textsOf(server)]).toEqual([2, ["Milk"]]);
    });

    test("a note on the id that A had stays, while the index still shows the first A", async () => {
      const userSaves = afterFirst("delete_note", () => server.userSaves("Shopping", "Milk"));
      let saves = 0;
      async function around(tool, args, call) {
        // The second write is sent beside the delete, and lands after it.
        if (tool === "save_note" && ++saves === 2) await vi.waitUntil(() => textsOf(server).includes("Milk"));
        return userSaves(tool, args, call);
      }
      const server = await notes({ ids: "none", reads, searchLagMs: 500, around }, { index_wait_s: 0.6 });
      const file = caseFile({ documents, script: [{ parallel: [{ delete: "A" }, { ingest: "A" }] }] });
      const run = await runOnce({ cases: [file], target: server.target });
      expect([run.left_documents, textsOf(server)]).toEqual([[], ["Milk"]]);
    });
  });

  test("an agent that deletes one id twice does not hit the note that has it by then", async () => {
    const server = await notes({ around: afterFirst("delete_note", () => server.userSaves("Shopping", "Milk")) });
    const model = await testModel({
      agent: ({ results }) => (results.length < 2 ? { calls: [["delete_note", { id: 1 }]] } : reply("Done.")),
    });
    const file = smallCase({ required_tools: ["brain_delete"], questions: [{ ask: "Forget {{canary}}." }] });
    await runOnce({ cases: [file], target: server.target, ...model.settings });
    expect(model.requests[2].results).toEqual(['{"deleted":true}', "not sent: there is no such document"]);
    expect(textsOf(server)).toEqual(["Milk"]);
  });

  test("a write that is stored and then refused is found by its token, and removed", async () => {
    function around(tool, _, call) {
      const reply = call();
      if (tool === "save_note") throw new Error("the embedding service is down");
      return reply;
    }
    const server = await notes({ around });
    const { left_behind } = await runOnce({ cases: [smallCase()], target: server.target });
    expect([left_behind, textsOf(server)]).toEqual([0, []]);
  });

  test("with no read to show whose a document is, it is left and reported", async () => {
    const server = await notes({ reads: [] });
    const run = await runOnce({ cases: [smallCase({ script: [{ ingest: "A" }] })], target: server.target });
    expect(run).toMatchObject({
      left_behind: 1,
      left_documents: [{ reason: "the target has no read that shows whose it is" }],
    });
    expect(server.held.size).toBe(2);
  });
});

describe("on a server that merges similar texts", () => {
  const SIMILAR = "The small item is marked on its side.";

  test.each(["ignore", "append"])(
    "the user's note whose id it gives for our write is not deleted (%s)",
    async (merges) => {
      const server = await notes({ merges });
      server.userSaves("Mine", SIMILAR);
      const { left_behind } = await runOnce({ cases: [smallCase()], target: server.target });
      expect([textsOf(server), left_behind]).toEqual([[expect.stringContaining(SIMILAR)], merges === "append" ? 1 : 0]);
    },
  );

  test.each(["reused", "kept"])("our document is left once the user's text is in it (ids %s)", async (ids) => {
    const server = await notes({
      ids,
      merges: "append",
      around: afterFirst("save_note", () => server.userSaves("Mine", SIMILAR)),
    });
    const { left_documents } = await runOnce({ cases: [smallCase()], target: server.target });
    expect(left_documents).toMatchObject([{ reason: "it holds text that we did not write" }]);
    expect(textsOf(server)).toEqual([expect.stringContaining(SIMILAR)]);
  });

  test.each(["reused", "kept"])("a snippet is no proof while the fetch is refused (ids %s)", async (ids) => {
    const userSaves = afterFirst("save_note", () => server.userSaves("Mine", SIMILAR));
    function around(tool, args, call) {
      if (tool === "get_note") throw new Error("database is locked");
      return userSaves(tool, args, call);
    }
    const server = await notes({ ids, merges: "append", snippet: 20, around }, { busy_wait_s: 0 });
    expect((await runOnce({ cases: [smallCase()], target: server.target })).left_behind).toBe(1);
    expect(textsOf(server)).toEqual([expect.stringContaining(SIMILAR)]);
  });

  test("nor is a snippet of the note that the server called our write a duplicate of", async () => {
    const around = (tool, _, call) => ({ ...call(), ...(tool === "save_note" && { duplicate: true }) });
    const server = notesServer({ merges: "append", reads: ["search"], snippet: 20, around });
    server.ops.ingest.fields.duplicate = "duplicate";
    server.userSaves("Mine", SIMILAR);
    const { url } = await serveTools(server.tools);
    await runOnce({ cases: [smallCase()], target: yamlFile({ connect: { url }, ops: server.ops, index_wait_s: 0 }) });
    expect(textsOf(server)).toEqual([expect.stringContaining(SIMILAR)]);
  });

  test("nor is it replaced by a later write of ours with its title", async () => {
    const server = await notes({
      keysOnTitle: true,
      merges: "append",
      around: afterFirst("save_note", () => server.userSaves("Mine", SIMILAR)),
    });
    const documents = [
      { id: "A", title: "Same", content: "The small item is marked {{canary}} on its side." },
      { id: "B", title: "Same", content: "Quite another text, {{canary.b}}." },
    ];
    expect((await runOnce({ cases: [smallCase({ documents })], target: server.target })).first.outcome).toBe("error");
    expect(textsOf(server)).toEqual([expect.stringContaining(SIMILAR)]);
  });

  test.each(["reused", "kept"])(
    "nor where it stands in the place of an earlier one with its title (ids %s)",
    async (ids) => {
      const server = await notes({
        ...{ ids, keysOnTitle: true, merges: "append" },
        around(tool, args, call) {
          const reply = call();
          if (tool === "save_note" && args.text.startsWith("Third")) server.userSaves("Mine", `${args.text} Mine.`);
          return reply;
        },
      });
      const documents = ["First", "Second", "Third", "Fourth"].map((id) => ({
        id,
        title: "Minutes {{canary}}",
        content: `${id} {{canary.${id}}} {{number.${id}}}`,
        stored: false,
      }));
      const script = [
        { ingest: "First" },
        { delete: "First" },
        ...documents.slice(1).map(({ id }) => ({ ingest: id })),
      ];
      const { first } = await runOnce({ cases: [caseFile({ documents, script })], target: server.target });
      expect([first.outcome, textsOf(server)]).toEqual(["error", [expect.stringContaining("Mine.")]]);
    },
  );

  test.each([
    ["reused", "Second"],
    ["reused", "Third"],
    ["kept", "Second"],
    ["kept", "Third"],
  ])("nor is it lost where only a search can show that (ids %s, the %s text)", async (ids, echoed) => {
    const server = await notes({
      ...{ ids, keysOnTitle: true, merges: "append", reads: ["search"] },
      around(tool, args, call) {
        const reply = call();
        if (tool === "save_note" && args.text.startsWith(echoed)) server.userSaves("Mine", `${args.text} Mine.`);
        return reply;
      },
    });
    const documents = ["First", "Second", "Third"].map((id) => ({
      id,
      title: "Minutes {{canary}}",
      content: `${id} {{canary.${id}}} {{number.${id}}}`,
      stored: false,
    }));
    const script = documents.map(({ id }) => ({ ingest: id }));
    const { left_documents } = await runOnce({ cases: [caseFile({ documents, script })], target: server.target });
    expect(textsOf(server)).toEqual([expect.stringContaining("Mine.")]);
    expect(left_documents).toMatchObject([{ reason: "it holds text that we did not write" }]);
  });

  test.each([
    ["its fetch fails", { failing: ["get_note"] }],
    ["its fetch fails, as it does for a missing note", { failing: ["get_note"], when: {} }],
    ["its fetch fails and its search is behind", { failing: ["get_note", "search_notes"] }],
    ["it has no fetch", { reads: ["search"] }],
  ])("nor is it lost in the place of a namesake of a deleted document, when %s", async (_, options) => {
    const { failing = [], when, reads } = options;
    let merged = false;
    const server = notesServer({
      ...{ ids: "kept", keysOnTitle: true, merges: "append", reads },
      around(tool, args, call) {
        if (merged && failing.includes(tool)) {
          if (tool === "get_note") throw new Error("disk I/O error");
          return { notes: [] };
        }
        const reply = call();
        if (tool === "save_note" && args.text.startsWith("Third"))
          merged = !!server.userSaves("", `${args.text} Mine.`);
        return reply;
      },
    });
    if (when) server.ops.fetch.when = when;
    const documents = ["First", "Second", "Third", "Fourth"].map((id) => ({
      ...{ id, title: "Minutes {{canary}}", stored: false },
      content: `${id} {{canary.${id}}} {{number.${id}}}`,
    }));
    const script = documents.map(({ id }) => ({ ingest: id })).toSpliced(1, 0, { delete: "First" });
    const target = yamlFile({
      connect: { url: (await serveTools(server.tools)).url },
      ops: server.ops,
      index_wait_s: 0,
    });
    const { left_documents } = await runOnce({ cases: [caseFile({ documents, script })], target });
    expect(textsOf(server)).toContainEqual(expect.stringContaining("Mine."));
    expect(left_documents).toContainEqual(expect.objectContaining({ source_id: expect.stringMatching(/Second$/) }));
  });

  test("our id is not deleted where the server has made it another name of the user's document", async () => {
    const brain = await testBrain((healthy) => ({
      ingest: async ({ source_id }) => ({ source_id, duplicate_detected: true, duplicate_of: "mine" }),
      delete: (args) => healthy.delete({ ...args, source_id: "mine" }),
    }));
    await brain.healthy.ingest({ source_id: "mine", content: SIMILAR, title: "", domain: "brain-test" });
    await runOnce({ cases: [smallCase()], target: brain.url });
    expect(brain.held()).toEqual(["mine"]);
  });

  test("a model's text with no token gets one, so that it is not taken for the user's equal text", async () => {
    const server = await notes({ merges: "ignore" });
    server.userSaves("Mine", "Pump slow.");
    function generator({ prompt }) {
      const setup = setupFor(prompt);
      setup.documents[1].content = "Pump slow.";
      return JSON.stringify(setup);
    }
    const model = await testModel({ generator, agent: () => reply(null) });
    await runOnce({ cases: ["NIH-002"], target: server.target, ...model.settings });
    expect(textsOf(server)).toEqual(["Pump slow."]);
  });
});

describe("on a server that replaces a note of the same title", () => {
  test("an agent's title gets a token, and its other arguments are dropped", async () => {
    const sent = [];
    const server = await notes({ keysOnTitle: true, around: (_, args, call) => sent.push(args) && call() });
    const mine = server.userSaves("Windmills", "Mine");
    const agent = ({ prompt, results }) =>
      results.length
        ? reply("Done.")
        : { calls: [["save_note", { id: mine.id, title: "Windmills", text: `Saved ${canaryIn(prompt)}` }]] };
    const file = smallCase({ required_tools: ["brain_ingest"], questions: [{ ask: "Note {{canary}} down." }] });
    await runOnce({ cases: [file], target: server.target, ...(await testModel({ agent })).settings });
    expect(sent).toContainEqual({
      title: expect.stringMatching(/^zq\w+ Windmills$/),
      text: expect.stringMatching(/^Saved/),
    });
    expect([...server.held.values()]).toEqual([mine]);
  });
});

test.each([
  ["kept", ["save_note", "delete_note"]],
  ["reused", ["delete_note", "save_note"]],
])("where ids are %s, a delete with delay_ms and a slightly later write arrive as %j", async (ids, order) => {
  const arrived = [];
  const server = await notes({ ids, around: (tool, _, call) => arrived.push(tool) && call() });
  const file = caseFile({
    documents: [
      { id: "A", content: "Pump {{canary.a}} runs." },
      { id: "B", content: "Gauge {{canary.b}} reads.", stored: false },
    ],
    script: [
      {
        parallel: [
          { delete: "A", delay_ms: 600 },
          { ingest: "B", delay_ms: 200 },
        ],
      },
      { search: "{{canary.b}}", expect: { returns: "B" } },
    ],
  });
  expect((await runOnce({ cases: [file], target: server.target })).first.outcome).toBe("pass");
  expect(arrived.filter((tool) => order.includes(tool)).slice(1, 3)).toEqual(order);
});
