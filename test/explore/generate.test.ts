import { expect, test } from "vitest";
import { capabilitiesOf } from "../../lib/adapters/mappings.js";
import { toolsOf } from "../../lib/adapters/methods.js";
import { expandCase } from "../../lib/cases/expand.js";
import { parseCase } from "../../lib/cases/parse.js";
import { CANARY } from "../../lib/contract/document.js";
import { OPERATION_NAMES } from "../../lib/contract/operations/index.js";
import { caseText } from "../../lib/diagnose/shrink/case-file.js";
import { cutAt, withFreshTokens } from "../../lib/diagnose/tokens.js";
import { parseYaml } from "../../lib/input/yaml-source.js";
import { explore, exploreCases, unexplored } from "../../lib/workloads/explore/index.js";
import { targetOf } from "./support.js";

const SHARED = { connect: { url: "http://127.0.0.1:9/mcp" } };
const RUN_ID = "20260101T000000Z-abcd";
const kinds = (...except) => exploreCases().filter(({ test_id }) => !except.some((end) => test_id.endsWith(end)));

function generate(testCase, rep, { profile, operations = OPERATION_NAMES, run_id = RUN_ID, settings = {} } = {}) {
  const capabilities = capabilitiesOf(targetOf(profile), toolsOf(operations));
  return explore.generate({
    testCase,
    capabilities,
    settings,
    draw: { run_id, test_id: testCase.test_id, rep, seed: "s" },
  });
}
const generateAll = (cases, reps, options) =>
  Promise.all(cases.flatMap((each) => Array.from({ length: reps }, (_, i) => generate(each, i + 1, options))));

test("the seed fixes a history, and the run only its tokens", async () => {
  const [texts] = kinds("sequences");
  const [first, second] = [await generate(texts, 1), await generate(texts, 1, { run_id: "20260101T000000Z-wxyz" })];
  expect(second.documents[0].content).not.toBe(first.documents[0].content);
  const moved = withFreshTokens(second, { run_id: RUN_ID, test_id: texts.test_id, rep: 1, seed: "s" });
  expect([moved.documents, moved.script]).toEqual([first.documents, first.script]);
});

test("a server that is not disposable gets few documents, two domains, and ids that can match only ours", async () => {
  for (const { documents, script } of await generateAll(kinds("restarts"), 6, {
    profile: SHARED,
    settings: { max_documents: 40 },
  })) {
    const calls = script.flat();
    expect(calls.filter(({ operation }) => operation === "ingest").length).toBeLessThanOrEqual(20);
    expect(
      calls.filter(
        ({ after, killed, process, domain }) => after || killed || process || !/^brain-test(-b)?$/.test(domain),
      ),
    ).toEqual([]);
    for (const { source_id, content } of documents) {
      expect(content).toMatch(CANARY);
      expect(`${source_id} ${content}`).not.toMatch(/\.\.[/\\]/);
      for (const part of source_id.split(/[|,;]/)) expect(part).toMatch(CANARY);
    }
  }
});

test("a history keeps to the target's limits and operations", async () => {
  const limits = { min_content: 60, max_content: 700, max_query: 50, id_pattern: "^[a-z\\d-]+$" };
  const options = { profile: { limits, capabilities: { version: false } }, operations: ["ingest", "search"] };
  for (const { documents, script } of await generateAll(kinds("large"), 4, options)) {
    expect(
      documents.filter(({ content: { length }, version }) => length < 60 || length > 700 || version !== 1),
    ).toEqual([]);
    expect(documents.filter(({ source_id }) => !/^[a-z\d-]+$/.test(source_id))).toEqual([]);
    expect(
      script.flat().filter(({ operation, subject }) => !options.operations.includes(operation) || subject.length > 50),
    ).toEqual([]);
  }
});

test("any history can be written as a case file, which gives the same documents and calls", async () => {
  for (const testCase of kinds("large")) {
    for (const rep of testCase.test_id.endsWith("texts") ? [1, 2, 3] : [2]) {
      const corpus = await generate(testCase, rep, { profile: { limits: { max_content: 3000 } } });
      const source = { testCase, label: corpus.tokens.RUN, cut: cutAt(corpus.tokens), choosesIds: true };
      const written = parseCase(parseYaml(caseText({ ...corpus, parallel_ingest: false }, source), "x.yaml"));
      const { documents, script } = expandCase(
        { ...written, test_id: testCase.test_id },
        { run_id: RUN_ID, rep, seed: "s" },
      );
      expect([documents, script]).toEqual([corpus.documents, corpus.script]);
    }
  }
});

test("a target is told which promises cannot be explored, and why", () => {
  const target = targetOf(SHARED);
  const lines = unexplored(target, capabilitiesOf(target, toolsOf(["ingest", "fetch", "delete"])));
  expect(lines.map((line) => Number(line.split(" ")[1]))).toEqual([3, 4, 9, 10, 11, 12, 13]);
  expect(lines[0]).toBe("Promise 3 (Recall): the target lacks the tool brain_search");
});
