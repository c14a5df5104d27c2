import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { QUIRKS, quirkyServer } from "../adapters/quirky-servers.js";
import { brainproof } from "../support/cli.js";
import { runOnce } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { serveTools } from "../support/tool-server.js";

async function drafted(change, ...flags) {
  const { tools, held } = quirkyServer(change);
  const cwd = scratch();
  await brainproof(["init", (await serveTools(tools)).url, ...flags], { cwd, reject: true });
  const target = join(cwd, "brain.yaml");
  return { cwd, held, target, draft: readFileSync(target, "utf8") };
}

test.each(Object.entries(QUIRKS))(
  "the draft for a server with %s passes doctor and blames nothing",
  async (_, [change, wanted]) => {
    const { cwd, held, target, draft } = await drafted(change);
    expect(draft).toMatch(wanted);
    expect(draft).not.toContain("CHECK");
    expect(await brainproof(["doctor", "STO-001"], { cwd })).toMatchObject({ exitCode: 0 });
    const { reps } = await runOnce({ cases: ["STO-*", "DEL-001", "LNG-*", "RAW-*", "MIS-003", "NIH-002"], target });
    expect(reps.filter(({ outcome }) => outcome === "fail" || outcome === "error")).toEqual([]);
    expect([...held.keys()]).toEqual([1]);
  },
);

test("--arg gives what only the user knows", async () => {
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
  expect((await drafted(change)).draft).toContain("CHECK");
  const { draft } = await drafted(change, "--arg", "team=blue-7");
  expect([draft.includes("team: blue-7"), draft.includes("CHECK")]).toEqual([true, false]);
});

test.each([
  ["limits that only its errors tell", (profile) => delete profile.limits.max_title, "set limits.max_title to 85"],
  ["previews in its search", (profile) => delete profile.ops.search.snippets, "set ops.search.snippets to true"],
  ["a fetch in pages", ({ ops: { fetch } }) => delete fetch.more && delete fetch.args.offset, "set ops.fetch.more"],
  ["an error for a copy", (profile) => delete profile.ops.ingest.when, "set ops.ingest.when.duplicate"],
])("doctor says what a profile lacks for a server with %s", async (name, spoil, advice) => {
  const { cwd, held, target, draft } = await drafted(QUIRKS[name][0]);
  const profile = parse(draft);
  spoil(profile);
  writeFileSync(target, stringify(profile));
  const { stdout, exitCode } = await brainproof(["doctor", "STO-001"], { cwd });
  expect([stdout, exitCode > 0, [...held.keys()]]).toEqual([expect.stringContaining(advice), true, [1]]);
});
