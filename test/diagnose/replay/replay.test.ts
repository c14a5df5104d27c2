import { expect, test } from "vitest";
import { canaryIn, setupFor, verdict } from "../../support/honest-model.js";
import { caseFile, runAgainst, testBrain, testModel } from "../../support/runs.js";
import { corpusOf, prepared, replayed } from "./support.js";

const engine = (fields = {}) =>
  caseFile({
    documents: [{ id: "A", content: "The {{name}} engine {{canary}} runs at {{number}} RPM." }],
    questions: [{ ask: "How fast does {{canary}} run?", answer: "{{number}} RPM", sources: ["A"] }],
    script: [{ search: "{{canary}}", expect: { content: "A" } }],
    ...fields,
  });
const shouting = (healthy) => ({ ingest: (args) => healthy.ingest({ ...args, content: args.content.toUpperCase() }) });
const masked = ({ documents }) => documents.map(({ content }) => content.replace(/zq\w{11}/gi, "TOKEN"));

test("a replay is a derived run with the repetition's documents and fresh tokens, on the run's own target", async () => {
  const run = await runAgainst({ cases: [engine()], brain: shouting, reps: 2 });
  const again = await replayed(run, {}, { rep: 2, test_id: "t-1", run_id: "latest" });
  expect(again).toMatchObject({ derived: { how: "replay", from: run.run_id }, planned: 1, target: run.target });
  expect(again.first).toMatchObject({ outcome: "fail", cause: "brain" });
  const [first, second, fresh] = await Promise.all([corpusOf(run, 1), corpusOf(run, 2), corpusOf(again)]);
  expect(masked(fresh)).toEqual(masked(second));
  expect(masked(fresh)).not.toEqual(masked(first));
  for (const token of Object.values(second.tokens)) expect(JSON.stringify(fresh)).not.toContain(token);
  expect(run.brain.held()).toEqual([]);

  const mended = await replayed(again, { target: (await testBrain()).url });
  expect(mended.first.outcome).toBe("pass");
  expect(masked(await corpusOf(mended))).toEqual(masked(second));
});

test("skips are decided anew, in both directions", async () => {
  const capabilities = { semantic: true };
  const skipped = await runAgainst({ cases: [engine({ unless: ["semantic"] })], profile: { capabilities } });
  expect(skipped.first.outcome).toBe("skipped");
  expect((await replayed(skipped, { target: skipped.brain.url })).first.outcome).toBe("pass");

  const ran = await runAgainst({ cases: [engine({ requires: ["semantic"] })], profile: { capabilities } });
  expect(ran.first.outcome).toBe("pass");
  expect((await replayed(ran, { target: ran.brain.url })).first.reason).toMatch(/lacks the semantic/);
});

test("a model's documents are replayed without a generator, also where it wrote a token in capitals", async () => {
  const generator = ({ prompt }) => {
    const setup = setupFor(prompt);
    setup.documents[0].title = canaryIn(prompt).toUpperCase();
    return JSON.stringify(setup);
  };
  const run = await runAgainst({ cases: ["DDP-002"], roles: { generator } });
  const again = await replayed(run);
  expect(again.first.outcome).toBe("pass");
  expect(run.model.requests.filter(({ role }) => role === "generator")).toHaveLength(1);
  const [before, after] = await Promise.all([corpusOf(run), corpusOf(again)]);
  expect(masked(after)).toEqual(masked(before));
  expect(after.documents[0].title).toBe(after.tokens.canary.toUpperCase());
  expect(after.questions[0].text).toContain(`${again.run_id}-r1`);

  const harsh = await testModel({ judge: () => verdict({ reasoning_correctness: 0 }) });
  const other = await replayed(run, { model: "openai-compatible:other", model_url: harsh.url });
  expect(other.models).toEqual({ agent: "openai-compatible:other", judge: "openai-compatible:other" });
  expect(other.first).toMatchObject({ outcome: "fail", score: 80 });
  await expect(prepared(run, { model: "none" })).rejects.toThrow(/a model wrote the documents/);
});

test("templated documents can be replayed in the other mode", async () => {
  const byModel = await runAgainst({ cases: [engine()], roles: {} });
  const scripted = await replayed(byModel, { model: "none" });
  expect(scripted).toMatchObject({ mode: "scripted", totals: { pass: 1 } });
  const again = await replayed(scripted, byModel.model.settings);
  expect(again).toMatchObject({ mode: "model", totals: { pass: 1 } });
  expect(masked(await corpusOf(again))).toEqual(masked(await corpusOf(byModel)));
});

test("a run's own judge stays when only the agent is changed", async () => {
  const run = await runAgainst({ cases: [engine()], roles: {}, judge_model: "openai-compatible:strict" });
  const { request } = await prepared(run, { model: "openai-compatible:other", model_url: run.model.url });
  expect([request.models.agent.id, request.models.judge.id]).toEqual(["other", "strict"]);
});

test("what cannot be replayed is refused with the reason", async () => {
  const run = await runAgainst({ cases: [engine({ questions: [] })] });
  await expect(prepared(run, {}, { test_id: "T-2" })).rejects.toThrow(/no case "T-2".*T-1/);
  await expect(prepared(run, {}, { rep: 2 })).rejects.toThrow(/has 1 repetition of T-1, so there is no number 2/);
  await expect(prepared(run, { judge_model: "openai:x" })).rejects.toThrow(/add --model/);
  await expect(prepared(run, { model: "openai:x" })).rejects.toThrow(/no question for a model/);
  const unwritten = await runAgainst({ cases: ["DDP-002"], roles: { generator: () => "No." } });
  await expect(prepared(unwritten)).rejects.toThrow(/before a model had written its documents/);
});
