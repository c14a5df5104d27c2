import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { scratch } from "../../support/scratch.js";
import { awsExport, countAt, countIn, lines, packed, rep, reps, rowsIn, under } from "./support.js";

const [OLD, NEW, NEWER] = ["01798100000000-ffffffff", "01798200000000-0a0a0a0a", "01798300000000-1b1b1b1b"];

describe("which export is read", () => {
  test("the latest complete one, not an older one or one under way", async () => {
    const files = { ...awsExport(OLD, reps(1)), ...awsExport(NEW, reps(2)), ...awsExport(NEWER, reps(3), null) };
    const dir = scratch(under("exports", files));
    expect(await countAt(dir)).toBe(2);
    expect(await countAt(join(dir, "exports/AWSDynamoDB", OLD))).toBe(1);
    expect(await countAt(join(dir, "exports/AWSDynamoDB", OLD, "data"))).toBe(1);
    expect(await countAt(join(dir, "exports/AWSDynamoDB", OLD, "data/a.json.gz"))).toBe(1);
  });

  test("the one that shows the latest moment, whenever it was made", async () => {
    const recent = awsExport(OLD, reps(2), { exportTime: "2026-12-20T00:00:00Z" });
    expect(await countIn({ ...recent, ...awsExport(NEW, reps(1), { exportTime: "2026-12-01T00:00:00Z" }) })).toBe(2);
  });

  test.each([{ exportType: "INCREMENTAL_EXPORT" }, { outputFormat: "ION" }])("never one with %j", async (summary) => {
    const other = awsExport(NEW, reps(5), summary);
    expect(await countIn({ ...awsExport(OLD, reps(1)), ...other })).toBe(1);
    await expect(countIn(other)).rejects.toThrow(/only incremental or Ion exports/);
  });

  const before = packed([rep({ outcome: "error", epoch: 1 }), rep({ rep: 2, outcome: "error", epoch: 1 })]);
  const after = packed([rep({ epoch: 2 }), rep({ rep: 2, outcome: "error", epoch: 1 }), rep({ rep: 3, epoch: 2 })]);
  test.each([
    { "AWSDynamoDB/a/data/x.gz": before, "AWSDynamoDB/b/data/y.gz": after },
    { "AWSDynamoDB/a/data/x.gz": after, "AWSDynamoDB/b/data/y.gz": before },
    { "x.gz": after, "y.gz": before },
  ])("without manifests, each repetition counts once, with its latest result (%#)", async (files) => {
    const rows = await rowsIn(files, "SELECT outcome FROM reps ORDER BY rep");
    expect(rows.map(({ outcome }) => outcome)).toEqual(["pass", "error", "pass"]);
  });
});

describe("data files", () => {
  const two = lines(reps(2));
  test.each([
    ["unpacked", { "data/a.json": two }],
    ["unpacked under its old name", { "data/a.json.gz": two }],
    ["packed under a plain name", { "data/a.json": gzipSync(two) }],
    ["unpacked beside its archive", { "data/a.json": two, "data/a.json.gz": gzipSync(two) }],
    ["saved on Windows", { "data/a.json": `\ufeff${two.replaceAll("\n", "\r\n")}\r\n` }],
    ["without its last line end", { "data/a.json": two.trimEnd() }],
    ["in two gzip members", { "data/a.gz": Buffer.concat([packed([rep()]), packed([rep({ rep: 2 })])]) }],
    ["beside empty ones", { "data/a.gz": gzipSync(two), "data/b.gz": "", "data/c.gz": gzipSync("") }],
    ["beside other files", { "data/a.json": two, "data/._a.json": "\0", "notes.json": "[]", "README.md": "x" }],
  ])("a file %s reads like any other", async (_, files) => {
    expect(await countIn(files)).toBe(2);
  });

  test("quotes and glob characters in a path are text", async () => {
    const name = "it's [1] {a,b} *? outcome=fail";
    const dir = scratch({ [`${name}/data/'[x]*.gz`]: packed(reps(2)), "it's 1 a xy outcome=fail/data/a.gz": two });
    expect(await countAt(join(dir, name))).toBe(2);
  });

  test("an export of an empty table has no rows, and every column", async () => {
    const files = { "data/a.json.gz": "", "manifest-summary.json": "{}" };
    const rows = await rowsIn(files, "SELECT count(*) AS n, max(sub_scores.evidence_fidelity) AS most FROM reps");
    expect(rows).toEqual([{ n: 0, most: null }]);
  });

  test("an item of DynamoDB's largest size is read", async () => {
    const files = { "data/a.gz": packed([rep({ reason: "\u0001".repeat(400_000) })]) };
    expect(await rowsIn(files, "SELECT length(reason) AS n FROM reps")).toEqual([{ n: 400_000 }]);
  });
});

const { [`AWSDynamoDB/${OLD}/data/a.json.gz`]: _, ...withoutData } = awsExport(OLD, reps(1));
test.each([
  [{}, /holds no DynamoDB export/],
  [awsExport(OLD, reps(1), null), /is not complete: it has no manifest-summary.json yet/],
  [withoutData, /lacks data\/a.json.gz, which its manifest-files.json lists/],
  [{ "data/a.gz": packed(reps(1)), "manifest-summary.json": "{" }, /manifest-summary.json is damaged/],
  [{ "package.json": '{"name": "x"}' }, /package.json is not a data file/],
  [{ "data/cut.gz": packed(reps(500)).subarray(0, -200) }, /data\/cut.gz/],
  [{ "data/cut.json": lines(reps(2)).slice(0, -20) }, /Malformed JSON in file ".*data\/cut.json"/],
])("what would give wrong counts is refused by name (%#)", async (files, message) => {
  await expect(countIn(files)).rejects.toMatchObject({ name: "UsageError", message: expect.stringMatching(message) });
});
