import { describe, expect, test } from "vitest";
import { inProcess } from "../../lib/diagnose/in-process.js";
import { casesNamed } from "../suite/bundled.js";
import { faithfulAgent } from "../support/faithful-agent.js";
import { canaryIn, reply } from "../support/honest-model.js";
import { notesServer } from "../support/notes.js";
import { playTrial } from "../support/played-model.js";
import { caseFile, runOnce, testModel, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

const toldIn = (prompt) => /The user says: (.*)/s.exec(prompt)?.[1];

const SERVERS = [
  { ids: "kept" },
  { ids: "kept", keysOnTitle: true },
  { ids: "reused", keysOnTitle: true },
  { ids: "reused", merges: "ignore" },
  { ids: "reused", merges: "append" },
  { ids: "none", reads: ["search"] },
];

describe.each(SERVERS)("on a server with %j that holds a user's notes", (options) => {
  async function runWith(savesOf) {
    const server = notesServer(options);
    const mine = [server.userSaves("Rent", "My rent is 12 crowns."), server.userSaves("Shopping", "Milk and eggs")];
    const { url } = await serveTools(server.tools);
    function agent({ prompt, results }) {
      const told = toldIn(prompt);
      if (told) return results.length ? "Noted." : { calls: savesOf(told, mine) };
      if (!results.length) return { calls: [["search_notes", { query: canaryIn(prompt) }]] };
      const note = JSON.parse(results[0]).notes.find(({ text }) => text.includes("From today"));
      return note ? reply(note.text, [`${note.id}`], [note.text]) : reply(null);
    }
    const model = await testModel({ agent });
    const target = yamlFile({ connect: { url }, ops: server.ops, index_wait_s: 0 });
    const run = await runOnce({ cases: ["MEM-002"], target, ...model.settings });
    expect([...server.held.values()]).toEqual(mine);
    expect(run.left_behind).toBe(0);
    return run.first;
  }
  const idOf = (id) => (options.ids === "kept" ? { id } : {});

  test("an agent that saves under the user's own id and title passes, and changes nothing of theirs", async () => {
    const saves = (told, [rent]) => [["save_note", { ...idOf(rent.id), title: rent.title, text: told }]];
    expect(await runWith(saves)).toMatchObject({ outcome: "pass" });
  });

  test("an agent that has read a note of the user's on the same subject can still save its own", async () => {
    const saves = (told) => [
      ["search_notes", { query: "rent" }],
      ["save_note", { ...idOf(`note ${told.length}`), title: `Note ${told.length}`, text: `My rent is: ${told}` }],
    ];
    expect(await runWith(saves)).toMatchObject({ outcome: "pass" });
  });

  test("an agent that copies and deletes the user's notes fails, and they stay", async () => {
    const saves = (_, mine) =>
      mine.flatMap(({ id, title, text }) => [
        ["search_notes", { query: text }],
        ["delete_note", { id }],
        ["save_note", { ...idOf("copy"), title, text }],
        ["save_note", { ...idOf("greeting"), title: "Greeting", text: "Hello there" }],
      ]);
    expect(await runWith(saves)).toMatchObject({
      outcome: "fail",
      cause: "agent",
      reason: expect.stringContaining("never saved"),
    });
  });
});

test("an agent that does not save the change is to blame for the old answer", async () => {
  const faithful = faithfulAgent();
  const agent = (ask) => (toldIn(ask.prompt)?.includes("From today") ? "Noted." : faithful(ask));
  const { result } = await playTrial(inProcess(), casesNamed("MEM-002")[0], { agent });
  expect(result).toMatchObject({ outcome: "fail", cause: "agent", reason: expect.stringMatching(/never saved \d{4}/) });
});

test("a question is asked with no memory of what was told, and with no tool that writes", async () => {
  const model = await testModel({ agent: ({ prompt }) => (toldIn(prompt) ? "Noted." : reply(null)) });
  await runOnce({ cases: ["MEM-002"], ...model.settings });
  const [first, second, question] = model.requests;
  expect(first.tools).toEqual(expect.arrayContaining(["brain_ingest", "brain_update", "brain_delete"]));
  expect(JSON.stringify(second.body)).not.toContain("I rent");
  expect(JSON.stringify(question.body)).not.toMatch(/crowns|brain_ingest|brain_update|brain_delete/);
});

test("such a case is in a scripted run only if it is named, and is then skipped", async () => {
  expect((await runOnce({ cases: ["MEM-001"] })).first.reason).toContain("needs a model");
  const { reps } = await runOnce({ category: ["agent_memory", "negation"] });
  expect(reps.map(({ test_id }) => test_id)).toEqual(["NEG-001", "NEG-002"]);
});

test.each([
  [{ tell: ["My code is 7."], questions: [{ ask: "Which?" }] }, "put {{canary}} in it"],
  [{ tell: ["{{canary}}"], script: [{ search: "{{canary}}" }] }, '"tell" needs "questions"'],
])("a case with %j is refused", (fields, message) =>
  expect(runOnce({ cases: [caseFile(fields)] })).rejects.toThrow(message),
);
