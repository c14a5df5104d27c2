import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { expect, test } from "vitest";
import { checkReportFiles, writeReports } from "../../lib/report/files.js";
import { runSummaryText } from "../../lib/report/terminal.js";
import { compareRuns } from "../../lib/results/comparison.js";
import { decide } from "../../lib/results/gate.js";
import { runDocument, runDocumentSchema, runResults } from "../../lib/results/run-document.js";
import { dollars, passRate } from "../../lib/results/wording.js";
import { scratch } from "../support/scratch.js";
import { NASTY, scratchStore, storeRun } from "./fixtures.js";

/** Every output of one run. */
async function outputs(outcomes, options?, { known = [], baseline = undefined, pages = true } = {}) {
  const { store, cwd } = scratchStore();
  const before = baseline && (await runResults(store, await storeRun(store, baseline)));
  const record = await storeRun(store, outcomes, options);
  const run = await runDocument(store, record);
  const comparison = before && compareRuns(before, run, known);
  const gate = comparison?.gate ?? decide(run, known);
  const paths = Object.fromEntries(
    ["junit", "markdown", "csv", ...(pages ? ["html"] : [])].map((name) => [name, join(cwd, "out", name)]),
  );
  await writeReports(paths, { run, gate, comparison }, { store, run: record, known });
  const read = (...path) => readFileSync(join(cwd, "out", ...path), "utf8");
  const site = Object.fromEntries((pages ? readdirSync(paths.html) : []).map((file) => [file, read("html", file)]));
  const terminal = await runSummaryText(store, run, gate);
  return { run, site, terminal, junit: read("junit"), markdown: read("markdown"), csv: read("csv") };
}

const parseXml = (text) =>
  new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "", htmlEntities: true }).parse(text);
