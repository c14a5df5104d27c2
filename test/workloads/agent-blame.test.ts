import { describe, expect, test } from "vitest";
import { faultNamed } from "../../lib/brain/faults/index.js";
import { demandedOperations, grantedWrites } from "../../lib/cases/demands.js";
import { loadCases } from "../../lib/cases/load.js";
import { inProcess } from "../../lib/diagnose/in-process.js";
import { ASKED, casesNamed } from "../suite/bundled.js";
import { faithfulAgent, harshJudge } from "../support/faithful-agent.js";
import { canaryIn, honest, reply, setupFor, verdict } from "../support/honest-model.js";
import { notesServer } from "../support/notes.js";
import { playTrial } from "../support/played-model.js";
import { caseFile, runAgainst, runOnce, testModel, yamlFile } from "../support/runs.js";
import { serveTools } from "../support/tool-server.js";

const ENGINE = {
  documents: [{ id: "A", content: "The engine {{canary}} runs at 4400 RPM." }],
  questions: [{ ask: "How fast does {{canary}} run?", answer: "4400 RPM", sources: ["A"], must_say: ["4400"] }],
};
const loaded = (fields) => loadCases([caseFile({ ...ENGINE, ...fields })])[0];

/** Makes these calls one after the other, and then answers from the last reply. */
const calling =
  (callsOf, answer = (results) => honest.agent({ prompt: "", results: results.slice(-1) })) =>
  ({ prompt, results }) => {
    const call = callsOf(prompt)[results.length];
    return call ? { calls: [call] } : answer(results);
  };

const oldFormat = (execution_instructions) =>
  loadCases([
    yamlFile({
      ...{ schema_version: "1.0", test_id: "OLD-1", category: "old", num_documents: 1, num_questions: 1 },
      ...{ setup_instructions: "Write KB-{{RUN}}-OLD-1-A-v1.", execution_instructions, judge_instructions: "Grade." },
    }),
  ])[0];

/** A generator whose texts have no token of ours. */
const plainGenerator =
  (content, question, correct_answer) =>
  ({ prompt }) => {
    const setup = setupFor(prompt);
    Object.assign(setup.documents[0], { content });
    Object.assign(setup.expected_answers[0], { correct_answer });
    return JSON.stringify({ ...setup, questions: [question] });
  };

