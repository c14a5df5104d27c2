import { z } from "zod";
import type { Judgements } from "../checks/retrieval/metrics.js";
import { UsageError } from "../input/errors.js";
import { type FileRecord, type Header, parseRecord, readRecords } from "../input/records.js";
import { excerpt } from "../system/plain-text.js";
import { CollectionBuilder, type Dataset, idSchema, textual, titled } from "./collection.js";

/** For each field, the names that it may have in a file. The first that is there counts. */
const DOCUMENT_NAMES = {
  id: "id doc_id document_id source_id note_id memory_id",
  title: "title subject",
  text: "text content body document note memory passage context",
  date: "date",
};
const QUESTION_NAMES = {
  id: "question_id query_id qid id",
  question: "question query",
  relevant:
    "relevant relevant_id relevant_doc relevant_doc_id relevant_document expected_id expected_doc_id expected_note_id doc_id document_id source_id note_id source evidence",
  kind: "kind category type",
  answer: "answer expected_answer",
};

/** Letter case, spaces, punctuation and a plural make no difference. */
const plainName = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/s$/, "");

const namesIn = (choices: string): string[] => choices.replaceAll("_", "").split(" ");

const KNOWN = new Set([DOCUMENT_NAMES, QUESTION_NAMES].flatMap(Object.values).flatMap(namesIn));

const HEADER: Header = {
  known: (cells) => cells.filter((cell) => KNOWN.has(plainName(cell))).length,
  needs: '"id" and "text" for documents, or "question" and "relevant" for questions',
};

/** A record under our names for its fields. `written` are the file's own. */
type Renamed = FileRecord & { written: string[] };

function renamed({ at, fields }: FileRecord, names: Record<string, string>): Renamed {
  const values = new Map(Object.entries(fields).map(([name, value]) => [plainName(name), value]));
  const entries = Object.entries(names).map(([field, choices]) => {
    const given = namesIn(choices).flatMap((name) => (values.get(name) == null ? [] : [values.get(name)]));
    return [field, given.find((value) => value !== "") ?? given[0]];
  });
  return { at, fields: Object.fromEntries(entries), written: Object.keys(fields) };
}

const REQUIRED = {
  document: { id: "the document's id", text: "its text" },
  question: { question: "the question", relevant: "the ids of the documents that answer it" },
};

function parseAs<T>(record: Renamed, required: Record<string, string>, schema: z.ZodType<T>): T {
  const [field, meaning] = Object.entries(required).find(([name]) => record.fields[name] === undefined) ?? [];
  if (!field) return parseRecord(record, schema);
  const found = excerpt(record.written.map((name) => `"${name}"`).join(", "), 200) || "none";
  throw new UsageError(
    `${record.at}: "${field}" is missing; give that name to the field or column with ${meaning} (there are ${found})`,
  );
}

const optional = textual.optional().transform((text) => text || undefined);

const documentSchema = z.object({ id: idSchema, title: optional, text: textual, date: optional });

const questionSchema = z.object({
  id: optional,
  question: textual,
  relevant: z.union([
    z.string().trim(),
    z.number().transform(String),
    z.array(idSchema),
    z.record(z.string(), z.int()),
  ]),
  kind: optional,
  answer: optional,
});
type Question = z.infer<typeof questionSchema>;

/** A cell holds one id, or several: `a; b`, `a, b`, `a b`, or a list as a program prints it. */
function judgementsOf(relevant: Question["relevant"], builder: CollectionBuilder): Judgements {
  if (Array.isArray(relevant)) return relevant.map((id) => [id, 1]);
  if (typeof relevant !== "string") return Object.entries(relevant);
  const isKnown = (id: string): boolean => builder.textOf(id) !== undefined;
  const split = (separator: RegExp): string[] =>
    relevant
      .replace(/^\[(.*)\]$/s, "$1")
      .split(separator)
      .map((id) => id.trim().replace(/^(["'])(.*)\1$/, "$2"))
      .filter(Boolean);
  const usual = split(/[;,|\n]/);
  const ids = [[relevant], split(/[;\n]/), usual, split(/[;,|\s]/)].find((each) => each.every(isKnown)) ?? usual;
  return ids.map((id) => [id, 1]);
}

/** A user's documents and questions. Without `questionsPath` one file has both, and a record with a question is one. */
export const own = (path: string, questionsPath?: string): Dataset => ({
  format: "own",
  ordered: false,
  async *collections(remark) {
    const builder = new CollectionBuilder(remark);
    const questions: [at: string, Question][] = [];
    const pairs = new Map<string, unknown>();
    for await (const record of readRecords(path, HEADER)) {
      const [question, document] = [renamed(record, QUESTION_NAMES), renamed(record, DOCUMENT_NAMES)];
      const isQuestion = !questionsPath && !!question.fields.question;
      // A row with a question and a text says that the text answers it.
      const isPair =
        isQuestion && !!document.fields.text && [undefined, document.fields.id].includes(question.fields.relevant);
      let isRepeat = false;
      if (isPair) {
        // Several questions may come with the same text.
        const text = `${document.fields.text}`;
        document.fields.id = pairs.get(text) ?? (document.fields.id || `row-${questions.length + 1}`);
        isRepeat = pairs.has(text);
        pairs.set(text, document.fields.id);
        Object.assign(question.fields, { id: undefined, relevant: [document.fields.id] });
      }
      if (isQuestion) questions.push([record.at, parseAs(question, REQUIRED.question, questionSchema)]);
      if (isQuestion && (!isPair || isRepeat)) continue;
      const { id, title, text, date } = parseAs(document, REQUIRED.document, documentSchema);
      builder.addDocument(record.at, { id, text: titled(title, text), date });
    }
    for await (const record of questionsPath ? readRecords(questionsPath, HEADER) : []) {
      const question = renamed(record, { ...QUESTION_NAMES, question: "question query text" });
      questions.push([record.at, parseAs(question, REQUIRED.question, questionSchema)]);
    }
    if (!questions.length && !questionsPath)
      throw new UsageError(`${path} has no "question"; if the questions are in another file, add --questions FILE`);
    for (const [index, [at, { id = `q${index + 1}`, question, relevant, kind, answer }]] of questions.entries())
      builder.addQuery(at, { id, text: question, kind, answer, judgements: judgementsOf(relevant, builder) });
    yield builder.finish();
  },
});
