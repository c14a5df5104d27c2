import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { loadCases, openLocalStore } from "../../lib/index.js";
import { difference } from "../../lib/report/pages/difference.js";
import { spaced } from "../../lib/report/pages/spacing.js";
import { reply } from "../support/honest-model.js";
import { runAgainst, smallCase, yamlFile } from "../support/runs.js";
import { NASTY, scratchStore, storeRun } from "./fixtures.js";
import { expectAll, visitor } from "./visitor.js";

test("a case's page has its facts, prompts and YAML before any run, also in format 1.0", async () => {
  const file = yamlFile({
    ...{
      schema_version: "1.0",
      test_id: "OLD-1",
      category: "needle_haystack",
      severity: "critical",
      tags: ["precise"],
    },
    ...{ num_documents: 26, num_questions: 1, critical_failures: ["made_it_up"] },
    ...{ setup_instructions: "Write 🙂", execution_instructions: "Ask {{QUESTION}}", judge_instructions: "Grade" },
  });
  const get = visitor(scratchStore().store, loadCases([file]));
  expectAll((await get("/cases/OLD-1")).text, [
    ...["needle haystack", "critical severity", "precise", "Repetitions 3", "Documents 26", "Questions 1", "DIRECT"],
    ...["What it tests", "How it works", "Why it matters", "Generate", "Ingest", "Query", "Evaluate", "at least 85"],
    ...[
      "Setup instructions 7 characters Write 🙂",
      "Execution instructions 16 characters",
      "Judge instructions 5 characters",
    ],
    ...["made_it_up", "No run has it yet", "test_id: OLD-1"],
  ]);
  expectAll((await get("/")).text, ["No run is stored yet", "OLD-1"]);
});

test("of a read that was repeated for the whole wait, the reply that the verdict rests on is open", async () => {
  const brain = (healthy) => ({ ingest: (args) => healthy.ingest({ ...args, content: `${args.content} Altered.` }) });
  const run = await runAgainst({ cases: [smallCase()], brain, profile: { index_wait_s: 1 } });
  const store = openLocalStore(run.store);
  onTestFinished(() => store.close());
  const { html } = await visitor(store)(`/runs/${run.run_id}/T-1/1`);
  expect(html.match(/<small>harness: zq/g).length).toBeGreaterThan(2);
  expect(html.match(/<details class="call" open>.*?<\/details>/gs)).toEqual([
    expect.stringMatching(/<small>script: zq.*Reply.*Altered/s),
  ]);
});

test("a failed repetition shows its evidence as text, and any one damaged artifact costs only its own part", async () => {
  const agent = ({ results }) =>
    results[0] && reply(NASTY, ["KB-invented"], [NASTY]).replace("{", '{"short_answer": 77,');
  const run = await runAgainst({ cases: ["NIH-002"], roles: { agent } });
  const store = openLocalStore(run.store);
  onTestFinished(() => store.close());
  const get = visitor(store);
  const [runPath, repPath] = [`/runs/${run.run_id}`, `/runs/${run.run_id}/NIH-002/1`];
  const { text, html } = await get(repPath);
  expectAll(text, [
    ...["Cause: agent", "Expected", "Found", "REFUTED the source id KB-invented", "Sub-scores", "Graded."],
    ...["brain_search agent", "required source", "25 other documents", "Short answer 77", "&lt;script&gt;", "unknown"],
  ]);
  expect(html).not.toMatch(/<script>alert|<img/);
  expectAll((await get(runPath)).text, [
    "cause: agent",
    "Tool latency",
    "brain_ingest",
    "Indexing lag",
    "Tokens and cost",
  ]);

  const keys = await store.listArtifacts(`runs/${run.run_id}/`);
  expect(keys.length).toBeGreaterThan(7);
  for (const key of keys) {
    const whole = readFileSync(store.locate(key));
    for (const damage of ["{ cut", '{"format": 1}', '{"format": 1, "cases": [null], "trace": [7], "checks": 3}']) {
      writeFileSync(store.locate(key), damage);
      for (const path of ["/", runPath, repPath, `${runPath}/NIH-002`, `/compare?a=${run.run_id}&b=latest`]) {
        const page = await get(path);
        expect([key, damage, path, page.status]).toEqual([key, damage, path, 200]);
        if (path !== repPath) continue;
        expect(page.text).toContain("Cause: agent");
        if (/corpus|ingest|query|judgement|clean-up/.test(key))
          expect(page.text).toContain("a stored artifact is damaged");
        if (!key.includes("corpus")) expect(page.text).toContain("25 other documents");
      }
    }
    writeFileSync(store.locate(key), whole);
  }
});

