import { z } from "zod";
import type { Secret, Secrets } from "../config/secret.js";
import { SECRET_NAME, secretSchema, textOrSecretSchema, urlSchema } from "../config/secret.js";
import type { OperationName } from "../contract/operations/index.js";
import {
  argumentNames,
  byOperation,
  isPaged,
  OPERATIONS,
  takesDocument,
  takesStoredId,
} from "../contract/operations/index.js";
import { messageOf } from "../input/errors.js";
import { LIMITS } from "../input/limits.js";
import { suggest } from "../input/suggest.js";
import { fill, placeholdersIn } from "../input/template.js";
import { placeholdersOf } from "./arguments.js";

const text = z.string().min(1);

const pattern = text.superRefine((source, context) => {
  try {
    new RegExp(source);
  } catch (error) {
    context.addIssue(messageOf(error));
  }
});

const URL_WITH_PASSWORD = /:\/\/[^\s/:@]*:[^\s/@]+@/;

function holdsSecret(args: string[]): boolean {
  const flagged = (arg: string, next = "-"): boolean => {
    const [, name = "", value] = /^--([\w-]+)(=.)?/.exec(arg) ?? [];
    return SECRET_NAME.test(name) && (value !== undefined || !next.startsWith("-"));
  };
  return args.some((arg, index) => URL_WITH_PASSWORD.test(arg) || flagged(arg, args[index + 1]));
}

const namedValues = z.record(z.string(), textOrSecretSchema).superRefine((values, context) => {
  for (const [name, value] of Object.entries(values)) {
    if (typeof value !== "string" || !(SECRET_NAME.test(name) || URL_WITH_PASSWORD.test(value))) continue;
    context.addIssue({ code: "custom", path: [name], message: "a secret is named, never written: use {env: NAME}" });
  }
});

const authSchema = z
  .strictObject({
    bearer: secretSchema.optional(),
    oauth: z
      .strictObject({
        issuer: urlSchema.describe("The only authorisation server that is given the secret."),
        client_id: textOrSecretSchema,
        client_secret: secretSchema,
        scope: text.optional(),
      })
      .optional(),
    sigv4: z.strictObject({ service: text, region: text }).optional(),
  })
  .refine((auth) => Object.keys(auth).length === 1, "give exactly one of bearer, oauth, sigv4");

const connectSchema = z
  .strictObject({
    command: text.optional().describe("A program that speaks MCP on stdio. It runs without a shell."),
    package: z
      .string()
      .regex(/^(@\w[\w.-]*\/)?\w[\w.-]*@\d[\w.+-]*$/, "pin a version, as in name@1.2.3")
      .optional()
      .describe("An npm package whose binary speaks MCP on stdio."),
    module: text.optional().describe("A JavaScript file whose default export makes an adapter."),
    args: z
      .array(textOrSecretSchema)
      .refine(
        (args) => !holdsSecret(args.map((arg) => (typeof arg === "string" ? arg : "-"))),
        "a secret is named, never written: use {env: NAME}",
      )
      .optional(),
    env: namedValues.optional(),
    cwd: text.optional().describe("Default: the profile's folder."),
    url: z.union([urlSchema, secretSchema]).optional(),
    transport: z.enum(["http", "sse"]).optional().describe("Default: Streamable HTTP, then SSE."),
    headers: namedValues.optional(),
    auth: authSchema.optional(),
  })
  .superRefine((connect, context) => {
    if ([connect.command, connect.package, connect.module, connect.url].filter(Boolean).length !== 1) {
      context.addIssue("give exactly one of command, package, module, url");
    }
    const foreign = connect.url
      ? (["args", "env", "cwd"] as const)
      : (["transport", "headers", "auth", ...(connect.module ? (["args"] as const) : [])] as const);
    for (const key of foreign.filter((each) => connect[each] !== undefined)) {
      context.addIssue({
        code: "custom",
        path: [key],
        message: `it goes with ${connect.url || key === "args" ? "a command" : "a url"}`,
      });
    }
  });
export type Connect = z.infer<typeof connectSchema>;

const mappingSchema = z.strictObject({
  tool: text,
  args: z.record(z.string(), z.unknown()).describe("The tool's arguments, with {{placeholders}}."),
  regex: pattern.optional().describe("For a reply in prose: each match is a result, and its named groups are fields."),
  items: z.string().optional().describe('The path of the list of results; "." when the reply is the list.'),
  next: text.optional().describe("The path of the next page's cursor, which the next call gets as {{cursor}}."),
  columns: z.boolean().optional().describe("Each field is a list of its own, with one entry for each result."),
  fields: z.record(z.string(), text).default({}).describe('Paths such as "metadata.id"; "." is the whole.'),
  when: z
    .strictObject({ error: pattern, duplicate: pattern, missing: pattern })
    .partial()
    .default({})
    .describe("Patterns in the reply's text that mean an error, a duplicate, or nothing found."),
});
export type Mapping = z.infer<typeof mappingSchema>;

