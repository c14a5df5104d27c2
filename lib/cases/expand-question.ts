import { SHORT_ANSWERS } from "../checks/answers/short-answer.js";
import { optionNames, type Question, type ShortAnswer } from "../checks/corpus.js";
import type { Document } from "../contract/document.js";
import { OPERATION_NAMES, OPERATIONS } from "../contract/operations/index.js";
import { suggest } from "../input/suggest.js";
import type { QuestionTemplate } from "./schema.js";
import type { Values } from "./values.js";

function shortAnswerOf({ short_answer: short, refuse }: QuestionTemplate, { fill }: Values): ShortAnswer | undefined {
  if (!short) return undefined;
  const { type } = short;
  const values = [short.value ?? []].flat().map((value) => fill(`${value}`));
  const choices = short.choices?.map((choice) => fill(choice));
  if (refuse === values.length > 0)
    throw new Error('a short_answer needs a "value", unless the question has "refuse: true", and then it takes none');
  if (type === "choice" && !choices) throw new Error('a short_answer of the type choice needs "choices"');
  if (type !== "choice" && choices) throw new Error('"choices" go only with the type choice');
  for (const value of values) {
    const wanted = SHORT_ANSWERS[type].flaw?.(value, choices ?? []);
    if (wanted) throw new Error(`the short_answer "${value}" has to be ${wanted}`);
  }
  return { type, values, ...(choices && { choices }) };
}

function callsOf({ must_call }: QuestionTemplate): Question["must_call"] {
  const tools = OPERATION_NAMES.map((operation) => OPERATIONS[operation].tool);
  const unknown = Object.keys(must_call ?? {}).find((tool) => !tools.includes(tool));
  if (unknown) throw new Error(`must_call cannot name "${unknown}"; ${suggest(unknown, tools)}`);
  const calls = OPERATION_NAMES.flatMap((operation) => {
    const { tool, args: schema } = OPERATIONS[operation];
    const args = must_call?.[tool];
    for (const [name, value] of Object.entries(args ?? {})) {
      const options = optionNames(operation);
      if (!options.includes(name))
        throw new Error(`must_call cannot give ${tool} "${name}"; ${suggest(name, options)}`);
      if (!schema.shape[name].safeParse(value).success) throw new Error(`${tool} does not take ${name}: ${value}`);
    }
    return args ? [[operation, args]] : [];
  });
  return must_call && Object.fromEntries(calls);
}

/** Fills a question's templates. `sources` are the documents that it names. */
export function expandQuestion(template: QuestionTemplate, sources: Document[], values: Values): Question {
  const answer = values.fill(template.answer);
  // A right "no" or a right name need not repeat the figures around it.
  const asksFigure = (template.short_answer?.type ?? "number") === "number";
  const drawn = (answer.match(/(?<![\w-])\d{3,}(?![\w-])/g) ?? []).filter((number) => values.numbers.has(number));
  return {
    text: values.fill(template.ask),
    correct_answer: answer,
    required_source_ids: [...new Set(sources.map((document) => document.source_id))],
    required_quote: template.quote && values.fill(template.quote),
    required_label: template.label,
    must_refuse: template.refuse,
    must_say: template.must_say?.map((text) => values.fill(text)) ?? (asksFigure ? drawn : []),
    must_not_say: template.must_not_say?.map((text) => values.fill(text)),
    short_answer: shortAnswerOf(template, values),
    must_call: callsOf(template),
    notes: template.notes && values.fill(template.notes),
  };
}