test("what is not there is a 404 that points to what is, and the API's paths are left alone", async () => {
  const { store } = scratchStore();
  const { run_id } = await storeRun(store, { "ABC-001": "p" });
  const get = visitor(store, loadCases(["cases/verified/VRF-001.yaml"]));
  for (const [path, label, meant] of [
    ["/cases/vrf-01", "VRF-001", "/cases/VRF-001"],
    [`/runs/${run_id.slice(0, -1)}`, run_id, `/runs/${run_id}`],
    ["/runs/..%2F..%2F%3Cimg%3E", run_id, `/runs/${run_id}`],
    [`/runs/${run_id}/ABC-01/1`, "ABC-001", `/runs/${run_id}/ABC-001`],
    [`/runs/${run_id}/ABC-001/2`, "ABC-001", `/runs/${run_id}/ABC-001`],
    [`/compare?a=nowhere&b=${run_id}`, run_id, `/runs/${run_id}`],
    ["/elsewhere", "all runs", "/runs"],
  ]) {
    const page = await get(path);
    expect([path, page.status, page.linkTo(label), page.html.includes("<img")]).toEqual([path, 404, meant, false]);
  }
  expect((await get("/runs?cursor=junk")).status).toBe(400);
  expect((await get("/v1/runs")).text).toBe("the API");
  expect((await get("/cases/ABC-001")).headers.get("content-security-policy")).toContain("default-src 'none'");
});

test("a run's failures come first, under each of their causes, and its repetitions are paged", async () => {
  const { store } = scratchStore();
  const { run_id } = await storeRun(store, { A: "pp", B: "se", C: `${"p".repeat(58)}ef` });
  const get = visitor(store);
  const { text, html } = await get(`/runs/${run_id}`);
  expect(text).toMatch(/cause: brain .* C rep 60 .* cause: infrastructure .* B rep 2 .* C rep 59/);
  expect([...html.matchAll(/aria-label="(\w) rep 1: (\w+)"/g)].map((match) => match.slice(1).join(" "))).toEqual([
    "C pass",
    "B skipped",
    "A pass",
  ]);
  const second = await get((await get(`/runs/${run_id}/C`)).linkTo("More repetitions"));
  expect(second.text.match(/rep \d+/g)).toEqual(Array.from({ length: 10 }, (_, i) => `rep ${51 + i}`));
});

test.each([true, false])("no page reads all the records of a large run (running: %s)", async (running) => {
  const { store } = scratchStore();
  const { run_id } = await storeRun(store, { A: "pf".repeat(1100), B: running ? "p." : "pp" }, { running });
  let read = 0;
  async function listReps(...args) {
    const page = await store.listReps(...args);
    read += page.items.length;
    return page;
  }
  const get = visitor({ ...store, listReps });
  for (const path of [
    "/",
    "/runs",
    "/cases/A",
    "/runs/latest/A",
    "/runs/latest/A/2200",
    `/compare?a=${run_id}&b=${run_id}`,
  ])
    expect((await get(path)).status).toBe(200);
  const { text } = await get(`/runs/${run_id}`);
  expect(text).toContain("Failed 1,100");
  expect(text.includes("2,201 of 2202 repetitions recorded")).toBe(running);
  expect(read).toBeLessThan(150);
});

