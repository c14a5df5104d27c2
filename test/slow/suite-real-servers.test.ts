import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bundledNames } from "../../lib/adapters/resolve.js";
import { packagePath } from "../../lib/system/package.js";
import { documented, failuresOf } from "../support/documented.js";
import { runOnce } from "../support/runs.js";

test.each(bundledNames())("the docs give the version that %s pins, and a finding for each failure", (target) => {
  const { version, totals, failures, races } = documented(target);
  const file = target === "mem0" ? "mem0/adapter.mjs" : `${target}.yaml`;
  expect(readFileSync(packagePath("profiles", file), "utf8")).toContain(version);
  expect(totals.fail).toBeGreaterThanOrEqual(failures.length);
  expect(totals.fail).toBeLessThanOrEqual(failures.length + races.length);
});

test.each(["server-memory", "memory-libsql", "memory-bank"])(
  "%s gives the results that the docs list",
  async (target) => {
    const [run, { totals, failures, races }] = [await runOnce({ target }), documented(target)];
    expect(failuresOf(run, races)).toEqual(failures);
    const measured = ({ pass, fail, ...rest }) => ({ measured: pass + fail, ...rest });
    expect(measured(run.totals)).toEqual(measured(totals));
  },
);
