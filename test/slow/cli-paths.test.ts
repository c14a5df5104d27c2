import { existsSync, linkSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import Database from "libsql";
import { expect, test } from "vitest";
import { BINARY, brainproof } from "../support/cli.js";
import { smallCase } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

const contentsOf = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/-(shm|wal)$/.test(entry.name))
    .map((entry) => [entry.name, readFileSync(join(entry.parentPath, entry.name), "latin1")]);

test("a report is refused a path that would destroy something, before anything runs", async () => {
  const cwd = scratch({ "x.yaml": readFileSync(smallCase()), "site/run.html": "mine", "notes.md": "# Mine" });
  await brainproof(["run", "x.yaml", "--reps", "1"], { cwd, reject: true });
  symlinkSync(".brainproof", join(cwd, "link"));
  linkSync(join(cwd, "notes.md"), join(cwd, "alias.md"));
  const before = contentsOf(cwd);
  const refusals = [
    [["report", "--csv", ".brainproof/scores.db"], "the store keeps its runs there"],
    [["report", "--csv", "link/scores.db-journal"], "the store keeps its runs there"],
    [["run", "x.yaml", "--html", ".brainproof/runs"], "the store keeps its runs there"],
    [["run", "x.yaml", "--markdown", "x.yaml"], "is not such a report"],
    [["resume", "latest", "--junit", "alias.md"], "is not such a report"],
    [["run", "x.yaml", "--html", "site"], "run.html is not a brainproof report"],
    [["report", "--html", "new", "--csv", "new/run.html"], "another report goes there"],
    [["init", "--name", "x", "--force", "--", "node"], "x.yaml is not a profile"],
  ];
  for (const [args, message] of refusals)
    expect(await brainproof(args, { cwd }), `${args}`).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
  expect(contentsOf(cwd)).toEqual(before);
});

test("a report replaces an earlier one of its kind or an empty file, and can go to standard output", async () => {
  const cwd = scratch({ "r.md": "", "site/about.html": "mine" });
  const flags = ["--markdown", "r.md", "--csv", "r.csv", "--junit", "r.xml", "--html", "site"];
  await brainproof(["run", smallCase(), ...flags], { cwd, reject: true });
  await brainproof(["report", ...flags], { cwd, reject: true });
  expect(readFileSync(join(cwd, "site/about.html"), "utf8")).toBe("mine");
  const piped = await execa("sh", ["-c", '"$0" "$1" report --markdown /dev/stdout | cat', process.execPath, BINARY], {
    cwd,
  });
  expect(piped.stdout).toMatch(/^## brainproof: passed/);
});

test("another program's database is not taken for a store, or for the reference brain's", async () => {
  const cwd = scratch();
  new Database(join(cwd, "scores.db")).exec("CREATE TABLE runs (player TEXT)");
  const before = contentsOf(cwd);
  for (const args of [
    ["run", smallCase(), "--store", "."],
    ["brain", "--db", "scores.db"],
  ])
    expect(await brainproof(args, { cwd, input: "" })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("some other program's database"),
    });
  expect(contentsOf(cwd)).toEqual(before);
});

test("~ is the home folder, in the settings and in flags", async () => {
  const HOME = scratch({
    "cases/x.yaml": readFileSync(smallCase()),
    "brain.yaml": "connect: { command: brainproof, args: [brain], cwd: ~/cases }",
  });
  const cwd = scratch({ "brainproof.yaml": "store: ~/runs\ncases: ~/cases\ntargets: { mine: ~/brain.yaml }" });
  await brainproof(["run", "--target", "mine", "--csv=~/r.csv"], { cwd, env: { HOME }, reject: true });
  await brainproof(["cases", "~/cases/x.yaml"], { cwd, env: { HOME }, reject: true });
  expect(["runs/scores.db", "r.csv"].map((path) => existsSync(join(HOME, path)))).toEqual([true, true]);
  expect(readdirSync(cwd)).toEqual(["brainproof.yaml"]);
});