test("the chart has a line for each target and mode, and the comparison keeps the modes apart", async () => {
  const { store } = scratchStore();
  await storeRun(store, { A: "pp" }, { target: "old" });
  const model = await storeRun(store, { A: "ff" }, { target: "old", mode: "model" });
  await storeRun(store, { A: "pf" }, { target: "old" });
  await storeRun(store, { A: "pp" }, { target: "new" });
  await storeRun(store, { A: "ff" }, { target: "new" });
  const get = visitor(store);
  expect((await get("/")).html).toContain("new, scripted: 100%, 0%. old, scripted: 100%, 50%. old, model: 0%");
  expectAll((await get("/compare")).text, ["Baseline: new", "Gate failed. 1 case regressed: A."]);
  expectAll((await get("/compare?a=old&b=new")).text, [
    "Baseline: old Pass rate 50%",
    "Candidate: new",
    "The target differs",
  ]);
  expect((await get(`/compare?a=${model.run_id}`)).text).toContain("they are not compared");
});

test("a difference marks the words that differ, and names a character that cannot be seen", () => {
  const marked = (...texts) =>
    [...`${difference(...texts)}`.matchAll(/<(?:del|ins)[^>]*>(.*?)</g)].map(([, text]) => text);
  expect(marked("runs at 4400 RPM", "runs at 4500 RPM")).toEqual(["4400 ", "4500 "]);
  expect(marked("a b", "a\u00a0b")).toEqual(["‹U+00A0›"]);
  expect(marked("a b", "a\ue000b")).toEqual(["‹U+E000›"]);
  expect(marked('"it ends here "', '"it ends here"')).toEqual(["here ", "here"]);
  expect(marked("one two", "three four")).toEqual([]);
  expect(marked('the text "must not be taken"', '"The old tonic must be taken"')).toEqual(["not ", "The old tonic "]);
});

test("spacing that a reason is about is drawn on every page that shows the reason", async () => {
  const drawn = (text) =>
    `${spaced(text)}`.replace(/<span class="spaces">(.*?)<\/span>/g, "[$1]").replaceAll("&quot;", '"');
  expect(drawn('expected " a  b \\n c ", found "a\u00a0b" and "".')).toBe(
    'expected "[ ]a[  ]b[ ]\\n[ ]c[ ]", found "a‹U+00A0›b" and "".',
  );
  const { store } = scratchStore();
  const { run_id } = await storeRun(store, { A: "f", B: "s" }, { result: { reason: 'found "    x"' } });
  for (const path of ["/", `/runs/${run_id}`, `/runs/${run_id}/A`, `/runs/${run_id}/B`, `/runs/${run_id}/A/1`])
    expect((await visitor(store)(path)).html, path).toContain('<span class="spaces">    </span>x');
});