const cellsOf = (csv) =>
  [...csv.matchAll(/(?:"((?:[^"]|"")*)"|([^",\n]*))[,\n]/g)].map(
    ([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare,
  );

test("one pass, two failures, three errors and four skips are the same counts in every output, known or not", async () => {
  const all = await outputs(
    { "A-1": "pff", "B-1": "eee", "B-2": "ssss" },
    {},
    { known: [{ case: "A-1", reason: "planned" }] },
  );
  const totals = { pass: 1, fail: 2, error: 3, skipped: 4 };
  expect(runDocumentSchema.parse(all.run)).toMatchObject({ totals, statistics: { pass_rate: 1 / 3, flaky: ["A-1"] } });
  for (const text of [all.terminal, all.markdown])
    expect(text).toMatch(
      /1 passed, 2 failed, 3 errors, 4 skipped\**; pass rate 33.3% \(1 of 3\), 95% interval 6.1% to 79.3%/,
    );
  expect(parseXml(all.junit).testsuites).toMatchObject({ tests: "10", failures: "2", errors: "3", skipped: "4" });
  expect([/<testcase /g, /<failure /g, /<error /g, /<skipped /g].map((tag) => all.junit.match(tag).length)).toEqual([
    10, 2, 3, 4,
  ]);
  for (const [outcome, count] of Object.entries(totals)) {
    expect(cellsOf(all.csv).filter((cell) => cell === outcome)).toHaveLength(count);
    for (const page of ["index.html", "run.html"])
      expect(all.site[page]).toContain(`data-count="${outcome}">${count}<`);
  }
  for (const text of [all.terminal, all.markdown, all.junit, all.csv, all.site["run.html"]])
    expect(text).toContain("planned");
});

test("other people's text stays text in every format", async () => {
  const result = { reason: NASTY, expected: NASTY, found: ` ${NASTY}\n# more`, notes: [NASTY] };
  const cases = { A: { category: NASTY, title: NASTY, tags: [NASTY], yaml: NASTY, about: { what: NASTY } } };
  const known = [{ case: "A", reason: NASTY }];
  const all = await outputs({ A: "fe", B: "s" }, { result, cases, target: NASTY }, { known, baseline: { A: "pp" } });

  for (const text of [all.junit, all.markdown, all.csv, ...Object.values(all.site)]) {
    for (const code of ["\u001b", "\u202e", "\u0000"]) expect(text).not.toContain(code);
  }
  for (const page of Object.values(all.site)) expect(page).not.toMatch(/<script>alert|<img/);
  expect(all.site["rep-A-1.html"]).toContain("&lt;script&gt;alert(1)");

  expect(XMLValidator.validate(all.junit)).toBe(true);
  expect(all.junit).not.toContain("\uffff");
  expect(parseXml(all.junit).testsuites.testsuite[0].testcase[0].failure["#text"]).toContain(NASTY.split(" \u001b")[0]);

  expect(cellsOf(all.csv).filter((cell) => /^\s*[=+@-]/.test(cell))).toEqual([]);
  expect(cellsOf(all.csv)).toContainEqual(expect.stringMatching(/^'=cmd\|"x"/));

  const outsideCode = all.markdown.replace(/\\.|(`+).*?[^`]\1(?!`)/gs, "");
  expect(outsideCode).not.toMatch(/<script|<img|@team|\[a\]|cmd\||^# more/m);
});

test("a written site links only to its own files, and has a page for each repetition", async () => {
  const { site } = await outputs({ A: "pf", "A-1": "e" }, {}, { baseline: { A: "pp", Z: "p" } });
  const targets = Object.values(site).flatMap((page) =>
    [...page.matchAll(/ (?:href|src|action)="([^"]*)"/g)].map(([, to]) => to),
  );
  expect(new Set(targets)).toEqual(new Set([...Object.keys(site), "#main", "data:,"]));
  expect(Object.keys(site)).toEqual(
    expect.arrayContaining(["rep-A-1.html", "rep-A-2.html", "rep-A-1-1.html", "comparison.html"]),
  );
  expect(Object.values(site).join()).not.toContain("brainproof-test-");
});

const suite = (count, letters) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`C${i % 30}-${i}`, letters(i)]));

test("seventy cases are told by category, a failure by its finding, and a note or a skip once", async () => {
  const outcomes = suite(70, (i) => (i === 5 ? "fff" : i > 65 ? "sss" : "ppp"));
  const { terminal } = await outputs(
    outcomes,
    { result: { notes: ["reasoning not assessed: a script"] } },
    { pages: false },
  );
  expect(terminal.split("\n").length).toBeLessThan(25);
  expect(terminal).toMatch(/^pass {2}c0 9\/9, c1 9\/9.*c29 6\/6\n.*^fail +c5 +3 +6\/9 +C5-5$/ms);
  expect(terminal).toMatch(/^1\. .*in C5-5\)\n/);
  expect(terminal).not.toContain("FAIL");
  expect([/reasoning not assessed/g, /Skipped/g].map((text) => terminal.match(text).length)).toEqual([1, 1]);
});

test("the Markdown of a run in which everything fails at length still fits a pull request's comment", async () => {
  const result = { reason: "\u001b".repeat(400) };
  const { markdown } = await outputs(
    suite(200, () => "fe"),
    { result },
    { pages: false, baseline: suite(200, () => "p") },
  );
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toMatch(/200 failed.*… and \d+ more cases/s);
});

test("a rate never rounds up to 100%, nor a cost down to nothing", () => {
  expect([
    passRate({ pass: 99_999, fail: 1 }),
    passRate({ pass: 29, fail: 71 }),
    passRate({ pass: 0, fail: 0 }),
  ]).toEqual(["99.9%", "29%", "n/a"]);
  expect([null, 0, 0.00001, 12.345].map(dollars)).toEqual(["unknown", "$0.0000", "under $0.0001", "$12.35"]);
});

test.each([
  [{ junit: "folder" }, "is a folder"],
  [{ csv: "file/below.csv" }, "is not a folder"],
  [{ html: "file" }, "is not a folder"],
  [{ junit: "new/same", csv: "new/same" }, "another report goes there"],
  [{ html: "folder" }, "is not a brainproof report"],
])("the paths %j are refused, and nothing is changed", (files, message) => {
  const dir = scratch({ file: "", "folder/index.html": "mine" });
  const paths = Object.fromEntries(Object.entries(files).map(([name, path]) => [name, join(dir, path)]));
  expect(() => checkReportFiles(paths)).toThrow(message);
  expect(existsSync(join(dir, "new"))).toBe(false);
});
