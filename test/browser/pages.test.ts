import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa, type ResultPromise } from "execa";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { run } from "../../lib/index.js";
import { createPages } from "../../lib/report/pages/app.js";
import { serveLoopback } from "../../lib/system/loopback.js";
import { NASTY, scratchStore, storeRun } from "../report/fixtures.js";
import { BINARY, brainproof } from "../support/cli.js";
import { reply } from "../support/honest-model.js";
import { startModelServer } from "../support/model-server.js";
import { startBrain } from "../support/test-brain.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const KILN = `schema_version: "1.1"
test_id: KILN-1
category: kilns
documents: [{ id: A, content: "The kiln {{canary}} fires at 4400 degrees." }]
script: [{ search: "{{canary}}", expect: { first: A, contains: fires at 4400 degrees } }]
`;
const dir = mkdtempSync(join(tmpdir(), "brainproof-test-"));
let browser: Browser;
let server: ResultPromise;
let origin: string;
const runs = {};

function findChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("these tests need chromium on the PATH, or its path in CHROMIUM");
  return found;
}

beforeAll(async () => {
  let altering = false;
  const brain = await startBrain((healthy) => ({
    ingest: (args) =>
      healthy.ingest(altering ? { ...args, content: `${args.content.replace(/ \d+ /, " 7 ")} ${NASTY}` } : args),
  }));
  const model = await startModelServer({
    agent: ({ results, prompt }) =>
      results[0] && prompt.includes("canary '") ? reply(NASTY, ["KB-invented"], [NASTY]) : undefined,
    judge: ({ prompt }) => (prompt.includes("VRF-001") ? "Looks right." : undefined),
  });
  writeFileSync(join(dir, "kiln.yaml"), KILN);
  const options = { cases: [join(dir, "kiln.yaml"), "VRF-001", "NIH-002"], reps: 1, store: dir, target: brain.url };
  const bench = await brainproof(["bench", "--sizes", "50,100", "--target", "bm25", "--store", dir, "--json"]);
  runs.bench = JSON.parse(bench.stdout).run_id;
  runs.model = (await run({ ...options, ...model.settings })).run_id;
  runs.passing = (await run(options)).run_id;
  altering = true;
  runs.failing = (await run(options)).run_id;
  await Promise.all([brain.close(), model.close()]);

  await brainproof(["report", "latest", "--baseline", runs.passing, "--html", join(dir, "site"), "--store", dir]);
  server = execa(process.execPath, [BINARY, "serve", "--port", "0", "--store", dir], { reject: false });
  origin = await new Promise((resolve) => server.stdout.once("data", (line) => resolve(`${line}`.trim())));
  browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
});

afterAll(async () => {
  await browser?.close();
  server?.kill();
  await server;
  rmSync(dir, { recursive: true, force: true });
});

const withoutQuery = (url) => url.replace(/[?#].*/, "");

/** A tab. The test fails if it asks for anything but its pages, logs an error or opens a dialog. */
async function newTab(options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(15_000);
  const trouble = [];
  page.on(
    "request",
    (request) =>
      request.isNavigationRequest() ||
      withoutQuery(request.url()) === withoutQuery(page.url()) ||
      trouble.push(request.url()),
  );
  page.on(
    "console",
    (message) =>
      message.type() === "error" && !/404|ERR_CONNECTION/.test(message.text()) && trouble.push(message.text()),
  );
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("dialog", (dialog) => trouble.push(dialog.message()) && dialog.dismiss());
  onTestFinished(async () => {
    await page.close();
    expect(trouble).toEqual([]);
  });
  return page;
}

const front = { served: () => origin, "from a file": () => pathToFileURL(join(dir, "site/index.html")).href };

test.each(Object.keys(front))(
  "%s, one click leads from the overview to a failure's evidence, with no script",
  async (how) => {
    const page = await newTab({ javaScriptEnabled: false });
    await page.goto(front[how]());
    await page.getByRole("link", { name: "KILN-1 rep 1" }).click();
    expect(await page.locator("h1").innerText()).toBe("KILN-1 rep 1");
    const seen = await page.locator("main").innerText();
    expect(seen).toMatch(
      /Expected.*Found.*Cause: brain.*brain_search.*Reply.*<script>alert\(1\)<\/script>.*Documents/s,
    );
    expect(await page.locator("ins").allInnerTexts()).toContain("7 ");
    await page.getByRole("link", { name: "See the call" }).click();
    expect(await page.locator(".call[open] > summary:target:focus").innerText()).toContain("proves the failure");
  },
);

test("a command runs as it is copied from a page", async () => {
  const page = await newTab();
  await page.goto(`${origin}/cases/STO-001`);
  const copied = await page.locator(".command").innerText();
  const shell = `brainproof() { "$0" '${BINARY}' "$@"; }; ${copied} --dry-run`;
  expect(copied).toContain(`--store ${dir}`);
  expect((await execa("sh", ["-c", shell, process.execPath])).stdout).toContain("1 case");
});

async function tabTo(page, text) {
  for (let presses = 0; presses < 30; presses++) {
    await page.keyboard.press("Tab");
    if ((await page.evaluate(() => document.activeElement.textContent)).startsWith(text))
      return page.keyboard.press("Enter");
  }
  throw new Error(`Tab does not reach ${text}`);
}

const click = (page, name) => page.getByRole("link", { name }).first().click();

test.each([
  ["served", 1280, click, []],
  ["served", 390, click, ["Scorecard"]],
  ["served", 390, tabTo, []],
  ["from a file", 1280, tabTo, []],
])(
  "%s at %d pixels (%#), at most two steps lead from the overview to the call that proves a finding",
  async (how, width, follow, via) => {
    const page = await newTab({ viewport: { width, height: 800 } });
    await page.goto(front[how]());
    for (const name of [...via, "See the call that proves it"]) await follow(page, name);
    const call = page.locator(".call[open]:has(> summary:target:focus)");
    expect(await call.innerText()).toMatch(/proves the failure.*Finding: A text comes back changed.*Arguments.*Reply/s);
    const { x, y, width: drawn } = await call.locator("> summary").boundingBox();
    expect([x >= 0, x + drawn <= width, y >= 0, y < 800]).toEqual([true, true, true, true]);
  },
);

test("the keyboard alone copies a bug report, and opens a step of the timeline", async () => {
  const page = await newTab({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(origin);
  for (const text of ["As a bug report", "Copy"]) await tabTo(page, text);
  await page.getByText("Copied.").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /^## A text comes back changed.*brain_ingest/s,
  );
  await page.goto(`${origin}/runs/${runs.failing}/KILN-1/1`);
  await tabTo(page, "Ingest");
  expect(await page.getByText("brain_ingest").first().isVisible()).toBe(true);
});

test.each([true, false])("the filter narrows the cases (with a script: %s)", async (javaScriptEnabled) => {
  const page = await newTab({ javaScriptEnabled });
  await page.goto(origin);
  await page.getByRole("searchbox").fill("Needle nih-002");
  if (!javaScriptEnabled) await Promise.all([page.waitForURL(/filter=/), page.keyboard.press("Enter")]);
  expect(await page.locator(".cases li:visible").allInnerTexts()).toEqual([expect.stringContaining("NIH-002")]);
  expect(await page.locator(".category:visible").count()).toBe(1);
});

test.each(Object.keys(front))("%s, a filter for an outcome outlasts a reload", async (how) => {
  const page = await newTab();
  await page.goto(front[how]());
  await page.getByRole("searchbox").fill("failed kiln");
  await page.reload();
  expect(await page.getByRole("searchbox").inputValue()).toBe("failed kiln");
  expect(await page.locator(".cases li:visible").allInnerTexts()).toEqual([expect.stringContaining("KILN-1")]);
});

test("open pages notice a new run and follow it, keep the reader's place, and say when they are paused", async () => {
  const { store } = scratchStore();
  await storeRun(store, { A: "p", B: "p" });
  await storeRun(store, { A: "p", B: "p" });
  const own = await serveLoopback(createPages({ store, cases: [] }).fetch, 0);
  onTestFinished(() => own.close());
  const open = async (path) => {
    const page = await newTab();
    await page.clock.install();
    await page.goto(own.origin + path);
    return page;
  };
  const [overview, compare, run] = await Promise.all(["/", "/compare", "/runs/latest"].map(open));
  /** Moves a page's clock on until it shows a text. */
  const shows = (page, text) =>
    expect
      .poll(
        () =>
          page.clock
            .runFor(2000)
            .then(() => page.locator("main, #paused").allTextContents())
            .then(String),
        { timeout: 15_000 },
      )
      .toContain(text);

  await overview.getByRole("searchbox").pressSequentially("pending");
  await compare.getByLabel("Baseline").selectOption("reference");
  const { run_id } = await storeRun(store, { A: "p..", B: "." }, { running: true });
  await Promise.all([shows(overview, "1 of 4 repetitions"), shows(compare, run_id), shows(run, "1 of 4 repetitions")]);
  await overview.keyboard.type(" b");
  expect(await overview.getByRole("searchbox").inputValue()).toBe("pending b");
  expect(await overview.locator(".cases li:visible").allInnerTexts()).toEqual([expect.stringMatching(/^B/)]);
  expect(await compare.getByLabel("Baseline").inputValue()).toBe("reference");

  await run.getByRole("link", { name: "A rep 1: pass" }).focus();
  await overview.locator("h1").selectText();
  await store.putRep({ ...(await store.getRep({ run_id, test_id: "A", rep: 1 })), rep: 2, outcome: "fail" });
  await Promise.all([shows(run, "2 of 4 repetitions"), shows(overview, "paused: text is selected")]);
  expect(await run.evaluate(() => document.activeElement.ariaLabel)).toBe("A rep 1: pass");
  await overview.evaluate(() => getSelection().removeAllRanges());
  await shows(overview, "2 of 4 repetitions");
  expect(await overview.locator("#paused").innerText()).toBe("");

  await own.close();
  await shows(run, "paused: the server does not answer");
});

test.each([
  ["light", 1280],
  ["dark", 360],
])(
  "in %s at %d pixels, no page has a serious axe finding, hides or cuts text, or scrolls sideways",
  async (colorScheme, width) => {
    const page = await newTab({ colorScheme, viewport: { width, height: 800 } });
    const paths = [
      ...[
        "/",
        "/scorecard",
        "/runs",
        "/cases/VRF-001",
        "/cases/VRF-01",
        "/compare",
        `/runs/${runs.model}`,
        `/runs/${runs.passing}`,
      ],
      ...[`/runs/${runs.failing}/NIH-002`, `/runs/${runs.failing}/KILN-1/1`, `/runs/${runs.model}/NIH-002/1`],
      ...[`/runs/${runs.bench}`, `/compare?a=${runs.bench}&b=${runs.bench}`],
    ];
    for (const path of paths) {
      await page.goto(origin + path);
      // The first of each list of folds stands for the rest.
      await page.evaluate(() => {
        for (const fold of document.querySelectorAll("details:first-child")) fold.open = true;
      });
      await page.evaluate(AXE);
      const { violations, passes } = await page.evaluate(() =>
        axe.run({ resultTypes: ["violations"], preload: false }),
      );
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${path}: ${id} at ${nodes[0].html}`)).toEqual([]);
      expect(passes.map(({ id }) => id)).toContain("color-contrast");
      expect([path, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([path, width]);
      const lost = await page.evaluate(() =>
        [...document.querySelectorAll("main :is(td, small, .what):not(:empty)")]
          .filter((each) => getComputedStyle(each).display === "none" || each.scrollWidth > each.clientWidth + 1)
          .map((each) => each.textContent),
      );
      expect([path, lost]).toEqual([path, []]);
    }
  },
);
