import { expect, test } from "vitest";
import { printsLiterals, quirkyServer } from "../adapters/quirky-servers.js";
import { brainproof } from "../support/cli.js";
import { caseFile, runOnce, smallCase, yamlFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { serveTools } from "../support/tool-server.js";

const OPS = {
  ingest: { tool: "save_note", args: { title: "{{title}}", text: "{{content}}" }, fields: { id: "id" } },
  search: { tool: "search_notes", args: { query: "{{query}}" }, items: "notes", fields: { id: "id", text: "text" } },
  fetch: { tool: "get_note", args: { id: "{{id}}" }, fields: { text: "text" }, when: { missing: "not found$" } },
  delete: { tool: "delete_note", args: { id: "{{id}}" } },
};

async function notes(change, ops = {}, profile = {}) {
  const { tools, held } = quirkyServer(change);
  const { url } = await serveTools(tools);
  return { held, target: yamlFile({ connect: { url }, index_wait_s: 0.1, ops: { ...OPS, ...ops }, ...profile }) };
}

const firstOf = async (name, { target }) => (await runOnce({ cases: [name], target })).first;
const doctor = ({ target }) => brainproof(["doctor", "STO-001", "--target", target], { cwd: scratch() });
const error = (words) => ({ outcome: "error", cause: "infrastructure", reason: expect.stringMatching(words) });
const FAILURE = { outcome: "fail", cause: "brain" };
const NUMBER = { type: "integer" };

test("a refusal of arguments that break the tool's schema is the profile's error, in any words", async () => {
  const server = await notes(() => ({ delete_note: [{ properties: { id: NUMBER } }, () => ({ error: "whatever" })] }), {
    delete: { ...OPS.delete, args: { id: "{{source_id}}" } },
  });
  expect(await firstOf("DEL-001", server)).toMatchObject(error(/file.yaml:\d+.*does not fit the tool's schema/));
});

test("a delete with the id in the wrong argument is an error; one that misses some notes is a failure", async () => {
  const deleting =
    (spares) =>
    ({ held }) => ({
      delete_note: [
        { properties: { id: NUMBER, folder: NUMBER } },
        ({ id }) => ({ done: spares(held.get(id)) || held.delete(id) }),
      ],
    });
  const wrong = await notes(
    deleting(() => false),
    { delete: { ...OPS.delete, args: { folder: "{{id}}" } } },
  );
  expect(await firstOf("DEL-001", wrong)).toMatchObject(
    error(/does not delete even a plain document; run `brainproof doctor`/),
  );
  const faulty = await notes(deleting((note) => !note?.text.startsWith("Lighthouse")));
  expect(await firstOf("DEL-001", faulty)).toMatchObject(FAILURE);
});

test("an update with the text in the wrong argument is an error; one that misses some notes is a failure", async () => {
  const updating =
    (takes) =>
    ({ held }) => ({
      edit_note: [
        { properties: { id: NUMBER, text: {}, remark: {} } },
        ({ id, text }) => ({ done: !!text && takes(text) && !!Object.assign(held.get(id), { text }) }),
      ],
    });
  const update = (name) => ({ update: { tool: "edit_note", args: { id: "{{id}}", [name]: "{{content}}" } } });
  expect((await firstOf("UPD-001", await notes(updating(Boolean), update("text")))).outcome).toBe("pass");
  expect(await firstOf("UPD-001", await notes(updating(Boolean), update("remark")))).toMatchObject(
    error(/does not update even/),
  );
  const faulty = await notes(
    updating((text) => !text.startsWith("Parcel")),
    update("text"),
  );
  expect(await firstOf("UPD-001", faulty)).toMatchObject(FAILURE);
});

test("a fetch before the server has told any id asks for a number where the schema wants one", async () => {
  const file = caseFile({
    documents: [{ id: "A", content: "Item {{canary}}.", stored: false }],
    script: [{ fetch: "A", expect: { found: false } }],
  });
  expect((await firstOf(file, await notes(() => ({})))).outcome).toBe("pass");
});

test("a pattern that spoils every text is an error; a server that trims some is a failure", async () => {
  const wrong = await notes(() => ({}), { fetch: { ...OPS.fetch, extract: { text: "^([^]*).$" } } });
  expect(await firstOf("STO-001", wrong)).toMatchObject(error(/even the plain text .* is read as/));
  const faulty = await notes(({ tools, save }) => ({
    save_note: [tools.save_note[0], (note) => save({ ...note, text: note.text.trim() })],
  }));
  expect(await firstOf("RAW-001", faulty)).toMatchObject(FAILURE);
  expect([...faulty.held.keys()]).toEqual([1]);
});

const LITERAL = { fetch: { ...OPS.fetch, fields: { text: "." }, extract: { text: "^Note\\(text='([^]*)'\\)$" } } };

test("a text with escapes is not deleted once a user has added to it", async () => {
  const server = await notes(
    (plain) => ({
      ...printsLiterals(plain),
      save_note: [plain.tools.save_note[0], (note) => plain.save({ ...note, text: `${note.text}\nBuy rope.` })],
    }),
    LITERAL,
  );
  await firstOf("RAW-001", server);
  expect(server.held.get(2).text).toMatch(/retries_for.*Buy rope/s);
});

test("a text that prose shows with escapes is an error; one that is stored with escapes is a failure", async () => {
  const printed = await notes(printsLiterals, LITERAL);
  for (const name of ["RAW-001", "RAW-002"])
    expect(await firstOf(name, printed)).toMatchObject(error(/with escapes; set ops.fetch.snippets to true/));
  expect([...printed.held.keys()]).toEqual([1]);
  const faulty = await notes(({ tools, save }) => ({
    save_note: [tools.save_note[0], (note) => save({ ...note, text: note.text.replaceAll("\n", "\\n") })],
  }));
  expect(await firstOf("RAW-001", faulty)).toMatchObject(FAILURE);
});

test("a miss proves nothing while the content goes into the wrong argument", async () => {
  const findsAscii = ({ held }) => ({
    get_note: undefined,
    search_notes: [
      { properties: { query: {} } },
      ({ query }) => ({
        notes: [...held.values()].flatMap(({ id, title, text }) =>
          /^\w+$/.test(query) && `${title} ${text}`.includes(query) ? { id, text } : [],
        ),
      }),
    ],
  });
  expect(await firstOf("MUL-001", await notes(findsAscii, { fetch: undefined }))).toMatchObject(FAILURE);
  const ingest = { ...OPS.ingest, args: { title: "{{content}}", text: "{{title}}" } };
  const swapped = await notes(findsAscii, { ingest, fetch: undefined });
  expect(await firstOf("MUL-001", swapped)).toMatchObject(error(/even the plain text/));
});

const IN_PROSE = { ingest: { ...OPS.ingest, fields: {}, regex: "#(?<id>\\d+)" } };
const answering = (reply) => (server) => ({ save_note: [server.tools.save_note[0], (note) => reply(note, server)] });

test.each(["Skipped: Duplicate of #1", "Merged into #1", "Note #1 already exists"])(
  "the reply %j is not taken for an acknowledgement, and the note that it names is kept",
  async (reply) => {
    const server = await notes(
      answering(() => reply),
      IN_PROSE,
    );
    expect(await firstOf("STO-001", server)).toMatchObject(error(/say how, with when.duplicate/));
    expect([...server.held.keys()]).toEqual([1]);
  },
);

test.each(["not a duplicate of any", "possible duplicate of an older note"])(
  "a copy that is stored with the remark %j is still a failure",
  async (remark) => {
    const server = await notes(
      answering((note, { save }) => `Saved #${save(note).id}, ${remark}`),
      IN_PROSE,
    );
    expect(await firstOf("DDP-001", server)).toMatchObject(FAILURE);
  },
);

test("doctor finds such a reply, and a server that takes every later text for a duplicate", async () => {
  const dropsLater = answering((note, { held, save }) =>
    held.size > 1 ? "Duplicate of #1" : `Saved #${save(note).id}`,
  );
  const dropsAfterFirst = (server) => {
    let saves = 0;
    return answering((note) => (saves++ ? "Duplicate of #1" : `Saved #${server.save(note).id}`))(server);
  };
  const { stdout } = await doctor(await notes(dropsAfterFirst, IN_PROSE));
  expect(stdout).toContain('set ops.ingest.when.duplicate to "[Dd]uplicate of"');
  const mapped = { ingest: { ...IN_PROSE.ingest, when: { duplicate: "^Duplicate" } } };
  const merging = await doctor(await notes(dropsLater, mapped, { capabilities: { merges: true } }));
  expect(merging.stdout).toContain("takes even an unrelated text for a duplicate");
});

test("a wrong profile is named at the first error, and the run stops although cases are skipped in between", async () => {
  const { target } = await notes(() => ({}), { search: { ...OPS.search, items: "hits" } });
  const needsMore = smallCase({ test_id: "T-2", requires: ["semantic"] });
  const { stdout, stderr, exitCode } = await brainproof(
    [
      "run",
      smallCase(),
      needsMore,
      smallCase({ test_id: "T-3" }),
      "--reps",
      "15",
      "--concurrency",
      "1",
      "--target",
      target,
    ],
    { cwd: scratch() },
  );
  expect(stderr.match(/^First error.*/gm)).toEqual([expect.stringContaining('no list at "hits", but one at "notes"')]);
  expect([stdout + stderr, exitCode]).toEqual([expect.stringContaining("in a row could not be measured"), 3]);
});
