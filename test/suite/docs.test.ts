import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openIndex } from "../../lib/brain/document-index.js";
import { faultNamed } from "../../lib/brain/faults/index.js";
import { referenceBrain } from "../../lib/brain/reference.js";
import { DRAWS, FILTERS, randomFrom } from "../../lib/cases/draws.js";
import { loadCases } from "../../lib/cases/load.js";
import { caseSchema } from "../../lib/cases/schema.js";
import { stepSchemaWith } from "../../lib/cases/script-schema.js";
import { CHECKS } from "../../lib/checks/script/index.js";
import { packagePath } from "../../lib/system/package.js";
import { runInProcess } from "../support/in-process.js";
import { scratch } from "../support/scratch.js";

const REFERENCE = readFileSync(packagePath("docs/writing-cases.md"), "utf8");

test("the reference names every key, check, placeholder and filter", () => {
  const { documents, questions } = caseSchema.shape;
  const schemas = [caseSchema, documents.unwrap().element, questions.unwrap().element, stepSchemaWith(CHECKS)];
  const words = [
    ...schemas.flatMap((schema) => Object.keys(schema.shape)),
    ...Object.keys(CHECKS),
    ...Object.keys(FILTERS),
    ...Object.keys(DRAWS).map((name) => `{{${name}}}`),
  ];
  expect(words.filter((word) => !REFERENCE.includes(`\`${word}\``))).toEqual([]);
});

test("its example passes on the healthy brain and catches a fault", async () => {
  const [, yaml] = /```yaml\n(.*?)```/s.exec(REFERENCE);
  const cases = loadCases([join(scratch({ "MY-001.yaml": yaml }), "MY-001.yaml")]);
  const outcomeOn = async (make) => (await runInProcess(make(openIndex()), cases))[0].outcome;
  expect(await outcomeOn(referenceBrain)).toBe("pass");
  expect(await outcomeOn(faultNamed("old-versions-in-search").brainOn)).toBe("fail");
});

test("filler is exactly as long as asked, and ends a sentence", () => {
  for (const size of [...Array.from({ length: 200 }, (_, i) => i + 2), 5000])
    expect(DRAWS.filler(randomFrom("key"), `${size}`)).toMatch(new RegExp(`^.{${size - 2}}\\w\\.$`));
});
