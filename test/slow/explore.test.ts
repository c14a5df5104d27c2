import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { brainproof } from "../support/cli.js";
import { testBrain, yamlFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

async function json(args, cwd) {
  const { stdout, exitCode, stderr } = await brainproof([...args, "--json"], { cwd });
  expect(stdout, stderr).not.toBe("");
  return Object.assign(JSON.parse(stdout), { exitCode });
}

test("a finding is shrunk to a case and to calls, and reaches the terminal, the pages, the API and SQL", async () => {
  const [cwd, fault] = [scratch(), ["--fault", "deleted-in-packs"]];
  const run = await json(["explore", ...fault, "--seconds", "3", "--seed", "cli", "--out", "found"], cwd);
  expect(run).toMatchObject({
    exitCode: 1,
    workload: "explore",
    status: "finished",
    left_behind: 0,
    planned: run.reps.length,
  });
  const finding = run.findings.find(({ kind }) => kind === "undeleted");
  expect(finding).toMatchObject({ impact: "leak", promise: 7, shrunk: { calls: 3, confirmed: { failed: 1, of: 1 } } });
  const { case_file, calls_file } = finding.shrunk;
  expect(readdirSync(join(cwd, "found"))).toContain("undeleted-min.yaml");
  expect(readFileSync(join(cwd, calls_file), "utf8")).toMatch(
    /promise 7[\s\S]*brain_ingest[\s\S]*brain_delete[\s\S]*brain_context_pack/,
  );

  expect((await brainproof(["show", "latest"], { cwd })).stdout).toMatch(
    /A deleted document still shows in packs \(leak; promise 7[\s\S]*13 Persistence +not tested/,
  );
  const query = "SELECT count(*)::INT AS n FROM reps WHERE workload = 'explore' AND outcome = 'fail'";
  expect((await json(["sql", query], cwd))[0].n).toBe(run.totals.fail);
  expect((await json(["rescore", run.run_id], cwd)).totals).toEqual(run.totals);
  expect((await json(["run", case_file, ...fault], cwd)).exitCode).toBe(1);
  expect((await brainproof(["compare", run.run_id, "latest"], { cwd })).stderr).toContain("only runs of one workload");

  const serving = brainproof(["serve", "--port", "0"], { cwd });
  onTestFinished(() => void serving.kill("SIGKILL"));
  for await (const origin of createInterface(serving.stdout)) {
    expect((await (await fetch(`${origin}/v1/runs/${run.run_id}`)).json()).findings).toEqual(run.findings);
    const [, link] = /href="([^"]+)"[^>]*>See the call/.exec(
      await (await fetch(`${origin}/runs/${run.run_id}`)).text(),
    );
    expect(await (await fetch(origin + link)).text()).toContain("proves the failure");
    break;
  }
});

test("on a shared server it stays within its documents, cleans up after Ctrl-C, and resumes", async () => {
  const [cwd, note] = [
    scratch(),
    { domain: "brain-test", source_id: "mine", title: "Barge", content: "The barge is loaded." },
  ];
  let [most, writes] = [0, 0];
  const brain = await testBrain((healthy) => ({
    async ingest(args) {
      const reply = await healthy.ingest(args);
      most = Math.max(most, brain.held().length - 1);
      // Early in the first history, which even a busy machine gets to.
      if (++writes === 3) running.kill("SIGINT");
      return reply;
    },
  }));
  await brain.healthy.ingest(note);
  const target = yamlFile({ connect: { url: brain.url }, index_wait_s: 0 });
  const flags = ["--seed", "1", "--seconds", "6", "--max-documents", "30", "--json"];
  const running = brainproof(["explore", "--target", target, ...flags], { cwd });
  const cancelled = JSON.parse((await running).stdout);
  expect(cancelled).toMatchObject({ status: "cancelled", left_behind: 0, totals: { fail: 0, error: 1 } });
  expect(brain.held()).toEqual(["mine"]);

  const resumed = await json(["resume", "latest"], cwd);
  expect(resumed).toMatchObject({ exitCode: 0, status: "finished", totals: { fail: 0, error: 0, skipped: 1 } });
  expect(resumed.totals.pass).toBeGreaterThan(cancelled.totals.pass);
  expect(resumed.unexplored).toEqual([expect.stringContaining("never restarted")]);
  expect(most).toBeLessThanOrEqual(30);
  expect(brain.held()).toEqual(["mine"]);
  expect(await brain.healthy.fetch(note)).toMatchObject({ content: note.content });
});

test("a shared server whose deletes do not work is left before it has more than the stated documents", async () => {
  const brain = await testBrain(() => ({ delete: async () => ({ deleted: true }) }));
  const target = yamlFile({ connect: { url: brain.url }, index_wait_s: 0 });
  const run = await json(["explore", "--target", target, "--seconds", "200", "--max-documents", "30"], scratch());
  expect(run.exitCode).toBe(1);
  expect(brain.held().length).toBeLessThanOrEqual(30);
  expect(run.left_behind).toBe(brain.held().length);
});
