import type { Limits } from "../../../contract/adapter.js";
import { type Candidate, type Hints, isNamespace, type Slot } from "./candidate.js";
import { wordsOf } from "./clues.js";

// What to try next after a refusal, from the error's words and the tool's schema.

const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, value = ""]) => value);

/** The values that a text offers, as in `must be one of: a, b` or `'global' or 'local'`. */
function choicesIn(text: string): string[] {
  const lists = captured(
    text,
    /(?:one of|(?:allowed|valid|available|supported)[\w ]{0,20}(?::|are)|must be:)\W*([^\n.;)\]]+)/gi,
  );
  const listed = lists.flatMap((list) => list.split(/[,|]|\bor\b/)).map((each) => each.replace(/^\W+|\W+$/g, ""));
  return [...listed, ...captured(text, /["'`]([\w-]{2,40})["'`](?!:)/g)].filter((each) => /^[\w-]+$/.test(each));
}

function valuesFor({ name, schema, required, role }: Slot, error: string, listed: string[]): (string | null)[] {
  const text = `${error}\n${schema.description ?? ""}\n${schema.pattern ?? ""}`;
  const omit = required || role === "text0" ? [] : [null];
  if (role === "source_id")
    return [...captured(text, /(\.(?:md|txt|json))\b/g).map((extension) => `{}${extension}`), ...omit];
  if (role && role !== "namespace") return omit;
  const prefixes = captured(text, /\b([a-z]+:)(?=[<{[*$.\w"'`])/g).map((prefix) => `${prefix}{}`);
  const examples = [schema.enum ?? [], schema.examples ?? []].flat().map(String);
  const offered = [
    ...(isNamespace(name) ? listed : []),
    ...examples,
    ...choicesIn(text).filter((each) => each !== name),
  ];
  return [...prefixes.slice(0, 2), ...(role ? omit : []), ...offered.slice(0, 4), ...(role || required ? [] : ["{}"])];
}

/** Other values for the arguments that an error names, or else for those that were guessed. `listed` are the server's own namespaces. */
export function repairsOf({ slots, guessed }: Candidate, hints: Hints, error: string, listed: string[]): Hints[] {
  const free = slots.filter(({ name }) => !Object.hasOwn(hints.given, name));
  const named = free.filter(({ name }) => ` ${wordsOf(error)} `.includes(` ${wordsOf(name)} `));
  const unsure = free.filter(
    ({ name, role }) => role === "namespace" || role === "source_id" || guessed.includes(name),
  );
  const isAboutArguments =
    named.length > 0 || /invalid|must|not found|not exist|unknown|requir|no such|expect/i.test(error);
  return [...new Set(isAboutArguments ? [...named, ...unsure] : [])].flatMap((slot) =>
    [...new Set(valuesFor(slot, error, listed))].map((value) => ({
      ...hints,
      learnt: { ...hints.learnt, [slot.name]: value },
    })),
  );
}

/** The limits on lengths that an error states. */
export function limitsIn(error: string): Limits {
  const limits = error.split(/[;\n]|",|\. /).flatMap((sentence) => {
    if (!/char|length|long|short/i.test(sentence)) return [];
    const field = /title/i.test(sentence) ? "title" : "content";
    const [, from, to] = /(\d+)\s*(?:-|to|and)\s*(\d+)/.exec(sentence) ?? [];
    const least = from ?? /(?:at least|min\w*|>=)\D{0,20}(\d+)/i.exec(sentence)?.[1];
    const most = to ?? /(?:at most|max\w*|exceed\w*|more than|<=)\D{0,20}(\d+)/i.exec(sentence)?.[1];
    return [
      [`min_${field}`, Number(least)],
      [`max_${field}`, Number(most)],
    ].filter(([, value]) => value);
  });
  return Object.fromEntries(limits);
}

/** Optional arguments that may make a read's reply fuller or easier to read, or its search work: one more in each. */
export function variantsOf({ slots }: Candidate, hints: Hints): Hints[] {
  const free = slots.filter(({ name, role, required }) => !role && !required && !Object.hasOwn(hints.given, name));
  const learnt = (entries: [string, string | null][]): Hints => ({
    ...hints,
    learnt: { ...hints.learnt, ...Object.fromEntries(entries) },
  });
  const json = free.flatMap(({ name, schema }): [string, string][] =>
    /format/i.test(name) && /json/i.test(`${schema.enum ?? schema.description}`) ? [[name, "json"]] : [],
  );
  const fuller = free.flatMap(({ name, schema }): [string, string][] =>
    schema.type === "boolean" && /^(include (content|metadata|text|body)|full|verbose|detail)/.test(wordsOf(name))
      ? [[name, "true"]]
      : [],
  );
  const modes = free.flatMap(({ name, schema }) =>
    /^(search type|(search )?mode|detail( level)?)$/.test(wordsOf(name))
      ? [schema.enum ?? ["text"]]
          .flat()
          .slice(0, 4)
          .map((value): [string, string] => [name, `${value}`])
      : [],
  );
  const unscoped = slots.flatMap(({ name, role, required }): [string, null][] =>
    role === "namespace" && !required ? [[name, null]] : [],
  );
  return [
    learnt(json),
    ...[...fuller, ...modes, ...unscoped].map((entry) => learnt([...json, entry])),
    ...(json.length ? [hints] : []),
  ];
}
