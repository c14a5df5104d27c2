import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../lib/system/package.js";
import { runOnce } from "../support/runs.js";

const ROWS = readFileSync(packagePath("docs/real-servers.md"), "utf8")
  .split("\n")
  .map((line) => line.split("|").map((cell) => cell.trim().replaceAll("`", "")));

test.each(["server-memory", "memory-libsql", "memory-bank"])(
  "%s gives the results that the docs list",
  async (target) => {
    const [[, , name, ...counts], ...findings] = ROWS.filter((row) => row[1] === target);
    expect(readFileSync(packagePath("profiles", `${target}.yaml`), "utf8")).toContain(name);

    const { reps, totals } = await runOnce({ target });
    const failed = reps.filter((rep) => rep.outcome === "fail");
    expect(failed.map((rep) => `${rep.test_id} ${rep.cause}`).sort()).toEqual(
      findings.flatMap((row) => row[2].split(", ").map((id) => `${id} brain`)).sort(),
    );
    const [pass, fail, skipped] = counts.map(Number);
    expect(totals).toEqual({ pass, fail, skipped, error: 0 });
  },
);
