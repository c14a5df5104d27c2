import { FILTERS } from "../cases/draws.js";
import { createValues, type Draw } from "../cases/values.js";
import { type Corpus, optionsOf, type ScriptCall } from "../checks/corpus.js";
import { CHECKS } from "../checks/script/index.js";
import { takesDocument } from "../contract/operations/index.js";
import { escapeRegExp, mapTexts } from "../input/template.js";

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
  const expected = Object.entries(call.expect).map(([name, wanted]) => [
    name,
    CHECKS[name]?.names === "documents" ? wanted : mapTexts(wanted, change),
  ]);
  const subject = takesDocument(call.operation) ? call.subject : change(call.subject);
  return {
    ...call,
    ...mapTexts(optionsOf(call), change),
    subject,
    expect: Object.fromEntries(expected),
    ...(call.or_search && { or_search: change(call.or_search) }),
  };
}

/** The same documents, questions and script, with the tokens of another repetition. */
export function withFreshTokens(corpus: Corpus, draw: Draw, cut = cutAt(corpus.tokens)): Corpus {
  const values = createValues(draw);
  const fresh = (text: string): string =>
    cut(text)
      .map((piece) => (piece.placeholder ? values.fill(`{{${piece.placeholder}}}`) : piece.text))
      .join("");
  return {
    origin: corpus.origin,
    tokens: values.tokens,
    ...mapTexts({ documents: corpus.documents, questions: corpus.questions, told: corpus.told }, fresh),
    script: corpus.script.map((calls) => calls.map((call) => mapCall(call, fresh))),
  };
}
