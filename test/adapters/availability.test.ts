import { describe, expect, test } from "vitest";
import { pauseIn, unavailability } from "../../lib/adapters/availability.js";
import { brainproof } from "../support/cli.js";
import { answer, forward, serveHttp } from "../support/http.js";
import { notesServer } from "../support/notes.js";
import { runAgainst, runOnce, smallCase, testBrain, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

const CASES = ["STO-001", "DEL-001", "CON-001", "DDP-002", "UPD-001"];
const ALL_PASS = { pass: CASES.length, fail: 0, error: 0, skipped: 0 };

const said = (text, args = {}, code = undefined) =>
  unavailability({ tool: "t", args, reply: { isError: true, code, content: [{ type: "text", text }] } }, true);

/** A brain all of whose tools first pass `gate`, which may throw. */
const gated = (gate) => (healthy) =>
  Object.fromEntries(Object.entries(healthy).map(([name, act]) => [name, async (args) => gate(name) ?? act(args)]));

/** Allows so many calls in each window, and gives the milliseconds to the next window for any other. */
function limiter(calls, windowMs) {
  let [end, used] = [0, 0];
  return () => {
    if (Date.now() >= end) [end, used] = [Date.now() + windowMs, 0];
    return ++used > calls ? end - Date.now() : undefined;
  };
}

test.each([
  ["rate limit exceeded, retry after 1s", "unavailable", { after_ms: 1000 }],
  ["ThrottlingException: slow down", "unavailable", {}],
  ['{"error":"too_many_requests","retryAfterMs":250}', "unavailable", { after_ms: 250 }],
  ["SQLITE_BUSY: database is locked", "unavailable", {}],
  ["Quota exceeded; try again in 2 minutes", "unavailable", { after_ms: 120_000 }],
  ["You exceeded your current quota", "unavailable", undefined],
  ["401 Unauthorized: API token expired", "unavailable", undefined],
  ["upstream request timed out", "unknown", undefined],
  ["content must not be empty", undefined, undefined],
  ["no note with the id 429", undefined, undefined],
])("%j is %s", (text, outcome, busy) => {
  expect([said(text)?.outcome, said(text)?.busy]).toEqual([outcome, busy]);
});

test("an error that quotes our document is not read by the document's words", () => {
  const content = "The rate limit is 20 calls.";
  expect(said(`cannot parse "${content}"`, { content })).toBeUndefined();
});

test("a JSON-RPC error that asks for a person is no refusal, and a moment is no pause", () => {
  expect(said("visit the link", {}, -32042).outcome).toBe("unavailable");
  expect(pauseIn("limit resets at 1798313267")).toEqual({});
});

describe("a healthy brain gives no failure", () => {
  test("when it limits its rate in tool results", async () => {
    const wait = limiter(15, 100);
    let refused = 0;
    const brain = gated(() => {
      const ms = wait();
      if (ms !== undefined && ++refused) throw new Error(`rate limit exceeded, retry after ${ms}ms`);
    });
    const run = await runAgainst({ cases: CASES, brain });
    expect([run.totals, run.left_behind, run.brain.held()]).toEqual([ALL_PASS, 0, []]);
    expect(refused).toBeGreaterThan(0);
  });

  test("when it answers 429, and no call is sent during its Retry-After", async () => {
    const brain = await testBrain();
    let [calls, closedUntil, early] = [0, 0, 0];
    const { url } = await serveHttp(async (request, response, body) => {
      const isCall = body.includes("tools/call");
      if (isCall && ++calls === 12) closedUntil = Date.now() + 1000;
      if (!isCall || Date.now() >= closedUntil) return answer(response, await forward(brain.url, request, body));
      // Calls that were already on their way cannot know.
      if (Date.now() > closedUntil - 300) early++;
      answer(response, { status: 429, headers: { "retry-after": "1" } });
    });
    const run = await runOnce({ cases: CASES, target: url });
    expect([run.totals, early, brain.held()]).toEqual([ALL_PASS, 0, []]);
  });

  test("when it answers its first tools/list with 503", async () => {
    const brain = await testBrain();
    let lists = 0;
    const { url } = await serveHttp(async (request, response, body) =>
      answer(
        response,
        body.includes("tools/list") && ++lists === 1 ? { status: 503 } : await forward(brain.url, request, body),
      ),
    );
    expect((await runOnce({ cases: [smallCase()], target: url })).first.outcome).toBe("pass");
  });

  test("when it loses its token in mid-run, and a resume passes once it is back", async () => {
    let [calls, expired] = [0, true];
    const brain = gated(() => {
      if (++calls > 10 && expired) throw new Error("401 Unauthorized: API token expired");
    });
    const run = await runAgainst({ cases: CASES, brain, concurrency: 2 });
    expect(run.totals.fail).toBe(0);
    expect(run.reps.find(({ outcome }) => outcome === "error")).toMatchObject({
      cause: "infrastructure",
      reason: expect.stringContaining("API token expired (check the server's credentials)"),
    });
    expired = false;
    const { stdout } = await brainproof(["resume", run.run_id, "--store", run.store, "--json"]);
    expect(JSON.parse(stdout).totals).toEqual(ALL_PASS);
    expect(run.brain.held()).toEqual([]);
  });

  test("when it says so in words that only its profile knows", async () => {
    let calls = 0;
    const brain = gated(() => {
      if (++calls % 5 === 0) throw new Error("E_ZZZ");
    });
    const profile = { when: { unavailable: "E_ZZZ" } };
    expect((await runAgainst({ cases: CASES.slice(0, 2), brain, profile })).totals).toMatchObject({ pass: 2 });
  });

  test("when it says so once in words that nobody knows", async () => {
    let writes = 0;
    const brain = gated((name) => {
      if (name === "ingest" && ++writes === 1) throw new Error("Bitte später erneut versuchen");
    });
    const { first, brain: server } = await runAgainst({ cases: [smallCase()], brain });
    expect([first.outcome, first.attempt, server.held()]).toEqual(["pass", 2, []]);
  });

  test("when it stays busy: that is an error which names busy_wait_s", async () => {
    const brain = gated(() => {
      throw new Error("server is overloaded");
    });
    const { reps } = await runAgainst({ cases: CASES, brain, profile: { busy_wait_s: 0.3 } });
    expect(reps.map(({ outcome }) => outcome)).toEqual(CASES.map(() => "error"));
    expect(reps[0].reason).toContain("busy_wait_s is 0.3");
  });
});

test("a delete that had to wait is proven again, so a note that took the id meanwhile stays", async () => {
  let deletes = 0;
  const server = notesServer({
    around(tool, { id }, call) {
      if (tool !== "delete_note" || ++deletes > 1) return call();
      server.held.delete(id);
      server.userSaves("Shopping", "Milk");
      throw new Error("database is locked");
    },
  });
  const { url } = await serveTools(server.tools);
  await runOnce({ cases: [smallCase()], target: yamlFile({ connect: { url }, ops: server.ops, index_wait_s: 0 }) });
  expect([[...server.held.values()], deletes]).toEqual([[{ id: 1, title: "Shopping", text: "Milk" }], 1]);
});

test("a tool that requires tasks counts as absent, and the skip says why", async () => {
  const list = (_, tools) => ({ tools: tools.map((tool) => ({ ...tool, execution: { taskSupport: "required" } })) });
  const { url } = await serveTools({ brain_ingest: () => ({}), brain_search: () => ({}) }, list);
  const { first } = await runOnce({ cases: [smallCase()], target: url });
  expect(first).toMatchObject({ outcome: "skipped", reason: expect.stringContaining("tasks") });
});
