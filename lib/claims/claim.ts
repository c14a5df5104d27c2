import { z } from "zod";

/** What a claim may assert, each optionally after `not `. Any other assertion is read as a sentence. */
export const VERBS = [
  "exists",
  "contains",
  "exports",
  "parameter",
  "member",
  "returns",
  "calls",
  "matches",
  "value",
  "version",
  "typechecks",
  "test-passes",
  "test-fails",
  "mentions",
  "quotes",
  "has",
  "option",
  "parameters",
  "default",
  "optional",
  "required",
  "keyword-only",
  "type",
  "signature",
  "is",
  "async",
  "extends",
  "implements",
  "decorator",
  "imports",
  "depends-on",
  "throws",
  "assigns",
  "only-members",
] as const;
export type Verb = (typeof VERBS)[number];

/** Something a model says is so, in a form that a tool can check. */
export const claimSchema = z.strictObject({
  claimId: z.string().min(1).max(200).optional().describe("Your name for the claim; the verdict repeats it."),
  target: z
    .string()
    .min(1)
    .max(1_000)
    .describe("path, path:line, path#Symbol, path#Symbol.member, Class.method, or a package (also package#Symbol)."),
  assertion: z
    .string()
    .min(1)
    .max(2_000)
    .describe(`One of ${VERBS.join(", ")}; optionally after "not ". Or a plain sentence.`),
  expectedEvidence: z
    .string()
    .max(10_000)
    .default("")
    .describe("The verb's object: a name, a type, a text, a pattern or a test's name."),
});
export type Claim = z.input<typeof claimSchema>;