function mappingOf(operation: OperationName): z.ZodOptional<typeof mappingSchema> {
  const { subject, args, needsField: wanted = [] } = OPERATIONS[operation];
  const fields = Object.keys(OPERATIONS[operation].fields);
  const ids = takesStoredId(operation) ? ["id"] : [];
  const known = [...ids, ...argumentNames(operation), "namespace"];
  // Of each group, the arguments must hold one.
  const needs = [
    subject && (ids.length || !takesDocument(operation)) ? [...ids, subject] : [],
    "content" in args.shape ? ["content"] : [],
  ];
  const checked = mappingSchema.superRefine((mapping, context) => {
    const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: "custom", message, path });
    const used = placeholdersOf(mapping.args);
    const unknown = used.find((name) => !known.includes(name));
    if (unknown) refuse(`${operation} has no {{${unknown}}}; ${suggest(unknown, known)}`, "args");
    for (const group of unknown ? [] : needs) {
      if (group.length && !group.some((name) => used.includes(name)))
        refuse(`no argument holds {{${group[0]}}}`, "args");
    }
    if (!unknown && used.includes("cursor") !== !!mapping.next)
      refuse(isPaged(operation) ? '{{cursor}} and "next" go together' : `${operation} has no pages`, "next");
    for (const field of Object.keys(mapping.fields).filter((each) => !fields.includes(each))) {
      refuse(`${operation} has no such field; ${suggest(field, fields)}`, "fields", field);
    }

    if (wanted.length && !wanted.some((field) => fieldsOf(mapping).includes(field))) {
      refuse(`say where the reply has the ${wanted[0]}, as in fields: {${wanted[0]}: PATH}`, "fields");
    }
  });
  return checked.optional();
}

/** The fields that a mapping reads, by path or by a named group. */
export const fieldsOf = ({ fields, regex }: Mapping): string[] => [
  ...Object.keys(fields),
  ...[...(regex ?? "").matchAll(/\(\?<(\w+)>/g)].map(([, name = ""]) => name),
];

const NAMESPACE_VALUES = ["domain", "run", "case", "rep"];

export const profileSchema = z.strictObject({
  connect: connectSchema,
  ops: z
    .strictObject(byOperation(mappingOf))
    .optional()
    .describe("Leave it out for a server that speaks the brain contract."),
  namespace: text
    .refine((template) => placeholdersIn(template).every((name) => NAMESPACE_VALUES.includes(name)), {
      error: `it can use ${NAMESPACE_VALUES.map((name) => `{{${name}}}`).join(", ")}`,
    })
    .default("{{domain}}")
    .describe("What a case's domain is called on this server."),
  ids: z
    .enum(["kept", "assigned", "none"])
    .optional()
    .describe("Whether the server keeps our ids, assigns its own, or gives none on ingest. Default: from ops.ingest."),
  tools: z
    .strictObject({ read: z.array(text).default([]), write: z.array(text).default([]) })
    .prefault({})
    .describe("Further tools: the agent gets those that read, and never those that write."),
  capabilities: z
    .strictObject({
      semantic: z.boolean().default(false),
      verbatim: z.boolean().default(true),
      tags: z.boolean().optional().describe("Without ops: whether it takes tags. Default: by its tools' schemas."),
      metadata: z.boolean().optional().describe("The same for metadata."),
      title: z.boolean().optional().describe("Without ops: false if it keeps no titles."),
      version: z.boolean().optional().describe("Without ops: false if it has no versions."),
    })
    .prefault({}),
  limits: z
    .strictObject({ min_content: z.int().min(0), max_content: z.int().min(1), max_results: z.int().min(1) })
    .partial()
    .prefault({}),
  concurrency: z.int().min(1).max(LIMITS.concurrency).optional().describe("The most repetitions at once."),
  index_wait_s: z.number().min(0).max(3600).default(5).describe("How long a repetition waits for its writes to show."),
  timeout_s: z.number().positive().max(600).default(60).describe("For one call."),
});
export type Profile = z.infer<typeof profileSchema>;

/** A profile as a run keeps it. */
export interface Target extends Profile {
  name: string;
  /** Where each key of the profile stood (`ops.search.items` → `file:line:column`), for error messages. */
  lines: Record<string, string>;
}

/** The line of the profile that holds a key, or the nearest one above it. */
export function lineOf(target: Target, key: string): string {
  for (let parts = key.split("."); parts.length; parts = parts.slice(0, -1)) {
    const line = target.lines[parts.join(".")];
    if (line) return line;
  }
  return target.lines[""] ?? target.name;
}

/** Whether a server is one that we start on a folder of its own, so that nothing of the user's is in it. */
export const isDisposable = ({ connect: { args = [], env = {} } }: Profile): boolean =>
  placeholdersOf([args, env]).includes("tmp");

/** A connection's `env` or `args` as texts: each secret is read, and `{{tmp}}` becomes the folder that `tmp` gives. */
export async function revealAll(
  values: Record<string, string | Secret> | (string | Secret)[],
  secrets: Secrets,
  tmp: () => string,
): Promise<Record<string, string>> {
  const texts: Record<string, string> = {};
  for (const [key, value] of Object.entries(values))
    texts[key] =
      typeof value === "string"
        ? fill(value, (name) => (name === "tmp" ? tmp() : undefined))
        : await secrets.reveal(value);
  return texts;
}
