import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { expandCase } from "../../lib/cases/expand.js";
import { loadConfig, resolveRequest } from "../../lib/index.js";
import { scratch } from "../support/scratch.js";

const aCase = (test_id, fields = {}) =>
  stringify({
    schema_version: "1.1",
    test_id,
    category: "one",
    documents: [{ id: "A", content: "{{name}} {{number}} {{canary}}" }],
    script: [{ fetch: "A" }],
    ...fields,
  });

function request(options, settings = {}) {
  const dir = scratch({
    "brainproof.yaml": stringify({ cases: ["mine"], ...settings }),
    "mine/a.yaml": aCase("A-1", { tags: ["quick"] }),
    "mine/b.yaml": aCase("A-2", { category: "needle_haystack", severity: "high" }),
    "mine/c.yaml": aCase("B-1", { default_set: false, tags: ["large"] }),
    "profiles/slow.yaml": "connect: {command: x}\nconcurrency: 2\n",
  });
  return resolveRequest(loadConfig({ dir }), typeof options === "function" ? options(dir) : options);
}

test.each([
  [{}, "A-1 A-2"],
  [{ cases: ["b-1", "A-*", "A-1"] }, "B-1 A-1 A-2"],
  [{ category: ["Needle Haystack"] }, "A-2"],
  [{ tag: ["large", "quick"] }, "A-1 B-1"],
  [{ severity: ["high"] }, "A-2"],
  [(dir) => ({ cases: [join(dir, "mine")] }), "A-1 A-2"],
  [(dir) => ({ cases: [join(dir, "mine/c.yaml"), "A-2"] }), "B-1 A-2"],
])("configured folders replace the bundled cases, and %j selects %s", (options, ids) => {
  expect(
    request(options)
      .cases.map((each) => each.test_id)
      .join(" "),
  ).toBe(ids);
});

test("flags override the settings file, and a target's own concurrency caps both", () => {
  const settings = {
    targets: { slow: "profiles/slow.yaml" },
    models: { local: { provider: "openai-compatible", id: "m", url: "http://127.0.0.1:9" } },
    run: { target: "slow", model: "local", judge_model: "anthropic:j", reps: 5, concurrency: 8, tag: "quick" },
  };
  expect(request({}, settings)).toMatchObject({
    mode: "model",
    concurrency: 2,
    models: { judge: { id: "j" } },
    cases: [{ repetitions: 5 }],
  });
  expect(request({ model: "none", target: "reference", reps: 1, cases: ["A-2"] }, settings)).toMatchObject({
    mode: "scripted",
    concurrency: 8,
    cases: [{ repetitions: 1 }],
  });
});

test.each([
  [{ model: "gpt-5" }, {}, "a model is PROVIDER:ID"],
  [{ model: "antropic:x" }, {}, 'did you mean "anthropic"?'],
  [{ model: "openai-compatible:x" }, {}, "needs an address: --model-url"],
  [{ judge_model: "openai:x" }, {}, '"judge_model" has no use without "model"'],
  [{ model: "openai:x", max_cost: 1 }, {}, "needs the price of openai:x"],
  [{ target: "server-memroy" }, {}, 'did you mean "server-memory"?'],
  [{ target: "localhost:3000" }, {}, "did you mean http://localhost:3000?"],
  [{ target: "x" }, { targets: { x: "absent.yaml" } }, /brainproof\.yaml:4:3: .*absent\.yaml: no such file/],
  [{ target: "x" }, { targets: { x: { connect: { comand: "x" } } } }, /brainproof\.yaml:6:7: unknown key "comand"/],
  [{ cases: [`${"{,}".repeat(26)}x`] }, {}, "neither a case's id nor a glob"],
  [{ tag: ["quik"] }, {}, 'did you mean "quick"?'],
  [{}, { run: { reps: -1 } }, /brainproof\.yaml:4:3: "run\.reps" must be at least 1/],
])("%j with %j is refused", (options, settings, message) => expect(() => request(options, settings)).toThrow(message));

test("the seed fixes a document but for its token, which is new in every run and repetition", () => {
  const [testCase] = request({}).cases;
  const words = (run_id, rep, seed) => expandCase(testCase, { run_id, rep, seed }).documents[0].content.split(" ");
  const [first, otherRun, otherRep, otherSeed] = [
    words("a", 1, "s"),
    words("b", 1, "s"),
    words("a", 2, "s"),
    words("a", 1, "t"),
  ];
  expect(otherRun.slice(0, 2)).toEqual(first.slice(0, 2));
  expect(otherSeed.slice(0, 2)).not.toEqual(first.slice(0, 2));
  expect(new Set([first, otherRun, otherRep].map((each) => each[2])).size).toBe(3);
});
