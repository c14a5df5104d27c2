import { type Corpus, type ScriptCall, takesDocument } from "../cases/corpus.js";
import { FILTERS } from "../cases/draws.js";
import { createValues, type Draw } from "../cases/values.js";
import { escapeRegExp } from "../input/template.js";

/** A stretch of a text. One that is a fresh token has the `placeholder` that gives it: `canary.b|upper`. */
export interface Piece {
  text: string;
  placeholder?: string;
}

/** Cuts a text into its tokens and what stands between them. */
export type Cut = (text: string) => Piece[];

/** A corpus does not list a token that a model wrote in capitals, or that went through a filter inside a variable. */
function formsOf(tokens: Corpus["tokens"]): Map<string, string> {
  const forms = new Map(Object.entries(tokens).map(([placeholder, token]) => [token, placeholder]));
  for (const filters of [Object.entries(FILTERS), Object.entries(FILTERS).filter(([name]) => name === "upper")]) {
    for (const [token, placeholder] of [...forms]) {
      for (const [name, apply] of filters) {
        const form = apply(token);
        if (form.length >= token.length && !forms.has(form)) forms.set(form, `${placeholder}|${name}`);
      }
    }
  }
  return forms;
}

/** Thousands of tokens share a few openings and lengths, so a text is searched for those and not for each token. */
export function cutAt(tokens: Corpus["tokens"]): Cut {
  const forms = formsOf(tokens);
  const openings = [...new Set([...forms.keys()].map((form) => escapeRegExp(form.slice(0, 2))))];
  const opening = new RegExp(`(?=${openings.join("|")})`, "g");
  const lengths = [...new Set([...forms.keys()].map((form) => form.length))].sort((a, b) => b - a);
  return (text) => {
    const pieces: Piece[] = [];
    let from = 0;
    for (const { index } of text.matchAll(opening)) {
      const token = lengths.map((length) => text.slice(index, index + length)).find((each) => forms.has(each));
      if (index < from || !token) continue;
      pieces.push({ text: text.slice(from, index) }, { text: token, placeholder: forms.get(token) });
      from = index + token.length;
    }
    return [...pieces, { text: text.slice(from) }];
  };
}

export const tokensIn = (text: string, cut: Cut): string[] =>
  cut(text).flatMap(({ placeholder }) => placeholder?.split("|")[0] ?? []);

/** A call with `change` applied to each of its texts. Labels are not texts. */
export function mapCall(call: ScriptCall, change: (text: string) => string): ScriptCall {
  const expect = { ...call.expect };
  for (const check of ["contains", "lacks"] as const) if (expect[check]) expect[check] = expect[check].map(change);
  const subject = takesDocument(call.operation) ? call.subject : change(call.subject);
  return { ...call, subject, expect, ...(call.or_search && { or_search: change(call.or_search) }) };
}

/** The same documents, questions and script, with the tokens of another repetition. */
export function withFreshTokens(corpus: Corpus, draw: Draw): Corpus {
  const cut = cutAt(corpus.tokens);
  const values = createValues(draw);
  const fresh = (text: string): string =>
    cut(text)
      .map((piece) => (piece.placeholder ? values.fill(`{{${piece.placeholder}}}`) : piece.text))
      .join("");
  return {
    origin: corpus.origin,
    tokens: values.tokens,
    documents: corpus.documents.map((document) => ({
      ...document,
      source_id: fresh(document.source_id),
      title: fresh(document.title),
      content: fresh(document.content),
    })),
    questions: corpus.questions.map((question) => ({
      ...question,
      text: fresh(question.text),
      correct_answer: fresh(question.correct_answer),
      required_source_ids: question.required_source_ids.map(fresh),
      required_quote: question.required_quote && fresh(question.required_quote),
      must_say: question.must_say.map(fresh),
      notes: question.notes && fresh(question.notes),
    })),
    script: corpus.script.map((calls) => calls.map((call) => mapCall(call, fresh))),
  };
}
