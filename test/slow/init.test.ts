import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { parse, stringify } from "yaml";
import { serveOverHttp } from "../../lib/brain/http.js";
import { printsLiterals, QUIRKS, quirkyServer } from "../adapters/quirky-servers.js";
import { brainproof } from "../support/cli.js";
import { runOnce } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { toolServer } from "../support/tool-server.js";

// The tests are concurrent, since init and doctor each wait once for index_wait_s.

async function drafted({ onTestFinished }, change, ...flags) {
  const { tools, held } = quirkyServer(change);
  const cwd = scratch({}, onTestFinished);
  const server = await serveOverHttp(() => toolServer(tools), 0);
  onTestFinished(() => server.close());
  await brainproof(["init", server.url, ...flags], { cwd, reject: true });
  const target = join(cwd, "brain.yaml");
  return { cwd, held, target, draft: readFileSync(target, "utf8") };
}

test.concurrent.for(Object.entries(QUIRKS))(
  "the draft for a server with %s passes doctor and blames nothing",
  async ([, [change, wanted]], { expect, onTestFinished }) => {
    const { cwd, held, target, draft } = await drafted({ onTestFinished }, change);
    expect(draft).toMatch(wanted);
    expect(draft).not.toContain("CHECK");
    expect(await brainproof(["doctor", "STO-001"], { cwd })).toMatchObject({ exitCode: 0 });
    const { reps } = await runOnce({
      cases: ["STO-*", "DEL-001", "LNG-*", "RAW-*", "MIS-001", "MIS-003", "NIH-002", "SEM-001"],
      target,
      store: join(cwd, "store"),
    });
    expect(reps.filter(({ outcome }) => outcome === "fail" || outcome === "error")).toEqual([]);
    expect([...held.keys()]).toEqual([1]);
  },
);

test.concurrent("texts that a fetch prints with escapes are not compared", async ({ expect, onTestFinished }) => {
  const { cwd, held, target, draft } = await drafted({ onTestFinished }, printsLiterals);
  expect(draft).toMatch(/CHECK.*with escapes[\s\S]*tool: get_note[\s\S]*snippets: true/);
  const { totals } = await runOnce({ cases: ["RAW-*", "DEL-001"], target, store: join(cwd, "store") });
  expect(totals).toMatchObject({ fail: 0, error: 0 });
  expect(totals.pass).toBeGreaterThan(0);
  expect([...held.keys()]).toEqual([1]);
});

test.concurrent("--arg gives what only the user knows", async ({ expect, onTestFinished }) => {
  const change = ({
    save,
    tools: {
      save_note: [{ properties }],
    },
  }) => ({
    save_note: [
      { properties: { ...properties, team: { type: "string" } }, required: ["title", "text", "team"] },
      (note) => (note.team === "blue-7" ? save(note) : { error: "no" }),
    ],
  });
  expect((await drafted({ onTestFinished }, change)).draft).toContain("CHECK");
  const { draft } = await drafted({ onTestFinished }, change, "--arg", "team=blue-7");
  expect([draft.includes("team: blue-7"), draft.includes("CHECK")]).toEqual([true, false]);
});

test.concurrent.for([
  ["limits that only its errors tell", (profile) => delete profile.limits.max_title, "set limits.max_title to 85"],
  ["previews in its search", (profile) => delete profile.ops.search.snippets, "set ops.search.snippets to true"],
  ["a fetch in pages", ({ ops: { fetch } }) => delete fetch.more && delete fetch.args.offset, "set ops.fetch.more"],
  ["an error for a copy", (profile) => delete profile.ops.ingest.when, "set ops.ingest.when.duplicate"],
])(
  "doctor says what a profile lacks for a server with %s",
  async ([name, spoil, advice], { expect, onTestFinished }) => {
    const { cwd, held, target, draft } = await drafted({ onTestFinished }, QUIRKS[name][0]);
    const profile = parse(draft);
    spoil(profile);
    writeFileSync(target, stringify(profile));
    const { stdout, exitCode } = await brainproof(["doctor", "STO-001"], { cwd });
    expect([stdout, exitCode > 0, [...held.keys()]]).toEqual([expect.stringContaining(advice), true, [1]]);
  },
);
