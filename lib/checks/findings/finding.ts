import { z } from "zod";
import { IMPACTS, RULES } from "../state/rules.js";

const count = z.int().min(0);

export type Impact = (typeof IMPACTS)[number];

const proofSchema = z.object({
  lines: z.array(z.string()).describe("Raw calls and their replies, up to the wrong one. Long texts are cut."),
  omitted: count.describe("How many earlier calls that may matter are left out."),
  concurrent: z.boolean().optional().describe("Other repetitions were making calls at the same time."),
});
export type Proof = z.infer<typeof proofSchema>;

const shrunkSchema = z.object({
  calls: count.describe("How many calls of the contract it takes."),
  confirmed: z.object({ failed: count, of: count }).describe("How its case did on a new connection."),
  minimal: z.boolean().describe("false: the time for shrinking ran out."),
  case_file: z.string(),
  calls_file: z.string(),
});

/** One thing that is wrong with a server, however many repetitions it fails. */
export const findingSchema = z.object({
  id: z.string().optional().describe("Names the root cause, alike in every run."),
  title: z.string(),
  impact: z.enum(IMPACTS),
  promise: z.int().optional().describe("The promise that its proof breaks, from 1."),
  promises: z.array(z.int()).optional().describe("Every promise that it breaks."),
  cases: z.array(z.string()).describe("The cases whose failures it explains."),
  detail: z.string().describe("What was expected and what was found, or the server's last lines."),
  proof: proofSchema.optional(),
  example: z
    .object({ test_id: z.string(), rep: z.int(), event: z.string().optional() })
    .optional()
    .describe("The repetition with the smallest proof, and its wrong reply."),
  command: z.string().optional().describe("Repeats that repetition."),
  kind: z.string().optional().describe("After exploring: the critical failure under which the example is recorded."),
  histories: count.optional().describe("After exploring: at least so many histories show it."),
  shrunk: shrunkSchema.optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const rankOf = ({ impact }: { impact: Impact }): number => IMPACTS.indexOf(impact);

const spread = ({ histories, cases }: Finding): number => histories ?? cases.length;
const ruleOrder = ({ id = "" }: Finding): number => [...Object.keys(RULES), id.split(":")[0]].indexOf(id.split(":")[0]);

export const worstFirst = (findings: Finding[]): Finding[] =>
  findings.toSorted(
    (a, b) =>
      rankOf(a) - rankOf(b) ||
      spread(b) - spread(a) ||
      ruleOrder(a) - ruleOrder(b) ||
      (a.promise ?? 0) - (b.promise ?? 0),
  );
