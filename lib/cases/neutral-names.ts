import type { Corpus } from "../checks/corpus.js";
import { escapeRegExp, fillFrom, mapTexts } from "../input/template.js";
import { CANARY_ALPHABET, pick, randomFrom } from "./draws.js";
import type { CaseDefinition } from "./schema.js";
import type { Draw } from "./values.js";

/** The ids that are a case's own choice, or that one of its prompts relies on. */
function fixedIds(
  testCase: CaseDefinition,
  { documents, questions, origin, tokens }: Corpus,
  rep: number,
): Set<string> {
  const { execution_instructions, judge_instructions, test_id, schema_version } = testCase;
  const values = { RUN: tokens.RUN, REP: `${rep}`, TEST_ID: test_id };
  const prompts = fillFrom(`${execution_instructions}\n${judge_instructions}`, values);
  const ids = documents.map(({ source_id }) => source_id);
  // A generated question that names an id may be about how the ids resemble each other.
  const keepsAll = schema_version === "1.0" || questions.some(({ text }) => ids.some((id) => text.includes(id)));
  const defaults = testCase.documents.some(({ source_id }) => source_id !== undefined)
    ? []
    : documents.map(({ label }) => `KB-${tokens.RUN}-${test_id}-${label}`);
  return new Set(ids.filter((id) => prompts.includes(id) || (origin === "model" ? keepsAll : !defaults.includes(id))));
}

/**
 * A corpus for an agent. It has no script, and no ids or default titles that are made of labels, since `…-LATEST` would
 * give the answer away.
 */
export function withNeutralNames(testCase: CaseDefinition, corpus: Corpus, { seed, test_id, rep }: Draw): Corpus {
  const random = randomFrom(JSON.stringify([seed, test_id, rep, "names"]));
  const ids = [...new Set(corpus.documents.map(({ source_id }) => source_id))];
  const codes = new Set<string>();
  while (codes.size < ids.length) codes.add(Array.from({ length: 4 }, () => pick(random, CANARY_ALPHABET)).join(""));
  const codeOf = new Map([...codes].map((code, index) => [ids[index], code]));

  const fixed = fixedIds(testCase, corpus, rep);
  const longestFirst = ids.toSorted((a, b) => b.length - a.length);
  const anyId = new RegExp(`(?:${longestFirst.map(escapeRegExp).join("|") || "(?!)"})(?![A-Za-z\\d])`, "g");
  const rename = (text: string): string =>
    text.replace(anyId, (id) => (fixed.has(id) ? id : `KB-${corpus.tokens.RUN}-${test_id}-${codeOf.get(id)}`));
  const documents = corpus.documents.map((each) =>
    each.title === `Note ${each.label}` ? { ...each, title: `Note ${codeOf.get(each.source_id)}` } : each,
  );
  return { ...corpus, script: [], ...mapTexts({ documents, questions: corpus.questions, told: corpus.told }, rename) };
}
