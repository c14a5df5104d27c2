import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../lib/system/package.js";

test.each(["TypeScript", "npm packages"])(
  "no verdict on a sample of the benchmark's %s claims is wrong",
  async (corpus) => {
    const args = [packagePath("bench/verify/run.mjs"), "--only", corpus, "--claims", "60", "--json"];
    const { stdout, stderr } = await execa(process.execPath, args);
    expect(stderr).toBe("");
    expect(JSON.parse(stdout).accuracy.all).toMatchObject({
      true_claims: 60,
      false_claims: 60,
      false_verified: 0,
      false_refuted: 0,
    });
  },
);
