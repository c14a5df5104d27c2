import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { writeSite } from "../../lib/report/pages/write-site.js";
import { brainproof } from "../support/cli.js";
import { scratchStore, storeRun } from "./fixtures.js";

const textOf = (dir) =>
  readdirSync(dir)
    .map((name) => readFileSync(join(dir, name), "utf8"))
    .join();

test("a written site tells of other runs only with --history", async () => {
  const { store, cwd } = scratchStore();
  const other = await storeRun(store, { A: "f" }, { target: "https://inner.example/mcp" });
  await storeRun(store, { A: "p" });
  const written = async (...flags) => {
    await brainproof(["report", "--html", "site", ...flags], { cwd, reject: true });
    return [other.target, other.run_id].map((secret) => textOf(join(cwd, "site")).includes(secret));
  };
  expect(await written("--history")).toEqual([true, true]);
  expect(await written()).toEqual([false, false]);
  expect(await brainproof(["report", "--json", "--history"], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("add --html"),
  });
});

test("a small site replaces a large one, and leaves every other file", async () => {
  const { store, cwd } = scratchStore();
  const dir = join(cwd, "site");
  await writeSite(dir, { store, run: await storeRun(store, { A: "pf", B: "ppp" }), known: [] });
  copyFileSync(join(dir, "run.html"), join(dir, "run-kept.html"));
  symlinkSync("run-kept.html", join(dir, "case-link.html"));
  writeFileSync(join(dir, "case-empty.html"), "");
  writeFileSync(join(dir, "case-mine.html"), 'It has <meta name="generator" content="brainproof">');
  await writeSite(dir, { store, run: await storeRun(store, { A: "p" }), known: [] });
  expect(
    readdirSync(dir)
      .map((name) => name.replace(".html", ""))
      .sort(),
  ).toEqual([...["all-A", "case-A", "case-empty", "case-link", "case-mine", "index", "rep-A-1", "run", "run-kept"]]);
});

test.each([
  [["--store", resolve("runs")], "A 1 --store runs</code></p>"],
  [["--stack", "Proof", "--config", "../private/b.yaml"], "A 1 --stack Proof</code> <small>(add your --config;"],
  [["--store", "/private/runs"], "A 1</code> <small>(add your --store;"],
])("of the flags %j, a written command has no path outside the current folder", async (flags, shown) => {
  const { store, cwd } = scratchStore();
  await writeSite(join(cwd, "site"), {
    store,
    run: await storeRun(store, { A: "f" }, { attempt: 1 }),
    known: [],
    flags,
  });
  expect(textOf(join(cwd, "site"))).toContain(shown);
  expect(textOf(join(cwd, "site"))).not.toContain("private");
});
