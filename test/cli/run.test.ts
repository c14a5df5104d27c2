import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { brainproof } from "../support/cli.js";
import { answer, serveHttp } from "../support/http.js";
import { smallCase, testBrain, testModel, yamlFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";

test("run, runs and show give the contract's documents, from any folder", async () => {
  const cwd = scratch();
  const { stdout, exitCode } = await brainproof(["run", "DDP-002", "--reps", "2", "--seed", "s", "--json"], { cwd });
  const document = JSON.parse(stdout);
  const rep = {
    test_id: "DDP-002",
    category: "deduplication",
    outcome: "pass",
    score: 100,
    critical_failures: [],
    cause: null,
  };
  expect({ ...document, exitCode }).toMatchObject({
    ...{ format: 1, run_id: expect.stringMatching(/^\d{8}T\d{6}Z-\w{4}$/), mode: "scripted", exitCode: 0 },
    totals: { pass: 2, fail: 0, error: 0, skipped: 0 },
    reps: [1, 2].map((number) => ({ ...rep, rep: number, sub_scores: { reasoning_correctness: 20 } })),
  });
  expect(JSON.parse((await brainproof(["show", document.run_id, "--json"], { cwd })).stdout)).toEqual(document);
  expect(JSON.parse((await brainproof(["runs", "--json"], { cwd })).stdout).runs).toMatchObject([
    { run_id: document.run_id },
  ]);
});

test("a failure exits with 1, and gives its cause, expected against found, and its trace, with escape codes disarmed", async () => {
  const cwd = scratch();
  const brain = await testBrain(() => ({ ingest: () => Promise.reject(new Error("\u001b[2Jfull")) }));
  const { stdout, exitCode } = await brainproof(["run", smallCase(), "--reps", "1", "--target", brain.url], { cwd });
  expect(stdout).toMatch(/T-1.*cause: brain.*expected: +it to be stored.*found: +the error "\\u001b\[2Jfull"/s);
  expect(readdirSync(join(cwd, /trace: +(\S+)/.exec(stdout)[1]))).toContain("attempt-1-ingest-1.json");
  expect(exitCode).toBe(1);
});

test.each([
  [["run", "--reps", "0"], 2, "--reps"],
  [["run", "NIH-02"], 2, 'no case matches "NIH-02"; did you mean "NIH-002"?'],
  [["run", "typo.yaml"], 2, 'typo.yaml:2:1: unknown key "repetitons"; did you mean "repetitions"?'],
  [["run", "NIH-002", "--model", "openai:x", "--model-url", "http://127.0.0.1:9"], 2, "OPENAI_API_KEY is not set"],
  [
    ["run", "NIH-002", "--target", "http://127.0.0.1:4/mcp"],
    3,
    "cannot reach http://127.0.0.1:4/mcp: fetch failed: connect ECONNREFUSED",
  ],
  [["show", "nothing"], 2, 'has no run "nothing"'],
])("%j exits with %d and one line", async (args, exitCode, message) => {
  const cwd = scratch({ "typo.yaml": 'schema_version: "1.1"\nrepetitons: 2\n' });
  const result = await brainproof([...args, "--json"], { cwd, env: { OPENAI_API_KEY: "" } });
  expect(result).toMatchObject({ exitCode, stdout: "", stderr: expect.stringContaining(message) });
  expect(result.stderr.split("\n")).toHaveLength(1);
  expect(existsSync(join(cwd, ".brainproof/runs"))).toBe(false);
});

test("a planted secret reaches no artifact, record, page or output, although the server and the model echo it", async () => {
  const cwd = scratch();
  const secret = "planted-secret/with+signs";
  const brain = await testBrain((healthy) => ({
    search: async (args) => ({ ...(await healthy.search(args)), debug: { [secret]: `Bearer ${secret}` } }),
  }));
  const model = await testModel({
    judge: ({ headers }) => ({ status: 401, body: { error: { message: `bad key ${headers.authorization}` } } }),
  });
  const refusing = await serveHttp((request, response) =>
    answer(response, { status: 500, text: encodeURIComponent(request.headers.authorization) }),
  );
  const run = (url) =>
    brainproof(
      [
        "run",
        "NIH-002",
        "--reps",
        "1",
        "--target",
        yamlFile({ connect: { url, auth: { bearer: { env: "TOKEN" } } } }),
        ...model.flags,
      ],
      {
        cwd,
        env: { TOKEN: secret, OPENAI_COMPATIBLE_API_KEY: secret, BRAINPROOF_DEBUG: "1" },
      },
    );
  const outputs = [await run(brain.url), await run(refusing.url)].map(({ stdout, stderr }) => stdout + stderr);
  const files = readdirSync(cwd, { recursive: true })
    .map((name) => join(cwd, name))
    .filter((path) => statSync(path).isFile());
  const stored = files.map((path) => readFileSync(path, "latin1")).join();
  const sent = JSON.stringify(model.requests.map(({ body }) => body));
  for (const text of [...outputs, stored, sent]) {
    expect(text).toContain("[secret]");
    expect(text).not.toContain("planted-secret");
  }
});
