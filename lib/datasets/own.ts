import { z } from "zod";
import type { Judgements } from "../checks/retrieval/metrics.js";
import { UsageError } from "../input/errors.js";
import { type FileRecord, type Header, parseRecord, readRecords } from "../input/records.js";
import { CollectionBuilder, type Dataset, idSchema, textual, titled } from "./collection.js";

/** For each field, the names that it may have in a file, without case, spaces or punctuation. The first that is there counts. */
const DOCUMENT_NAMES = {
  id: "id docid documentid sourceid",
  title: "title",
  text: "text content body document memory",
  date: "date",
};
const QUESTION_NAMES = {
  id: "questionid queryid qid id",
  question: "question query",
  relevant:
    "relevant relevantids relevantid relevantdocs relevantdocids relevantdocuments docids documentids sourceids documents sources evidence docid documentid sourceid",
  kind: "kind category type",
  answer: "answer",
};

const plainName = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

const KNOWN = new Set([DOCUMENT_NAMES, QUESTION_NAMES].flatMap(Object.values).flatMap((names) => names.split(" ")));

const HEADER: Header = {
  known: (cells) => cells.filter((cell) => KNOWN.has(plainName(cell))).length,
  needs: 'the columns "id" and "text" for documents, or "question" and "relevant" for questions',
};

function renamed({ at, fields }: FileRecord, names: Record<string, string>): FileRecord {
  const values = new Map(Object.entries(fields).map(([name, value]) => [plainName(name), value]));
  const entries = Object.entries(names).map(([field, choices]) => {
    const given = choices.split(" ").flatMap((name) => (values.get(name) == null ? [] : [values.get(name)]));
    return [field, given.find((value) => value !== "") ?? given[0]];
  });
  return { at, fields: Object.fromEntries(entries) };
}

const optional = textual.optional().transform((text) => text || undefined);

const documentSchema = z.object({ id: idSchema, title: optional, text: textual, date: optional });

const questionSchema = z.object({
  id: optional,
  question: textual,
  relevant: z.union([textual, z.array(idSchema), z.record(z.string(), z.int())]),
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
    for await (const record of readRecords(path, HEADER)) {
      const [question, document] = [renamed(record, QUESTION_NAMES), renamed(record, DOCUMENT_NAMES)];
      const isQuestion = !questionsPath && !!question.fields.question;
      // A row with a question and a text says that the text answers it.
      const isPair = isQuestion && !!document.fields.text && question.fields.relevant === undefined;
      if (isPair) {
        document.fields.id ||= `row-${questions.length + 1}`;
        Object.assign(question.fields, { id: undefined, relevant: [document.fields.id] });
      }
      if (isQuestion) questions.push([record.at, parseRecord(question, questionSchema)]);
      if (isQuestion && !isPair) continue;
      const { id, title, text, date } = parseRecord(document, documentSchema);
      builder.addDocument(record.at, { id, text: titled(title, text), date });
    }
    for await (const record of questionsPath ? readRecords(questionsPath, HEADER) : []) {
      const question = renamed(record, { ...QUESTION_NAMES, question: "question query text" });
      questions.push([record.at, parseRecord(question, questionSchema)]);
    }
    if (!questions.length && !questionsPath)
      throw new UsageError(`${path} has no "question"; if the questions are in another file, add --questions FILE`);
    for (const [index, [at, { id = `q${index + 1}`, question, relevant, kind, answer }]] of questions.entries())
      builder.addQuery(at, { id, text: question, kind, answer, judgements: judgementsOf(relevant, builder) });
    yield builder.finish();
  },
});
