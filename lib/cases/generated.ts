import { z } from "zod";
import { type Corpus, carriesLabel, type Question, type ShortAnswer } from "../checks/corpus.js";
import { contentKey } from "../contract/document.js";
import { ANSWER_STATUSES } from "../contract/operations/verify.js";
import { describeIssue, issuesOf } from "../input/issues.js";
import { counted } from "../system/plain-text.js";
import { domainsOf } from "./demands.js";
import { claimFlaws, groundTruthFlaws } from "./ground-truth.js";
import type { Case } from "./schema.js";
import { TEST_DOMAIN } from "./script-schema.js";

const anyText = z.unknown().transform((value) => (typeof value === "string" ? value : JSON.stringify(value ?? "")));
const optionalText = z.string().nullish();

/** What a generator replies. It is tolerant: models add fields and send `null` for what does not apply. */
const setupSchema = z.object({
  documents: z
    .array(
      z.object({
        source_id: z.string().min(1),
        content: z.string().min(1),
        title: optionalText,
        version: z.preprocess(
          (value) => (/^v?\d+(\.0)?$/i.test(`${value}`) ? Number(`${value}`.replace(/v/i, "")) : value),
          z.int().nullish(),
        ),
        domain: optionalText,
      }),
    )
    .default([]),
  questions: z.array(
    z.union([z.string().min(1), z.object({ question: z.string().min(1) }).transform((q) => q.question)]),
  ),
  expected_answers: z.array(
    z.object({
      question_index: z.coerce.number().int().nullish(),
      correct_answer: anyText.optional(),
      required_source_ids: z.array(z.string()).nullish(),
      // Of several quotes, the first stands for them all.
      required_quote: z.preprocess((value) => [value].flat()[0], optionalText),
      required_label: optionalText,
      must_refuse: z.union([z.boolean(), z.stringbool()]).nullish(),
      notes: anyText.nullish(),
    }),
  ),
});
type Setup = z.infer<typeof setupSchema>;

/** Where the expected answer is a tool's status or flag, the agent is asked to repeat what the tool gave. */
function reportOf(correctAnswer = ""): ShortAnswer | undefined {
  const [, field] = /^\W*(answer_status|duplicate_detected)\b/.exec(correctAnswer) ?? [];
  if (field === "answer_status") return { type: "choice", values: [], choices: [...ANSWER_STATUSES], reports: field };
  return field ? { type: "choice", values: [], choices: ["true", "false"], reports: "duplicate_detected" } : undefined;
}

function questionsOf(setup: Setup, problems: string[]): Question[] {
  const first = setup.expected_answers.every((each) => each.question_index) ? 1 : 0;
  return setup.questions.flatMap((text, index) => {
    const expected = setup.expected_answers.find(
      (each, position) => (each.question_index ?? position) === index + first,
    );
    if (!expected) {
      problems.push(`no expected answer has question_index ${index}`);
      return [];
    }
    return {
      text,
      correct_answer: expected.correct_answer === '""' ? "" : (expected.correct_answer ?? ""),
      required_source_ids: expected.required_source_ids ?? [],
      required_quote: expected.required_quote?.replace(/^(null|none|n\/a)$/i, "") || undefined,
      required_label: expected.required_label ?? undefined,
      must_refuse: expected.must_refuse ?? false,
      must_say: [],
      short_answer: reportOf(expected.correct_answer),
      notes: expected.notes ?? undefined,
    };
  });
}

function documentProblems(testCase: Case, { documents, tokens }: Corpus): string[] {
  const domains = domainsOf(testCase);
  const wantsCopies = /duplicat|dedup|identical|same (content|text)/i.test(testCase.setup_instructions ?? "");
  const owners = new Map<string, string>();
  return documents.flatMap(({ source_id, content, domain }) => {
    const key = `${domain} ${contentKey(content)}`;
    const twin = owners.get(key) ?? source_id;
    owners.set(key, twin);
    if (!carriesLabel(source_id, tokens.RUN)) return `the source_id ${source_id} does not contain ${tokens.RUN}`;
    if (!domains.includes(domain)) return `${source_id} has the domain "${domain}"; use ${domains.join(" or ")}`;
    return twin === source_id || wantsCopies ? [] : `${source_id} has the same content as ${twin}`;
  });
}

/** Turns a generator's JSON into a corpus, or lists what the generator has to correct. */
export function readGenerated(
  json: unknown,
  testCase: Case,
  tokens: Corpus["tokens"],
): { value: Corpus } | { problems: string[] } {
  const parsed = setupSchema.safeParse(json, { reportInput: true });
  if (!parsed.success) return { problems: issuesOf(parsed.error).map(describeIssue) };
  const setup = parsed.data;
  const problems: string[] = [];
  for (const [noun, found, wanted] of [
    ["document", setup.documents.length, testCase.num_documents],
    ["question", setup.questions.length, testCase.num_questions],
  ] as const) {
    if (found !== wanted) problems.push(`it has ${counted(found, noun)} where the case needs exactly ${wanted}`);
  }
  const corpus: Corpus = {
    origin: "model",
    tokens,
    documents: setup.documents.map((document, index) => ({
      label: String(index + 1),
      source_id: document.source_id,
      title: document.title ?? `Note ${index + 1}`,
      content: document.content,
      version: document.version ?? 1,
      domain: document.domain ?? TEST_DOMAIN,
      stored: true,
    })),
    questions: questionsOf(setup, problems),
    script: [],
  };
  problems.push(
    ...documentProblems(testCase, corpus),
    ...groundTruthFlaws(corpus).map((flaw) => flaw.message),
    ...claimFlaws(corpus),
  );
  return problems.length ? { problems } : { value: corpus };
}
