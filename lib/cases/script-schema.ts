import { z } from "zod";
import { optionNames, type ScriptCall } from "../checks/corpus.js";
import { DIMENSIONS } from "../checks/rubric.js";
import { appliesTo } from "../checks/script/check.js";
import type { Checks } from "../checks/script/index.js";
import type { Arguments } from "../contract/history.js";
import type { OperationName } from "../contract/operations/index.js";
import { byOperation, OPERATION_NAMES, OPERATIONS, takesDocument } from "../contract/operations/index.js";
import { LIMITS } from "../input/limits.js";

export const TEST_DOMAIN = "brain-test";
export const domainSchema = z
  .string()
  .regex(
    /^brain-test(?!.*[/\\]\.\.).{0,80}$/,
    `a domain starts with "${TEST_DOMAIN}" and has no "/..", so that no case can touch real data`,
  );

/** One call as a case writes it: an operation's name with its subject, and the operation's other arguments. */
export type CallTemplate = Partial<
  Pick<ScriptCall, "or_search" | "domain" | "expect" | "critical" | "dimension" | "process" | "delay_ms">
> &
  Arguments & { count?: number; restart?: true; kill?: true };
export type StepTemplate = CallTemplate & { parallel?: CallTemplate[] };

function subjectSchema(name: OperationName): z.ZodType {
  const { subject, description } = OPERATIONS[name];
  const value = takesDocument(name) ? z.string().min(1) : subject ? z.string() : z.literal(true);
  return value.optional().describe(`${description}${takesDocument(name) ? " Give the document's label." : ""}`);
}

/** A step's arguments have no default: what it leaves out is the brain's to choose. */
const OPTIONS: Record<string, z.ZodType> = Object.fromEntries(
  OPERATION_NAMES.flatMap((name) =>
    optionNames(name).map((option) => {
      const schema = OPERATIONS[name].args.shape[option];
      return [option, z.optional(schema instanceof z.ZodDefault ? schema.unwrap() : schema)];
    }),
  ),
);

function checkCall(call: CallTemplate, context: z.RefinementCtx, checks: Checks): void {
  const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: "custom", message, path });
  if (call.restart || call.kill) {
    if (Object.keys(call).length > 1) refuse(`"${call.restart ? "restart" : "kill"}" is a step of its own`);
    return;
  }
  const [name, second] = OPERATION_NAMES.filter((each) => call[each] !== undefined);
  if (!name || second) {
    refuse(`a step makes one call: give exactly one of ${OPERATION_NAMES.join(", ")}`);
    return;
  }
  const options = [...optionNames(name), ...(name === "fetch" ? ["or_search"] : [])];
  for (const option of ["or_search", ...Object.keys(OPTIONS)]) {
    if (call[option] !== undefined && !options.includes(option)) refuse(`${name} does not take it`, option);
  }
  const fitting = Object.entries(checks).flatMap(([key, check]) => (appliesTo(check, OPERATIONS[name]) ? key : []));
  for (const key of Object.keys(call.expect ?? {})) {
    const { option, field = "text" } = checks[key] ?? {};
    if (!fitting.includes(key)) refuse(`not a check of ${name}; choose from ${fitting.join(", ")}`, "expect", key);
    else if (option && !call[option]) refuse(`give "${option}" too`, "expect", key);
    else if (call.or_search && field !== "text" && field !== "found")
      refuse('it cannot go with "or_search"; check it in a step of its own', "expect", key);
  }
}

/** A step of a script that may use these checks. */
export function stepSchemaWith(checks: Checks): z.ZodType<StepTemplate> {
  const expect = Object.fromEntries(
    Object.entries(checks).map(([name, { schema = z.unknown() }]) => [name, z.optional(schema)]),
  );
  const call = z.strictObject({
    ...byOperation(subjectSchema),
    or_search: z.string().min(1).optional().describe("Where the target cannot fetch, search for this instead."),
    ...OPTIONS,
    domain: domainSchema.optional().describe("Default: the named document's domain, or brain-test."),
    count: z.int().min(1).max(LIMITS.callsPerScript).optional().describe("Repeat the call, with {{n}} from 1."),
    process: z.literal(2).optional().describe("Send the call to a second process on the same store."),
    delay_ms: z.int().min(1).max(1000).optional().describe('In "parallel": send the call this long after the others.'),
    restart: z.literal(true).optional().describe("End the server in good order, and start it again."),
    kill: z.literal(true).optional().describe('Kill the server and start it again. In "parallel": during the calls.'),
    expect: z.strictObject(expect).optional(),
    critical: z.string().min(1).optional().describe("The critical failure that a failed check of this call is."),
    dimension: z.enum(DIMENSIONS).optional().describe("Count this call's checks toward this dimension."),
  });
  const parallel = z.array(call.superRefine((each, context) => checkCall(each, context, checks))).min(1);
  return call.extend({ parallel: parallel.optional().describe("Calls made at once.") }).superRefine((step, context) => {
    if (!step.parallel) checkCall(step, context, checks);
    else if (Object.keys(step).length > 1) context.addIssue('"parallel" stands alone; put the other keys on its calls');
    else if (step.parallel.some(({ restart }) => restart) || step.parallel.every(({ kill }) => kill))
      context.addIssue('"parallel" takes calls, and may take "kill" beside them');
  });
}
