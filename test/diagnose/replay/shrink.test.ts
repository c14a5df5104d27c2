import { expect, test } from "vitest";
import { BRACES, dropsBraces, failing, hay, operations, outcomes, shrunk } from "./support.js";

test("an altered text shrinks to one document, one check and the word that matters, braces and all", async () => {
  const run = await failing(dropsBraces, BRACES);
  const result = await shrunk(run);
  expect(result.written.documents).toEqual([{ id: "A", content: '{{canary}} {{"{{"}}user}}' }]);
  expect(result.written.script).toEqual([{ fetch: "A", expect: { content: "A" } }]);
  expect(result.calls.map(({ step, wrong }) => [step, wrong])).toEqual([
    [1, false],
    [2, true],
  ]);
  expect(result.calls[0].arguments.content).toMatch(/^zq\w+ \{\{user\}\}$/);
  expect(result).toMatchObject({ reference: "pass", confirmed: { failed: 1, of: 1 }, stopped: null, left_behind: 0 });
  expect(run.brain.held()).toEqual([]);
  expect(await outcomes(run, result)).toEqual(["fail", "pass"]);
});

test("a deletion that does not happen keeps its delete call", async () => {
  const run = await failing(() => ({ delete: async () => ({ deleted: true }) }), {
    documents: [hay(3)],
    script: [{ fetch: "D1" }, { delete: "D2" }, { search: "{{canary.2}}", expect: { omits: "D2" } }],
  });
  const result = await shrunk(run);
  expect(operations(result)).toEqual(["ingest", "delete", "search"]);
  expect(await outcomes(run, result)).toEqual(["fail", "pass"]);
});
