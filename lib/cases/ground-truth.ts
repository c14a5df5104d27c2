import { figuresIn, statesFigure } from "../checks/answers/figures.js";
import { datesIn } from "../checks/answers/short-answer.js";
import { type Corpus, expectsSupport, type Question } from "../checks/corpus.js";
import { says, sentencesOf, wording, wordsOf } from "../claims/words.js";
import { placeOf } from "../contract/document.js";
import { excerpt } from "../system/plain-text.js";

/** What is wrong with a corpus, and the document or question that it is wrong in. */
export interface Flaw {
  message: string;
  document?: number;
  question?: number;
}

/** A short answer that no agent could give. */
function shortAnswerFlaws({ documents, told = [] }: Corpus, question: Question): string[] {
  const { short_answer: short, must_not_say = [], required_label = "DIRECT" } = question;
  const texts = [...documents.flatMap(({ content, source_id, title }) => [content, source_id, title]), ...told];
  const isCopied = !!short && ["number", "date", "text"].includes(short.type) && required_label === "DIRECT";
  const isStated = (value: string): boolean =>
    texts.some(
      (text) =>
        says(text, value) ||
        datesIn(text).includes(value) ||
        (short?.type === "number" && figuresIn(value).every((each) => statesFigure(text, each))),
    );
  return (short?.values ?? []).flatMap((value) => {
    if (must_not_say.includes(value)) return `"${value}" is both the short_answer and in must_not_say`;
    return isCopied && !isStated(value)
      ? `the short_answer "${value}" is in no document and in nothing that the agent is told; if it is worked out, add "label: INFERRED"`
      : [];
  });
}

function questionFlaws(corpus: Corpus, question: Question, texts: () => string[]): string[] {
  const flaws = shortAnswerFlaws(corpus, question);
  const required = new Set(question.required_source_ids);
  for (const id of required) {
    const exists = corpus.documents.some((document) => document.source_id === id);
    if (!exists && !question.text.includes(id)) flaws.push(`the required source ${id} is not among the documents`);
  }
  if (!question.required_quote) return flaws;

  const quote = wording(question.required_quote);
  const holders = corpus.documents.filter((_, index) => texts()[index]?.includes(quote));
  const outsider = holders.find((document) => document.stored && !required.has(document.source_id));
  const shown = `the required quote "${excerpt(question.required_quote, 80)}"`;
  if (!holders.some((document) => required.has(document.source_id))) {
    flaws.push(`${shown} does not occur in a required source`);
  } else if (outsider) flaws.push(`${shown} also occurs in ${outsider.source_id}, which is not a required source`);
  return flaws;
}

/** Checks that a corpus can be stored and that its expected answers follow from its documents. */
export function groundTruthFlaws(corpus: Corpus): Flaw[] {
  const flaws: Flaw[] = [];
  const seen = new Set<string>();
  corpus.documents.forEach((document, index) => {
    const key = `${placeOf(document)} ${document.version}`;
    if (document.stored && seen.has(key)) {
      flaws.push({ document: index, message: `${document.source_id} has version ${document.version} twice` });
    }
    if (document.stored) seen.add(key);
  });
  let worded: string[] | undefined;
  const texts = (): string[] => (worded ??= corpus.documents.map((document) => wording(document.content)));
  corpus.questions.forEach((question, index) => {
    flaws.push(...questionFlaws(corpus, question, texts).map((message) => ({ question: index, message })));
  });
  return flaws;
}

const QUOTED = /(?<![\p{L}\p{N}])['"‘“«](.{10,}?)['"’”»](?![\p{L}\p{N}])/gsu;

/** A claim that is to be `supported` has to be a stored one. Nothing is promised of another wording. */
export function claimFlaws({ documents, questions }: Corpus): string[] {
  return questions.filter(expectsSupport).flatMap(({ text }) => {
    const contents = documents.map(({ content }) => content);
    const quotes = [...text.matchAll(QUOTED)].map(([, quote = ""]) => quote).filter((each) => wordsOf(each).length > 3);
    const isStored = quotes.length
      ? quotes.some((quote) => contents.some((content) => says(content, quote)))
      : contents.flatMap(sentencesOf).some((sentence) => says(text, sentence));
    return isStored ? [] : "the claim of the question is no sentence of a document; copy one into it, word for word";
  });
}