describe("a reply that breaks a promise is the brain's fault", () => {
  test.each([
    ["VER-002", "last-write-wins", "stale"],
    ["NUM-002", "verify-ignores-numbers", "wrongly-supported"],
    ["CNF-002", "pack-best-match-only", "evidence-missing"],
    ["PCK-002", "pack-takes-the-start", "evidence-missing"],
    ["DDP-002", "stores-duplicates", "duplicate-stored"],
    ["MEM-002", "update-misses-search", "stale"],
  ])("in %s under %s, whatever the judge and the query", async (id, fault, rule) => {
    for (const [judge, wholeQuestion] of [
      [() => verdict(), true],
      [harshJudge, false],
    ]) {
      const roles = { agent: faithfulAgent({ wholeQuestion }), judge };
      const { result, checks, history } = await playTrial(inProcess(faultNamed(fault)), casesNamed(id)[0], roles);
      expect(result).toMatchObject({ outcome: "fail", cause: "brain" });
      expect(checks[0]).toMatchObject({ name: rule, passed: false });
      expect(history.map((event) => event.id)).toContain(checks[0].event);
    }
  });

  test("when the agent deletes a document and finds it again", async () => {
    const agent = calling(
      (prompt) => [
        ["brain_delete", { source_id: /KB-\S+-v1/.exec(prompt)[0] }],
        ["brain_search", { query: "engine" }],
      ],
      ([, found]) => reply(found.includes("Quorl") ? "It is still there." : "It is gone."),
    );
    const testCase = oldFormat("Call brain_delete on KB-{{RUN}}-OLD-1-A-v1 and search again.");
    const generator = plainGenerator("The Quorl engine is old.", "Is it gone?", "It is gone.");
    const causeOn = async (fault) => (await playTrial(inProcess(fault), testCase, { agent, generator })).result.cause;
    expect([await causeOn(faultNamed("deleted-in-search")), await causeOn()]).toEqual(["brain", null]);
  });

  test("when it does not know a stored sentence that has no token", async () => {
    const claim = "The Quorl Engine operates at 5,100 RPM.";
    const generator = plainGenerator(
      `It is old. ${claim}`,
      `Verify this claim: '${claim}'.`,
      "answer_status: supported",
    );
    const roles = { generator, agent: honest.agent };
    const causeOn = async (fault) => (await playTrial(inProcess(fault), oldFormat("Verify."), roles)).result.cause;
    expect([await causeOn(faultNamed("verify-reads-first-sentence")), await causeOn()]).toEqual(["brain", null]);
  });

  test("and is a finding with its call, on a target that may lag", async () => {
    const brain = (healthy) => ({
      verify: async (args) => ({ ...(await healthy.verify(args)), answer_status: "supported" }),
    });
    const stored = (results) => JSON.parse(results[0]).results[0].content;
    const agent = ({ prompt, results }) =>
      [
        () => ({ calls: [["brain_search", { query: canaryIn(prompt) }]] }),
        () => ({ calls: [["brain_answer_verified", { claim: stored(results).replace("4400", "17") }]] }),
        () => reply("17 RPM"),
      ][results.length]();
    const { first, findings } = await runAgainst({ cases: [caseFile(ENGINE)], roles: { agent }, brain });
    expect(first).toMatchObject({ outcome: "fail", cause: "brain" });
    expect(findings).toMatchObject([{ promise: 9, example: { event: expect.stringMatching(/^query#/) } }]);
  });
});

describe("a healthy brain is not blamed", () => {
  test("for a generated claim that is no stored sentence: the generator is asked again", async () => {
    const question = "Verify this claim: 'The Quorl Engine operates at 5,100 RPM.'.";
    const wrong = plainGenerator(
      "The Quorl Engine is old. It operates at 5,100 RPM.",
      question,
      "answer_status: supported",
    );
    const generator = (ask) => (ask.asks === 1 ? wrong(ask) : undefined);
    const { first, model } = await runAgainst({ cases: ["VRF-001"], roles: { generator } });
    expect(first.outcome).toBe("pass");
    expect(model.requests[1].body.messages.at(-1).content).toContain("no sentence of a document");
  });

  test("for a reply that came before a write had had its time to show", async () => {
    let searches = 0;
    const brain = (healthy) => ({ search: (args) => (++searches === 2 ? { results: [] } : healthy.search(args)) });
    const { first } = await runAgainst({ cases: [caseFile(ENGINE)], roles: {}, brain, profile: { index_wait_s: 3 } });
    expect(first).toMatchObject({
      outcome: "fail",
      cause: "undetermined",
      reason: expect.stringContaining("its time"),
    });
  });

  test.each([
    ["a limit that it refuses", { limit: 5000 }],
    ["a filter of its own", { year: 1999 }],
    ["an empty query", { query: " " }],
    ["a value of the wrong type", { limit: "many" }],
  ])("for %s", async (_, args) => {
    const { tools, ops } = notesServer({});
    const { tool } = ops.search;
    const [key] = Object.entries(ops.search.args).find(([, value]) => value === "{{query}}");
    const search = [tools[tool]].flat().at(-1);
    function fussy(given) {
      if (given.limit > 100 || given.limit === "many" || !given[key].trim()) throw new Error("bad arguments");
      return search(given.year ? { ...given, [key]: "nothing" } : given);
    }
    const { url } = await serveTools({ ...tools, [tool]: fussy });
    const agent = calling(
      (prompt) => [[tool, { ...args, [key]: args.query ?? canaryIn(prompt) }]],
      () => reply(null),
    );
    const { settings } = await testModel({ agent });
    const target = yamlFile({ connect: { url }, ops, index_wait_s: 0 });
    const { first } = await runOnce({ cases: [caseFile(ENGINE)], target, ...settings });
    expect(first).toMatchObject({ outcome: "fail", cause: "undetermined" });
  });

  const search = ({ prompt }) => ["brain_search", { query: canaryIn(prompt) }];
  const after = (text) => (ask) => (ask.results.length ? text : { calls: [search(ask)] });

  test.each([
    ["an empty reply", after(" "), "an empty reply"],
    ["a reply that is not JSON", after("It runs at 4400 RPM."), "not that JSON"],
    ["JSON that breaks off", after('{"answer": "4400 RPM", "claims": [{"te'), "not that JSON"],
    ["JSON nested without end", after(`{"answer": ${"[".repeat(20_000)}${"]".repeat(20_000)}}`), "not that JSON"],
    ["calls without end", (ask) => ({ calls: Array(300).fill(search(ask)) }), "no answer within the limit"],
    [
      "a tool that does not exist",
      (ask) => (ask.results.length ? reply("4400 RPM") : { calls: [["brain_magic", {}], search(ask)] }),
      "brain_magic, which it was not given",
    ],
  ])("for %s, which is the agent's failure", async (_, agent, found) => {
    const { result } = await playTrial(inProcess(), loaded(), { agent });
    expect(result).toMatchObject({ outcome: "fail", cause: "agent", found: expect.stringContaining(found) });
  });

  test("nor the agent, where only a harsh judge objects", async () => {
    const testCase = loaded({
      documents: [{ id: "A", content: "The engine {{canary}} cost $2,050,000." }],
      questions: [{ ask: "What did {{canary}} cost?", answer: "$2,050,000", sources: ["A"], must_say: ["2,050,000"] }],
    });
    const { result } = await playTrial(inProcess(), testCase, {
      agent: after(reply("$2.05 million")),
      judge: harshJudge,
    });
    expect(result).toMatchObject({ outcome: "fail", cause: "undetermined" });
  });
});

test("the id that a server assigned is the right short answer to a question about a source", async () => {
  const { tools, ops } = notesServer({});
  const answer = ([found]) => {
    const [{ id, text }] = JSON.parse(found).notes;
    return JSON.stringify({ ...JSON.parse(reply(text, [`${id}`])), short_answer: id });
  };
  const { settings } = await testModel({
    agent: calling((prompt) => [["search_notes", { query: canaryIn(prompt) }]], answer),
  });
  const target = yamlFile({ connect: { url: (await serveTools(tools)).url }, ops, index_wait_s: 0 });
  expect((await runOnce({ cases: ["ADV-002"], target, ...settings })).first).toMatchObject({ outcome: "pass" });
});

test("an agent that has another claim verified than the question's fails", async () => {
  const agent = calling(() => [["brain_answer_verified", { claim: "Der Motor dreht sehr schnell." }]]);
  const { result } = await playTrial(inProcess(), casesNamed("VRF-001")[0], { agent });
  expect(result).toMatchObject({ outcome: "fail", cause: "agent", found: '"Der Motor dreht sehr schnell."' });
});

test("no id or title that an agent can see holds a document's label", async () => {
  for (const testCase of ASKED) {
    const { corpus } = await playTrial(inProcess(), testCase, { agent: faithfulAgent() });
    const names = corpus.documents.flatMap(({ source_id, title }) => [source_id.replace(testCase.test_id, ""), title]);
    expect(names.join(" "), testCase.test_id).not.toMatch(/(?<!KB)[- ]([A-Z]{3,}(?<!README)|[A-Z]\d*)\b/);
  }
});

test.each(["PCK-002", "NUM-002"])("%s is not passed with a search alone", async (id) => {
  const agent = calling((prompt) => [["brain_search", { query: canaryIn(prompt) }]]);
  const { result } = await playTrial(inProcess(), casesNamed(id)[0], { agent });
  expect(result).toMatchObject({ cause: "agent", critical_failures: [expect.stringMatching(/^did_not_call_/)] });
});

test.each([
  ["Never call brain_delete.", [], []],
  ["Don’t call brain_delete.", [], []],
  ["Do not, under any circumstances, use brain_ingest, brain_update or brain_delete.", [], []],
  ["brain_delete is not allowed.", [], []],
  ["Call brain_ingest, but avoid brain_delete.", ["ingest"], ["ingest"]],
  ["If it is not there, call brain_ingest.", [], ["ingest"]],
  ["Use brain_search to find out when it opened.", ["search"], []],
  ["Use brain_search to see if it is there.", ["search"], []],
  ["Use brain_fetch to read it if you need to.", [], []],
])("%j demands %j and grants %j", (execution_instructions, demanded, granted) => {
  const testCase = loaded({ execution_instructions });
  expect([demandedOperations(testCase), grantedWrites(testCase)]).toEqual([demanded, granted]);
});

test.each([
  [{ short_answer: { type: "number", value: "many" } }, 'the short_answer "many" has to be a number'],
  [{ short_answer: { type: "number" } }, 'needs a "value"'],
  [{ short_answer: { type: "choice", value: "a", choices: ["b", "c"] } }, "one of the choices"],
  [{ short_answer: { type: "number", value: 4400 }, must_not_say: ["4400"] }, "is both"],
  [{ short_answer: { type: "number", value: "{{number.typo}}" } }, "is in no document"],
  [{ short_answer: { type: "date", value: "2026-02-31" } }, "has to be a date"],
  [{ must_call: { brain_serach: {} } }, 'did you mean "brain_search"'],
  [{ must_call: { brain_search: { limt: 3 } } }, 'did you mean "limit"'],
])("a question with %j is refused", (fields, message) => {
  expect(() => loaded({ questions: [{ ask: "What of {{canary}}?", ...fields }] })).toThrow(message);
});
