import fc from "fast-check";
import { expect, test } from "vitest";
import { expandCase } from "../../../lib/cases/expand.js";
import { loadCases } from "../../../lib/cases/load.js";
import { parseCase } from "../../../lib/cases/parse.js";
import { caseText } from "../../../lib/diagnose/shrink/case-file.js";
import { ddmin } from "../../../lib/diagnose/shrink/ddmin.js";
import { cutAt, withFreshTokens } from "../../../lib/diagnose/tokens.js";
import { parseYaml, readYaml } from "../../../lib/input/yaml-source.js";
import { packagePath } from "../../../lib/system/package.js";
import { caseFile } from "../../support/runs.js";

const OLD = { run_id: "20260101T000000Z-aaaa", rep: 12, seed: "one" };
const NEW = { run_id: "20270202T000000Z-bbbb", rep: 12, seed: "one" };
const SEEDED = { seed: 1, numRuns: 80 };

const textOf = (testCase, corpus) =>
  caseText(
    { ...corpus, parallel_ingest: testCase.parallel_ingest },
    { testCase, label: corpus.tokens.RUN, cut: cutAt(corpus.tokens) },
  );
const plain = ({ documents, script }) => JSON.parse(JSON.stringify({ documents, script }));

const filtered = () =>
  parseCase(
    readYaml(
      caseFile({
        vars: { line: "{{canary}} of {{RUN}}" },
        documents: [
          { id: "A", content: "{{line|upper}} {{line|cyrillic}} {{canary.b|han}} x{{canary.c}}y {{id.B}}" },
          { id: "B", source_id: "{{id.A|lower}}/b", content: "{{canary.b|capital}}" },
          { id: "C", same_id_as: "B", version: 2, content: "{{canary.c}}", domain: "brain-test-2", stored: false },
        ],
        script: [{ parallel: [{ ingest: "C" }, { search: "{{canary}}", expect: { lacks: "{{canary.d}}" } }] }],
      }),
    ),
  );
const bundled = loadCases([packagePath("cases")]).filter(({ script, default_set }) => script.length && default_set);

test("fresh tokens give what the template gives in another run, for every bundled case", () => {
  for (const testCase of [filtered(), ...bundled]) {
    const { tokens, ...fresh } = withFreshTokens(expandCase(testCase, OLD), { ...NEW, test_id: testCase.test_id });
    const { tokens: _, ...wanted } = expandCase(testCase, NEW);
    expect(fresh, testCase.test_id).toEqual(wanted);
  }
});

test("a corpus that is written as a case expands to itself, for every bundled case", () => {
  for (const testCase of [filtered(), ...bundled]) {
    const written = parseCase(parseYaml(textOf(testCase, expandCase(testCase, OLD)), "min.yaml"));
    // Under the old id the same tokens are drawn, and the seed no longer matters.
    const again = expandCase({ ...written, test_id: testCase.test_id }, { ...NEW, seed: "another" });
    const renamed = JSON.stringify(plain(again)).replace(new RegExp(`(-${testCase.test_id})-min-`, "gi"), "$1-");
    expect(JSON.parse(renamed), testCase.test_id).toEqual(plain(expandCase(testCase, NEW)));
  }
});

test("any stored text survives in the written case, braces included", () => {
  const testCase = parseCase(
    readYaml(caseFile({ documents: [{ id: "A", content: "{{canary}}" }], script: [{ search: "{{canary}}" }] })),
  );
  const corpus = expandCase(testCase, OLD);
  const awkward = ["{", "}", "{{", "}}", "{{canary}}", '{{"', '"', "\\", "\n", "\r\n", " ", "\n---\n", "\ufeff", "\0"];
  const text = fc.string({ unit: fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: "binary", maxLength: 1 })) });
  fc.assert(
    fc.property(text, text, (before, after) => {
      const content = `${before}${corpus.tokens.canary}${after}`;
      const documents = [{ ...corpus.documents[0], content, title: after }];
      const script = [[{ ...corpus.script[0][0], subject: content }]];
      const written = parseCase(parseYaml(textOf(testCase, { ...corpus, documents, script }), "min.yaml"));
      const again = expandCase({ ...written, test_id: testCase.test_id }, OLD);
      expect(plain(again)).toEqual(plain({ documents, script }));
    }),
    SEEDED,
  );
});

test("delta debugging leaves exactly the items that are needed", async () => {
  const items = Array.from({ length: 40 }, (_, i) => i);
  await fc.assert(
    fc.asyncProperty(fc.subarray(items, { maxLength: 5 }), async (needed) => {
      expect(await ddmin(items, async (kept) => needed.every((item) => kept.includes(item)))).toEqual(needed);
    }),
    SEEDED,
  );
});

test("one item among a thousand takes few trials", async () => {
  let trials = 0;
  const items = Array.from({ length: 1000 }, (_, i) => i);
  expect(await ddmin(items, async (kept) => ++trials > 0 && kept.includes(617))).toEqual([617]);
  expect(trials).toBeLessThan(30);
});
