import { join } from "node:path";
import { RUBRIC } from "../../lib/checks/rubric.js";

// The grammars are in llama.cpp's GBNF. A JSON schema would allow white space, on which the model wastes tokens.
const literal = (syntax) => JSON.stringify(syntax);
const string = (characters) => `${literal('"')} ${characters} ${literal('"')}`;
const text = (longest) => string(String.raw`[^"\\\x00-\x1F]{1,${longest}}`);
const list = (item) => `"[" ${item} "]"`;
const upTo = (most) => `(${Array.from({ length: most + 1 }, (_, points) => `"${points}"`).join(" | ")})`;
function object(fields) {
  const members = Object.entries(fields).map(([key, value]) => `${literal(`"${key}": `)} ${value}`);
  return `"{" ${members.join(' ", " ')} "}"`;
}

const VERDICT = object({
  rationale: text(60),
  sub_scores: object(Object.fromEntries(Object.entries(RUBRIC).map(([dimension, most]) => [dimension, upTo(most)]))),
  critical_failures: list(`(${string("[a-z_]{1,40}")})?`),
});

const SOURCE_ID = string('"KB-" [A-Za-z0-9-]{1,60}');

/** One document and one question: left to count for itself, the model goes on until it is cut off. */
const CORPUS = object({
  documents: list(object({ source_id: SOURCE_ID, title: text(30), content: text(120) })),
  questions: list(text(120)),
  expected_answers: list(object({ correct_answer: text(40), required_source_ids: list(SOURCE_ID) })),
});

/** Penalises a loop. The window is short, so that ids and quotes can still be copied from a tool's reply. */
const NO_LOOPS = { dry_multiplier: 0.8, dry_allowed_length: 4, dry_penalty_last_n: 32 };

/** Favours the tokens that close a list, since the model would rather add to it for ever. */
const SHORT_LISTS = { logit_bias: ['"],', '"]'].map((token) => [token, 3]) };

/** What SmolLM2-135M-Instruct needs to play each role. The agent has a slot of its own, which keeps its prompt cached. */
export const SMOLLM = {
  flags: [
    ...["--chat-template-file", join(import.meta.dirname, "smollm.jinja")],
    ...["--parallel", "2", "--ctx-size", "6144", "--cache-ram", "0"],
    // conda-forge's build uses no AVX or F16C, and writes three times as fast with these.
    ...["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32", "--ubatch-size", "128"],
  ],
  maxSteps: 4,
  roles: {
    generator: {
      temperature: 0.3,
      max_output_tokens: 450,
      options: { id_slot: 1, grammar: `root ::= ${CORPUS}`, ...NO_LOOPS },
    },
    // llama.cpp takes no grammar together with tools, so nothing forces the shape of an answer.
    agent: {
      temperature: 0,
      max_output_tokens: 200,
      options: { id_slot: 0, parallel_tool_calls: false, ...NO_LOOPS, ...SHORT_LISTS },
    },
    judge: { temperature: 0, max_output_tokens: 200, options: { id_slot: 1, grammar: `root ::= ${VERDICT}` } },
  },
};
