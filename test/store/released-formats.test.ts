// Each store in test/fixtures was written by a released version, and is never written again. Every later version must open it.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createLocalRunner, openLocalStore, runDocument } from "../../lib/index.js";
import { createPages } from "../../lib/report/pages/app.js";
import { packagePath } from "../../lib/system/package.js";
import { closing } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

describe.each(readdirSync(packagePath("test/fixtures")).filter((name) => name.startsWith("store-")))("%s", (name) => {
  const expected = JSON.parse(readFileSync(packagePath("test/fixtures", name, "expected.json"), "utf8"));

  function open() {
    const dir = join(scratch(), name);
    cpSync(packagePath("test/fixtures", name), dir, { recursive: true });
    return closing(openLocalStore(dir));
  }

  test("gives the run documents that it gave when it was written", async () => {
    const store = await open();
    expect(await Promise.all((await store.listRuns()).items.map((run) => runDocument(store, run)))).toMatchObject(
      expected,
    );
  });

  test("shows each repetition's documents on its page", async () => {
    const pages = createPages({ store: await open(), cases: [] });
    for (const { run_id, test_id, rep } of expected
      .flatMap((run) => run.reps)
      .filter((each) => each.outcome !== "error")) {
      const page = await pages.request(`/runs/${run_id}/${test_id}/${rep}`);
      expect([page.status, await page.text()]).toEqual([
        200,
        expect.stringContaining(`KB-${run_id}-r${rep}-${test_id}-A`),
      ]);
    }
  });

  test("lets its cancelled run be resumed", async () => {
    const runner = createLocalRunner(await open());
    const { run_id, planned } = expected.find((run) => run.status === "cancelled");
    await runner.resume(run_id);
    expect(await runner.watch(run_id)).toMatchObject({ status: "finished", totals: { pass: planned } });
  });
});
