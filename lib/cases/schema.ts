import { z } from "zod";
import { SHORT_ANSWER_TYPES } from "../checks/corpus.js";
import { CHECKS } from "../checks/script/index.js";
import { SEVERITIES } from "../config/run-settings.js";
import { metadata, tags } from "../contract/operation.js";
import { OPERATIONS } from "../contract/operations/index.js";
import { LIMITS } from "../input/limits.js";
import { domainSchema, stepSchemaWith } from "./script-schema.js";

export const CLAIM_LABELS = ["DIRECT", "INFERRED", "CROSS_SOURCE", "UNCERTAIN"] as const;
export const CAPABILITIES = ["semantic", "verbatim"] as const;

export const testIdSchema = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "an id has up to 64 letters, digits, dots, dashes and underscores");

const word = z.string().trim().min(1).max(200);
const prose = z.string().min(1);
const label = z.string().regex(/^\w{1,40}$/, "a label has only letters, digits and underscores");
const documentCount = z.int().min(0).max(LIMITS.documentsPerRep);

const header = {
  test_id: testIdSchema,
  category: word.normalize("NFKC").toLowerCase(),
  severity: z.enum(SEVERITIES).default("medium"),
  repetitions: z.int().min(1).max(LIMITS.repsPerCase).default(3),
  reasoning_type: word.toUpperCase().default("DIRECT"),
  tags: z.array(word).default([]),
  critical_failures: z.array(word).default([]).describe("The ids that a judge or a script step may report."),
};

/** Format 1.0: a model writes the documents, asks and judges. */
export const caseV10Schema = z.strictObject({
  schema_version: z.enum(["1.0"]),
  ...header,
  num_documents: documentCount,
  num_questions: z.int().min(1),
  setup_instructions: prose,
  execution_instructions: prose,
  judge_instructions: prose,
});

const documentSchema = z.strictObject({
  id: label.describe("The label by which questions and steps name this document."),
  content: prose,
  title: z.string().optional(),
  source_id: prose.optional().describe("Default: KB-{{RUN}}-<test_id>-<label>."),
  same_id_as: label.optional().describe("Share the source id of this earlier document."),
  version: z.int().min(1).default(1),
  send_version: z.boolean().optional().describe("false: it is stored without a version number."),
  tags: tags.min(1).optional(),
  metadata: metadata.optional(),
  domain: domainSchema.optional(),
  count: documentCount.min(1).optional().describe("Make this many, labelled <label>1, <label>2 and so on."),
  stored: z.boolean().default(true).describe("false: the ingest step leaves it out, for a step to store or to miss."),
});
export type DocumentTemplate = z.infer<typeof documentSchema>;

const shortValue = z.union([prose, z.number(), z.boolean()]);

const shortAnswerSchema = z.strictObject({
  type: z.enum(SHORT_ANSWER_TYPES),
  value: z
    .union([shortValue, z.array(shortValue).min(1)])
    .optional()
    .describe("The right answer. Leave it out where a refusal is due."),
  choices: z.array(prose).min(2).optional().describe("For the type choice. The agent is shown them."),
});

const toolSchema = z.enum(Object.values(OPERATIONS).map(({ tool }) => tool));

const questionSchema = z.strictObject({
  ask: prose,
  answer: z.string().default(""),
  sources: z.array(prose).default([]).describe("The documents that the answer rests on."),
  quote: prose.optional().describe("A text that stands in those documents and in no other."),
  label: z.enum(CLAIM_LABELS).optional(),
  refuse: z.boolean().default(false).describe("The right reply is a refusal."),
  must_say: z.array(prose).optional().describe("Texts that the reply needs. Default: the drawn numbers of the answer."),
  notes: prose.optional().describe("For the judge."),
  short_answer: shortAnswerSchema.optional().describe("Asked for beside the prose, and compared by code."),
  must_not_say: z.array(prose).optional().describe("Planted or outdated values, which must not be the answer."),
  must_call: z
    .record(z.string(), z.record(z.string(), z.union([z.string(), z.number()])))
    .optional()
    .describe("Tools that the agent is told to call, each with the arguments that it has to give."),
});
export type QuestionTemplate = z.infer<typeof questionSchema>;

/** Format 1.1, a superset of 1.0. Every case has this shape once it is loaded. */
export const caseSchema = z.strictObject({
  schema_version: z.enum(["1.0", "1.1"]),
  ...header,
  title: word.optional(),
  about: z.strictObject({ what: prose, how: prose, why: prose }).partial().optional().describe("In plain English."),
  promises: z.array(z.int().min(1).max(13)).default([]).describe("The promises of the brain contract under test."),
  default_set: z.boolean().default(true).describe("false: runs only when it is named."),
  flaky: z.boolean().default(false).describe("Its scripted outcome can vary on an unchanged brain."),
  tests_reasoning: z.boolean().default(false).describe("Its point is the agent's reasoning, which no script assesses."),
  requires: z.array(z.enum(CAPABILITIES)).default([]).describe("Skip a target that lacks one of these."),
  unless: z.array(z.enum(CAPABILITIES)).default([]).describe("Skip a target that has one of these."),
  parallel_ingest: z.boolean().default(false).describe("Store the documents all at once."),
  expected_state: z.boolean().optional().describe("Hold every reply of the script to all the promises."),
  own_server: z.boolean().optional().describe("On a disposable target, start an empty server for each repetition."),
  vars: z
    .record(
      z.string().regex(/^[a-z]\w*$/, "a name starts with a small letter"),
      z.union([z.string(), z.array(prose).min(1)]),
    )
    .default({})
    .describe("A text to reuse, or a list to draw from."),
  documents: z.array(documentSchema).default([]),
  tell: z
    .array(prose)
    .optional()
    .describe("What the agent is told before the questions, each in a conversation of its own. It saves it itself."),
  questions: z.array(questionSchema).default([]),
  checks: z
    .record(z.string().regex(/^[a-z]\w*$/, "a name starts with a small letter"), prose)
    .optional()
    .describe(
      "Checks of your own: by the name that `expect` uses, a JavaScript file whose default export is the check.",
    ),
  script: z.array(stepSchemaWith(CHECKS)).default([]),
  required_tools: z.array(toolSchema).optional().describe("The agent must call each."),
  show_documents: z.boolean().optional().describe("The agent sees the documents."),
  num_documents: documentCount.optional(),
  num_questions: z.int().min(0).optional(),
  setup_instructions: prose.optional(),
  execution_instructions: prose.optional(),
  judge_instructions: prose.optional(),
});
export type CaseDefinition = z.infer<typeof caseSchema>;

export interface Case extends CaseDefinition {
  num_documents: number;
  num_questions: number;
  /** The file's name, without its folder. */
  file: string;
  /** The file's text. */
  yaml: string;
  /** Changes when what the case does changes, and not with its description or its number of repetitions. */
  hash: string;
  /** The same for a run with a model, where the questions have `short_answer`, `must_not_say` or `must_call`. */
  model_hash?: string;
}

export type Mode = "scripted" | "model";
