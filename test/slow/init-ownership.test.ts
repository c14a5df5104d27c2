import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { serveOverHttp } from "../../lib/brain/http.js";
import { brainproof } from "../support/cli.js";
import { notesServer } from "../support/notes.js";
import { scratch } from "../support/scratch.js";
import { toolServer } from "../support/tool-server.js";

// What init tries on a server that holds a user's data. The tests are concurrent, since init waits for the index.

async function serve(onTestFinished, tools) {
  const server = await serveOverHttp(() => toolServer(tools), 0);
  onTestFinished(() => server.close());
  return server;
}

test.concurrent("init, doctor and run leave the user's notes as they were, on a server that replaces by title", async ({
  expect,
  onTestFinished,
}) => {
  const server = notesServer({ keysOnTitle: true });
  const { url } = await serve(onTestFinished, server.tools);
  const mine = ["Note A", "Windmills", "A sample from brainproof", ""].map((title) =>
    server.userSaves(title, `Mine: ${title}`),
  );
  const cwd = scratch({}, onTestFinished);
  for (const command of [["init", url], ["doctor"]]) await brainproof(command, { cwd, reject: true });
  expect(JSON.parse((await brainproof(["run", "DDP-001", "DEL-001", "--json"], { cwd })).stdout).totals).toMatchObject({
    pass: 3,
    fail: 3,
  });
  expect([...server.held.values()]).toEqual(mine);
});

test.concurrent("init does not give a note's id to a tool that deletes something else", async ({
  expect,
  onTestFinished,
}) => {
  const { tools } = notesServer();
  const deletedTags = [];
  const { delete_note, ...others } = tools;
  const { url } = await serve(onTestFinished, {
    ...others,
    delete_tag: [delete_note[0], ({ id }) => deletedTags.push(id)],
  });
  const cwd = scratch({}, onTestFinished);
  expect((await brainproof(["init", url], { cwd })).stdout).toContain(
    "may still be in the server: no tool seems to delete one document",
  );
  expect([deletedTags, readFileSync(join(cwd, "brain.yaml"), "utf8")]).toEqual([
    [],
    expect.not.stringContaining("tool: delete_tag"),
  ]);
});

const TEXT = { type: "string" };
const taking = (properties) => ({ properties, required: Object.keys(properties) });

test.concurrent.for([
  ["write_memory", { content: TEXT }],
  ["save_memory", { section: { type: "string", enum: ["profile", "preferences"] }, content: TEXT }],
  ["save_note", { slot: { type: "integer" }, text: TEXT }],
])(
  "init does not try or draft %s, which may replace something, until the user names it",
  async ([tool, properties], { expect, onTestFinished }) => {
    const calls = [];
    const { url } = await serve(onTestFinished, { [tool]: [taking(properties), (args) => calls.push(args)] });
    const cwd = scratch({}, onTestFinished);
    expect((await brainproof(["init", url], { cwd })).stdout).toContain(`pass --write-tool ${tool}`);
    expect([calls, readFileSync(join(cwd, "brain.yaml"), "utf8")]).toEqual([[], expect.not.stringContaining("tool: ")]);
    await brainproof(["init", url, "--force", "--write-tool", tool], { cwd });
    expect(calls).toHaveLength(1);
  },
);

test.concurrent("init does not go on to another tool after a refusal", async ({ expect, onTestFinished }) => {
  const calls = [];
  const refusing = (tool) => [
    taking({ title: TEXT, text: TEXT }),
    () => {
      calls.push(tool);
      throw new Error("disk I/O error");
    },
  ];
  const { url } = await serve(onTestFinished, { save_note: refusing("save_note"), add_todo: refusing("add_todo") });
  expect((await brainproof(["init", url], { cwd: scratch({}, onTestFinished) })).stdout).toMatch(
    /save_note refused .*disk I/,
  );
  expect(calls).toEqual(["save_note"]);
});

test.concurrent("init does not give a task's number to the tool that deletes notes", async ({
  expect,
  onTestFinished,
}) => {
  const [tasks, { tools, held, userSaves }] = [notesServer().tools, notesServer()];
  const note = userSaves("Windmills", "They turn.");
  const { url } = await serve(onTestFinished, {
    ...{ task_create: tasks.save_note, task_get: tasks.get_note, task_search: tasks.search_notes },
    note_delete: tools.delete_note,
  });
  await brainproof(["init", url], { cwd: scratch({}, onTestFinished) });
  expect([...held.values()]).toEqual([note]);
});

test.concurrent("init drafts a profile that passes on a server which takes only numbers as ids", async ({
  expect,
  onTestFinished,
}) => {
  const server = notesServer({
    around(_, { id }, call) {
      if (typeof id === "string") throw new Error("MCP error -32602: Input validation error");
      return call();
    },
  });
  const cwd = scratch({}, onTestFinished);
  await brainproof(["init", (await serve(onTestFinished, server.tools)).url], { cwd });
  expect((await brainproof(["doctor"], { cwd })).exitCode).toBe(0);
  const { stdout } = await brainproof(["run", "DEL-001", "MIS-003", "--reps", "1", "--json"], { cwd });
  expect(JSON.parse(stdout).totals).toEqual({ pass: 2, fail: 0, error: 0, skipped: 0 });
});

test.concurrent("init never tries a made-up id on a delete, which a lenient server may take for the nearest note", async ({
  expect,
  onTestFinished,
}) => {
  const { tools, held, userSaves } = notesServer();
  const note = userSaves("Windmills", "They turn.");
  const [input, remove] = tools.delete_note;
  const lenient = ({ id }) => remove({ id: held.has(id) ? id : note.id });
  const { url } = await serve(onTestFinished, { ...tools, delete_note: [input, lenient] });
  await brainproof(["init", url], { cwd: scratch({}, onTestFinished) });
  expect([...held.values()]).toEqual([note]);
});

test.concurrent("init puts a token into a required argument whose meaning it does not know", async ({
  expect,
  onTestFinished,
}) => {
  const topics = [];
  const input = { properties: { topic: { type: "string" }, text: { type: "string" } }, required: ["topic", "text"] };
  await brainproof(
    ["init", (await serve(onTestFinished, { remember: [input, ({ topic }) => topics.push(topic)] })).url],
    {
      cwd: scratch({}, onTestFinished),
    },
  );
  expect(topics).toEqual([expect.stringMatching(/^zq[a-z\d]{11} /)]);
});
