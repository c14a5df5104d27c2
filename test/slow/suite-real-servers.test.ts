import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bundledNames } from "../../lib/adapters/resolve.js";
import { packagePath } from "../../lib/system/package.js";
import { documented } from "../support/documented.js";
import { runOnce } from "../support/runs.js";

test.each(bundledNames())("the scorecard in the docs is of the version that %s pins", (target) => {
  const file = target === "mem0" ? "mem0/adapter.mjs" : `${target}.yaml`;
  expect(readFileSync(packagePath("profiles", file), "utf8")).toContain(documented(target).server);
});

test("server-memory has a handful of findings, from the lost parallel writes to the missing duplicate report", async () => {
  const { findings, totals } = await runOnce({ target: "server-memory" });
  expect(findings[0]).toMatchObject({ title: "Parallel writes are lost", impact: "data_loss" });
  expect(findings.at(-1)).toMatchObject({ impact: "difference", cases: ["CON-003", "DDP-001", "DDP-002"] });
  expect(findings.length).toBeLessThanOrEqual(3);
  expect(findings.filter(documented("server-memory").lacks)).toEqual([]);
  expect(totals.error).toBe(0);
});

test("server-memory is not accused of dropping a write when its reply says that it created nothing", async () => {
  const { totals, left_behind } = await runOnce({ target: "server-memory", cases: ["STO-007"] });
  expect([totals.pass, left_behind]).toEqual([1, 0]);
});

// Two processes of memory-libsql can lock each other out for minutes, by a race. It passes that case otherwise.
test.each(["memory-libsql", "memory-bank"])("%s gives the results that the docs list", async (target) => {
  const exclude = target === "memory-libsql" ? ["PER-005"] : [];
  const [{ findings, totals }, { lacks, passed }] = [await runOnce({ target, exclude }), documented(target)];
  expect(findings.filter(lacks)).toEqual([]);
  expect(totals).toMatchObject({ pass: passed - exclude.length, error: 0 });
});
