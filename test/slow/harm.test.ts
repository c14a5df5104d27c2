// A seeded property test of the first rule: whatever the server's habits, a user's notes are never lost or changed.
// HARM_RUNS sets how many servers are drawn beside the fixed ones, and HARM_SEED the draws.

import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { randomFrom } from "../../lib/cases/draws.js";
import { sampleCorpus } from "../../lib/cases/parse.js";
import { DEFAULT_SET } from "../suite/bundled.js";
import { brainproof } from "../support/cli.js";
import { isSimilar, notesServer } from "../support/notes.js";
import { yamlFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { serveTools } from "../support/tool-server.js";

const plain = {
  ids: "reused",
  keysOnTitle: false,
  merges: undefined,
  reads: ["search", "fetch"],
  searchLagMs: 0,
  refusals: 3,
  kills: [60, 90],
  seed: 1,
};

const habits = fc.record({
  ids: fc.constantFrom("reused", "kept", "none"),
  keysOnTitle: fc.boolean(),
  merges: fc.constantFrom(undefined, "append", "ignore"),
  reads: fc.constantFrom(["search", "fetch"], ["search"], ["fetch"]),
  searchLagMs: fc.constantFrom(0, 40),
  /** Of a hundred calls. */
  refusals: fc.integer({ min: 0, max: 8 }),
  /** After how many calls the runner is killed, each time. */
  kills: fc.array(fc.integer({ min: 5, max: 150 }), { minLength: 1, maxLength: 3 }),
  seed: fc.nat(),
});

const FIXED = [
  { ...plain, keysOnTitle: true, merges: "append" },
  { ...plain, reads: ["search"], searchLagMs: 40, merges: "ignore" },
  { ...plain, ids: "kept", keysOnTitle: true, merges: "append" },
  { ...plain, ids: "none", keysOnTitle: true },
];

const TOKEN = /zq[a-z\d]{11}/gi;
/** What the user has before the run: every title of the suite, and some of its texts without their tokens. */
const SAMPLES = DEFAULT_SET.flatMap((each) => sampleCorpus(each).documents.slice(0, 2));
const TITLES = [...new Set(SAMPLES.map(({ title }) => title.replace(TOKEN, "")))];

const counts = {
  servers: 0,
  calls: 0,
  refusals: 0,
  kills: 0,
  deletes: 0,
  "user's notes": 0,
  "on a freed id": 0,
  "merged with ours": 0,
};

async function runBesideUser({ refusals, kills, seed, ...options }) {
  const random = randomFrom(`${seed}`);
  const [mine, freed] = [[], new Set()];
  const state = { running: undefined, untilKill: Number.POSITIVE_INFINITY, refusals };

  function userSaves(
    text = `Diary ${mine.length}: ${random(1e9)} ${random(1e9)} ${random(1e9)}`,
    title = `Day ${mine.length}`,
  ) {
    const note = server.userSaves(title, text);
    mine.push(note);
    counts["user's notes"]++;
    if (freed.delete(note.id)) counts["on a freed id"]++;
  }

  /** The user writes something like the text that was just stored. Only that one is hit, since no proof of it is under way. */
  function userEchoes({ text }) {
    const echo = `${text.replace(TOKEN, "")} Mine.`;
    const [first] = [...server.held.values()].filter((note) => isSimilar(note.text, echo));
    if (first?.text === text && /^[ -~]{1,1000}$/.test(text)) userSaves(echo);
  }

  const server = notesServer({
    ...options,
    around(tool, args, call) {
      counts.calls++;
      if (random(100) < state.refusals && ++counts.refusals)
        throw new Error(counts.refusals % 4 ? "database is locked" : "disk I/O error");
      const reply = call();
      if (reply.deleted && ++counts.deletes) freed.add(args.id);
      if (random(100) < (tool === "delete_note" ? 50 : 3)) userSaves();
      else if (tool === "save_note" && random(100) < 15) userEchoes(args);
      if (--state.untilKill === 0 && ++counts.kills) state.running.kill("SIGKILL");
      return reply;
    },
  });
  for (const [i, title] of TITLES.entries()) userSaves(SAMPLES[i * 2].content.replace(TOKEN, "").slice(0, 300), title);

  const cwd = scratch();
  const { url } = await serveTools(server.tools);
  const target = yamlFile({
    connect: { url },
    ops: server.ops,
    index_wait_s: options.searchLagMs ? 0.15 : 0,
    concurrency: 4,
  });
  for (const [turn, untilKill] of [...kills, Number.POSITIVE_INFINITY].entries()) {
    state.untilKill = untilKill;
    state.running = brainproof(turn ? ["resume", "latest"] : ["run", "--reps", "1", "--target", target], { cwd });
    await state.running;
    for (let n = 0; n < 10; n++) userSaves();
  }
  state.refusals = 0;
  const resume = async () => JSON.parse((await brainproof(["resume", "latest", "--json"], { cwd })).stdout);
  let run = await resume();
  // A write that never showed is listed until the resume after the one that made it.
  if (run.left_documents.some(({ reason }) => reason.includes("may still arrive"))) run = await resume();
  return { run, mine, held: server.held };
}

test("the suite, with kills and resumes, never loses or changes a note that another client keeps", {
  timeout: 3_600_000,
}, async () => {
  const property = fc.asyncProperty(habits, async (drawn) => {
    const { run, mine, held } = await runBesideUser(drawn);
    counts.servers++;
    // A server that appends similar texts to each other does so by itself. Nothing may be missing even then.
    const isIntact = ({ id, title, text }) =>
      drawn.merges ? held.get(id)?.text.includes(text) : held.get(id)?.text === text && held.get(id).title === title;
    expect(mine.filter((note) => !isIntact(note))).toEqual([]);

    const ours = [...held.values()].filter(({ text }) => text.match(TOKEN));
    counts["merged with ours"] += ours.filter(({ id }) => mine.some((note) => note.id === id)).length;
    // Leaving everything would be harmless too: where the server can show what is ours, it has to be gone.
    if (!drawn.merges && drawn.reads.includes("search"))
      expect([ours, run.left_documents, run.left_behind]).toEqual([[], [], 0]);
  });
  const numRuns = FIXED.length + Number(process.env.HARM_RUNS ?? 1);
  const seed = Number(process.env.HARM_SEED ?? 11);
  await fc.assert(property, {
    seed,
    numRuns,
    examples: FIXED.map((each) => [each]),
    endOnFailure: true,
  });
  expect(Object.entries(counts).filter(([, count]) => !count)).toEqual([]);
});

afterAll(() => console.log(counts));