const listedCases = ({ html }) => [...html.matchAll(/data-facets="[^"]*" ><span><a[^>]*>([^<]*)/g)].map(([, id]) => id);

test("the filter takes outcomes and severities as such, and other words as parts of a title", async () => {
  const { store } = scratchStore();
  const cases = {
    A: { title: "It follows a failed write", severity: "high" },
    B: { title: "Other", severity: "low" },
    C: { title: "Other", severity: "high" },
  };
  await storeRun(store, { A: "p", B: "f", C: "pfe" }, { cases });
  for (const [filter, ids] of Object.entries({
    ...{ failed: "B C", low: "B", "FAIL high": "C", passed: "A", errors: "C" },
    ...{ flaky: "C", follo: "A", constructor: "", "": "A B C" },
  }))
    expect(listedCases(await visitor(store)(`/?filter=${filter}`)).join(" "), filter).toBe(ids);
});

test("the case list shows the results of one target, and leads to those of the others", async () => {
  const { store } = scratchStore();
  await storeRun(store, { "VRF-001": "pp" });
  await storeRun(store, { "VRF-001": "fff", B: "f" }, { target: "other" });
  await storeRun(store, { B: "p" });
  const get = visitor(store, loadCases(["cases/verified/VRF-001.yaml"]));
  const own = await get("/");
  expect(own.text).toMatch(/last result on reference\..* B .* 1\/1 .* VRF-001 .* earlier ✓ 2\/2/);
  expect(listedCases(await get("/?filter=failed"))).toEqual([]);
  expect((await get(own.linkTo("other"))).text).toMatch(/last result on other\..* B .* 0\/1 .* VRF-001 .* 0\/3/);
});

test("a target keeps its colour as others come, and the chart names the lines that it leaves out", async () => {
  const { store } = scratchStore();
  const looks = async () => {
    const { html } = await visitor(store)("/");
    return Object.fromEntries(
      [...html.matchAll(/class="key" ([^>]*)><\/i>(\w+)/g)].map(([, look, name]) => [name, look]),
    );
  };
  for (let n = 1; n <= 12; n++) await storeRun(store, { A: "p" }, { target: `t${n}` });
  const { t1, t2, ...before } = await looks();
  expect(new Set([t1, t2, ...Object.values(before)]).size).toBe(12);
  for (const target of ["t13", "t1"]) await storeRun(store, { A: "p" }, { target });
  await storeRun(store, { A: "e" }, { target: "t1" });
  expect(await looks()).toEqual({ ...before, t1, t13: expect.stringContaining("data-hollow") });
  expectAll((await visitor(store)("/")).text, ["Not drawn, to keep to 12 lines: t2, scripted.", "Not drawn: 1 run"]);
});

test.each([
  ["a=one&b=one", 200, "one has no finished run but the candidate"],
  ["a=one&b=busy", 200, "busy has no finished run."],
  ["a=busy&b=one", 200, "busy has no finished run."],
  ["a=nowhere&b=one", 404, "There is no run &quot;nowhere&quot;"],
])("the comparison %s says why it cannot be made, and keeps its form", async (query, status, why) => {
  const { store } = scratchStore();
  await storeRun(store, { A: "p" }, { target: "one" });
  await storeRun(store, { A: "." }, { target: "busy", running: true });
  const page = await visitor(store)(`/compare?${query}`);
  expect(page.status).toBe(status);
  expectAll(page.html, [why, '<option value="one" selected>', "<button>Compare"]);
});

test("every page that can change follows the store, and is not drawn again while nothing happens", async () => {
  const { store } = scratchStore();
  const { run_id } = await storeRun(store, { A: "pe" });
  const get = visitor(store);
  for (const path of [
    "/",
    "/runs",
    "/compare",
    "/cases/A",
    `/runs/${run_id}`,
    `/runs/${run_id}/A/2`,
    "/runs/latest/A/1",
  ])
    expect((await get(path)).html, path).toMatch(/<noscript>.*paused.*<main id="main" data-live>/s);
  const poll = (version) => get("/runs", { "brainproof-version": version });
  const version = (await poll("")).headers.get("brainproof-version");
  expect((await poll(version)).status).toBe(204);
  const next = await storeRun(store, { A: "p" });
  expect((await poll(version)).text).toContain(next.run_id);
  await storeRun(store, { A: "." }, { running: true });
  expect((await poll(version)).headers.has("brainproof-version")).toBe(false);
});

test("every command carries the store's flags, and a stopped run's has a larger budget", async () => {
  const { store } = scratchStore();
  const get = visitor(store, loadCases(["cases/verified/VRF-001.yaml"]), ["--store", "my runs"]);
  const commands = async (path) =>
    (await get(path)).html.replaceAll("&#39;", "'").match(/(?<=<code[^>]*>)brainproof [^<]*/g);
  expect(await commands("/")).toEqual(["brainproof run --store 'my runs'"]);
  expect(await commands("/cases/VRF-001")).toEqual(["brainproof run VRF-001 --store 'my runs'"]);
  const run = await storeRun(store, { A: "fe" }, { attempt: 1, budget: { max_tokens: 500 } });
  await store.putRun({ ...run, revision: run.revision + 1, status: "stopped" });
  expect(await commands("/runs/latest/A/1")).toEqual([`brainproof replay ${run.run_id} A 1 --store 'my runs'`]);
  expect(await commands("/")).toEqual([
    `brainproof resume ${run.run_id} --max-tokens 1000 --store 'my runs'`,
    `brainproof replay ${run.run_id} A 1 --store 'my runs'`,
  ]);
  await storeRun(store, { FILED: "." }, { running: true });
  expect(await commands("/cases/FILED")).toBeNull();
});
