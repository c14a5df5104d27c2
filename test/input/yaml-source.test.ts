import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { parseYaml, readYaml } from "../../lib/input/yaml-source.js";
import { packagePath, VERSION } from "../../lib/system/package.js";
import { scratch } from "../support/scratch.js";

const schema = z.strictObject({
  schema_version: z.enum(["1.0", "1.1"]),
  test_id: z.string(),
  severity: z.enum(["low", "high"]),
  repetitions: z.int().min(1),
  tags: z.array(z.string()).default([]),
});
const clean = 'schema_version: "1.0"\ntest_id: "007"\nseverity: high\nrepetitions: 3\ntags: [café]\n';
const meant = { schema_version: "1.0", test_id: "007", severity: "high", repetitions: 3, tags: ["café"] };
const read = (bytes) => readYaml(join(scratch({ "x.yaml": bytes }), "x.yaml")).parse(schema);

describe("a file reads like a clean one when saved or typed with", () => {
  test.each([
    ["a BOM", `\ufeff${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR alone", clean.replaceAll("\n", "\r")],
    ["UTF-16 LE", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["UTF-16 BE", Buffer.from(`\ufeff${clean}`, "utf16le").swap16()],
    ["no quotes", clean.replaceAll('"', "")],
    ["capitals", clean.replace("severity: high", "Severity: High").replace("test_id", "Test ID")],
    ["a quoted number", clean.replace("3", '"3"')],
    ["one item for a list", clean.replace("[café]", "café")],
    ["a Markdown fence", `\`\`\`yaml\n${clean}\`\`\`\n`],
    ["full-width letters", clean.replace("high", "ｈｉｇｈ")],
    ["document markers", `---\n${clean}---\n`],
  ])("%s", (_, bytes) => expect(read(bytes)).toEqual(meant));
});

describe("a refusal names the place and the fix for", () => {
  const bomb = `a: &a [1,1,1,1,1,1,1,1]\n${["ab", "bc", "cd", "de"].map(([x, y]) => `${y}: &${y} [${`*${x},`.repeat(8)}]`).join("\n")}`;
  test.each([
    [
      "a typo",
      clean.replace("repetitions", "repetitons"),
      ':4:1: unknown key "repetitons"; did you mean "repetitions"?',
    ],
    ["a wrong choice", clean.replace("high", "hihg"), ':3:1: "severity" cannot be "hihg"; did you mean "high"?'],
    ["a word for a number", clean.replace("3", "three"), ':4:1: "repetitions" must be a number, not "three"'],
    ["a number with two readings", clean.replace("3", '"1.000"'), '"repetitions" must be a number, not "1.000"'],
    ["a missing key", clean.replace("repetitions: 3\n", ""), '"repetitions" is missing'],
    ["a key in two spellings", `${clean}Severity: low\n`, ':6:1: "severity" stands twice'],
    ["a no-break space", clean.replace("severity: ", "severity:\u00a0"), ":3:10: this is a no-break space"],
    ["tabs", "a:\n\tb: 1\n", ":2:1: indent with spaces"],
    ["a legacy code page", Buffer.from(clean, "latin1"), ":5: this is not UTF-8 text; save the file as UTF-8"],
    ["UTF-16 with no BOM", Buffer.from(clean, "utf16le"), "this is not UTF-8 text; save the file as UTF-8"],
    ["an alias bomb", bomb, "aliases expand past the limit of 200"],
    ["an alias of itself", "a: &a [*a]", "nested deeper than the limit of 32"],
    ["deep nesting", `${"[".repeat(20_000)}${"]".repeat(20_000)}`, "nested deeper than the limit of 32"],
    ["a huge file", "#".repeat(3_000_000), "the limit is 2097152"],
  ])("%s", (_, bytes, message) => expect(() => read(bytes)).toThrow(message));
});

test("an unknown key can be a warning", () => {
  const warnings = [];
  expect(parseYaml(`${clean}owner: me`, "x.yaml").parse(schema, { warn: (w) => warnings.push(w) })).toEqual(meant);
  expect(warnings).toEqual([expect.stringContaining('x.yaml:6:1: unknown key "owner"')]);
});

test("the version in the code is the package's", () => {
  expect(JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version).toBe(VERSION);
});
