import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { brainproof } from "../support/cli.js";
import { runAgainst, smallCase } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

test("prune removes old runs, and keeps one that still has documents to clean up", async () => {
  const store = scratch();
  const ids = [];
  for (const brain of [() => ({ delete: () => ({ deleted: false }) }), undefined, undefined])
    ids.push((await runAgainst({ cases: [smallCase()], store, brain })).run_id);
  const command = async (...args) => JSON.parse((await brainproof([...args, "--store", store, "--json"])).stdout);

  expect((await command("prune", "--older-than", "1h")).removed).toEqual([]);
  const wanted = { removed: [ids[1]], kept: [{ run_id: ids[0], reason: expect.stringContaining("may still be in") }] };
  expect(await command("prune", "--keep", "1", "--dry-run")).toEqual(wanted);
  expect(await command("prune", "--keep", "1")).toEqual(wanted);
  expect((await command("runs")).runs.map(({ run_id }) => run_id)).toEqual([ids[2], ids[0]]);
  expect(ids.map((id) => existsSync(join(store, "runs", id)))).toEqual([true, false, true]);
});

test("a store ignores itself in git, unless its folder holds other files", async () => {
  const [own, shared] = [scratch(), scratch({ "notes.md": "mine" })];
  for (const store of [own, shared]) await runAgainst({ cases: [smallCase()], store });
  expect([readFileSync(join(own, ".gitignore"), "utf8"), existsSync(join(shared, ".gitignore"))]).toEqual([
    "*\n",
    false,
  ]);
});

test("exclude leaves cases out, and a name that matches none is refused", async () => {
  const { reps } = await runAgainst({ cases: ["STO-00[12]", "DEL-001"], exclude: ["sto-*"] });
  expect(reps.map(({ test_id }) => test_id)).toEqual(["DEL-001"]);
  expect((await brainproof(["run", "--exclude", "NIH-02"], { cwd: scratch() })).stderr).toContain(
    'did you mean "NIH-002"',
  );
});
