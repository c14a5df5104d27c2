import { z } from "zod";
import type { OperationName } from "../contract/operations/index.js";
import { argumentNames, isWrite, OPERATIONS, takesDocument, takesStoredId } from "../contract/operations/index.js";
import { messageOf } from "../input/errors.js";
import { suggest } from "../input/suggest.js";
import { placeholdersOf } from "./arguments.js";

const text = z.string().min(1);

export const pattern = text.superRefine((source, context) => {
  try {
    new RegExp(source);
  } catch (error) {
    context.addIssue(messageOf(error));
  }
});

const args = z.record(z.string(), z.unknown()).describe("The tool's arguments, with {{placeholders}}.");

/** A call beside an operation's main one. */
const extraCallSchema = z.strictObject({
  tool: text,
  args,
  save: z.record(z.string(), text).optional().describe("Values for later calls: a placeholder's name, and its path."),
  accept: pattern.optional().describe('An error that does no harm, such as "already exists".'),
});
export type ExtraCall = z.infer<typeof extraCallSchema>;

export const setupSchema = z.array(
  extraCallSchema
    .omit({ save: true })
    .refine((call) => placeholdersOf(call.args).every((name) => name === "namespace"), "it can use only {{namespace}}"),
);

const mappingSchema = z.strictObject({
  tool: text,
  args,
  before: z.array(extraCallSchema).optional().describe("Calls to make first."),
  after: z.array(extraCallSchema).optional().describe("Calls to make afterwards."),
  regex: pattern.optional().describe("For a reply in prose: each match is a result, and its named groups are fields."),
  items: z.string().optional().describe('The path of the list of results; "." when the reply is the list.'),
  next: text.optional().describe("The path of the next page's cursor, which the next call gets as {{cursor}}."),
  more: text.optional().describe("The path of a flag that is true while there is another page."),
  columns: z.boolean().optional().describe("Each field is a list of its own, with one entry for each result."),
  fields: z.record(z.string(), text).default({}).describe('Paths such as "metadata.id"; "." is the whole.'),
  extract: z
    .record(z.string(), pattern)
    .optional()
    .describe("For a field that holds more than its value: a pattern whose first group is the value."),
  snippets: z.boolean().optional().describe("The texts are previews, so no case compares them."),
  when: z
    .strictObject({ error: pattern, duplicate: pattern, missing: pattern, unavailable: pattern })
    .partial()
    .default({})
    .describe('Patterns in the reply\'s text that mean an error, a duplicate, nothing found, or "not now".'),
});
export type Mapping = z.infer<typeof mappingSchema>;

/** The fields that a mapping reads, by path or by a named group. */
export const fieldsOf = ({ fields, regex }: Mapping): string[] => [
  ...Object.keys(fields),
  ...[...(regex ?? "").matchAll(/\(\?<(\w+)>/g)].map(([, name = ""]) => name),
];

/** The placeholders in all the calls of a mapping. */
export const placeholdersUsed = (mapping: Mapping): string[] =>
  placeholdersOf([...(mapping.before ?? []), mapping, ...(mapping.after ?? [])].map((call) => call.args));

const PAGING = ["cursor", "offset", "page"];

type Refuse = (message: string, ...path: (string | number)[]) => void;

/** Whether each call uses only the values that are known by the time it is made. */
function checkPlaceholders(operation: OperationName, mapping: Mapping, refuse: Refuse): boolean {
  const stores = OPERATIONS[operation].effect === "stores";
  const known = [
    ...(takesStoredId(operation) ? ["id"] : []),
    ...argumentNames(operation),
    "namespace",
    ...(stores ? ["uuid"] : isWrite(operation) ? [] : PAGING),
  ];
  function check(call: ExtraCall, ...path: (string | number)[]): boolean {
    const unknown = placeholdersOf(call.args).find((name) => !known.includes(name));
    if (unknown) refuse(`${operation} has no {{${unknown}}}; ${suggest(unknown, known)}`, ...path, "args");
    const taken = Object.keys(call.save ?? {}).find((name) => known.includes(name));
    if (taken) refuse(`{{${taken}}} has a value already; choose another name`, ...path, "save");
    known.push(...Object.keys(call.save ?? {}));
    return !unknown;
  }
  const first = (mapping.before ?? []).every((call, index) => check(call, "before", index)) && check(mapping);
  if (stores) known.push("id");
  return first && (mapping.after ?? []).every((call, index) => check(call, "after", index));
}

function checkArguments(operation: OperationName, mapping: Mapping, refuse: Refuse): void {
  const { subject, args } = OPERATIONS[operation];
  const ids = takesStoredId(operation) ? ["id"] : [];
  const used = placeholdersUsed(mapping);
  // Of each group, the arguments must hold one.
  const needs = [
    subject && (ids.length || !takesDocument(operation)) ? [...ids, subject] : [],
    "content" in args.shape ? ["content"] : [],
  ];
  for (const group of needs)
    if (group.length && !group.some((name) => used.includes(name))) refuse(`no argument holds {{${group[0]}}}`, "args");
  if (isWrite(operation) && (mapping.next ?? mapping.more)) refuse(`${operation} has no pages`, "next");
  else if (used.includes("cursor") !== !!mapping.next) refuse('{{cursor}} and "next" go together', "next");
  else if (!mapping.next && used.some((name) => PAGING.includes(name)) !== !!mapping.more)
    refuse('"more" goes with {{offset}}, {{page}} or {{cursor}}', "more");
}

function checkFields(operation: OperationName, mapping: Mapping, refuse: Refuse): void {
  const { needsField: wanted = [], fields: all } = OPERATIONS[operation];
  for (const [key, known] of [
    ["fields", Object.keys(all)],
    ["extract", fieldsOf(mapping)],
  ] as const)
    for (const field of Object.keys(mapping[key] ?? {}).filter((each) => !known.includes(each)))
      refuse(`${operation} has no such field; ${suggest(field, known)}`, key, field);
  if (wanted.length && !wanted.some((field) => fieldsOf(mapping).includes(field)))
    refuse(`say where the reply has the ${wanted[0]}, as in fields: {${wanted[0]}: PATH}`, "fields");
}

export const mappingOf = (operation: OperationName): z.ZodOptional<typeof mappingSchema> =>
  mappingSchema
    .superRefine((mapping, context) => {
      const refuse: Refuse = (message, ...path) => context.addIssue({ code: "custom", message, path });
      if (checkPlaceholders(operation, mapping, refuse)) checkArguments(operation, mapping, refuse);
      checkFields(operation, mapping, refuse);
    })
    .optional();
