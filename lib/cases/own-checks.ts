import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import { z } from "zod";
import { DIMENSIONS } from "../checks/rubric.js";
import type { Check } from "../checks/script/check.js";
import { CHECKS, type Checks } from "../checks/script/index.js";
import { messageOf, UsageError } from "../input/errors.js";
import { describeIssue, issuesOf } from "../input/issues.js";
import { excerpt } from "../system/plain-text.js";

const decisionSchema = z.object({
  passed: z.boolean(),
  expected: z.string(),
  found: z.string(),
  manner: z.string().optional(),
});

const loaded = new Map<string, Check>();

function parsed<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (error) throw new Error(issuesOf(error).map(describeIssue).join("; "));
  return data;
}

/** Runs the user's code. What goes wrong in it is their mistake, and never the brain's failure. */
function inUserCode<T>(file: string, what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new UsageError(`the check ${relative(".", file)} ${what}: ${excerpt(messageOf(error), 300)}`);
  }
}

/** The default export of a file. It is required, not imported, because cases are loaded synchronously. */
export function loadCheck(file: string): Check {
  const known = loaded.get(file);
  if (known) return known;
  const own = inUserCode(file, "cannot be loaded", () => {
    if (!existsSync(file)) throw new Error("there is no such file");
    const exported: { default: Check } = createRequire(file)(file);
    if (typeof exported.default?.decide !== "function")
      throw new Error("its default export has no function decide(wanted, observed)");
    parsed(z.object({ dimension: z.enum(DIMENSIONS).optional() }), exported.default);
    return exported.default;
  });
  const check: Check = {
    ...own,
    decide: (wanted, observed) =>
      inUserCode(file, "gave no decision", () => parsed(decisionSchema, own.decide(wanted, observed))),
  };
  loaded.set(file, check);
  return check;
}

/** The checks that a case's script can use: the built-in ones, and its own. */
export function checksOf({ checks }: { checks?: Record<string, string> }): Checks {
  return checks
    ? { ...CHECKS, ...Object.fromEntries(Object.entries(checks).map(([name, file]) => [name, loadCheck(file)])) }
    : CHECKS;
}
