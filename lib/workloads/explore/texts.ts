import { DRAWS } from "../../cases/draws.js";
import type { Limits } from "../../contract/adapter.js";
import { paddingFor } from "../../contract/fit.js";
import { type FAMILIES, FORMATS, INVISIBLE, SPACING } from "./fragments.js";
import type { Sampler } from "./sampler.js";

/** A plain statement about a token, which can be verified, denied and reworded. */
export interface Fact {
  subject: string;
  /** A number, or another token. */
  value: string;
  negated: boolean;
  form: number;
}

/** A document's text, with what can be asked about it. */
export interface Draft {
  content: string;
  /** The first has the token that tells it from all texts but its own variants. */
  facts: [Fact, ...Fact[]];
  /** Its tokens, and passages around them. */
  queries: string[];
}

/** Each with a word and its synonym. The last two relate two tokens. */
const FORMS = [
  "Barge § is loaded|filled with § crates.",
  "Cellar § is stocked|supplied with § bottles.",
  "Meter § is showing|displaying about § units.",
  "Ticket § is waiting|queued for § minutes.",
  "Wagon § is parked|standing right behind § today.",
  "Agent § is reporting|answering directly to §.",
];
const RELATIONS = 2;

export function sentenceOf({ subject, value, negated, form }: Fact, reworded = false): string {
  const sentence = `${FORMS[form]}`.replace(/(\w+)\|(\w+)/, reworded ? "$2" : "$1");
  return sentence
    .replace("§", subject)
    .replace("§", value)
    .replace(" is ", negated ? " is not " : " is ");
}

const isRelation = (form: number): boolean => form >= FORMS.length - RELATIONS;

function factOf(sampler: Sampler, form = sampler.below(FORMS.length)): Fact {
  const whole = `${sampler.between(11, 9999)}`;
  const number = sampler.chance(0.7)
    ? whole
    : sampler.pick([`-${whole}`, `${whole}.5`, `0.${whole}1`, `${whole}000000001`, `${whole} million`]);
  return {
    subject: sampler.token(),
    value: isRelation(form) ? sampler.token() : number,
    negated: sampler.chance(0.15),
    form,
  };
}

/** A statement that differs from another in one fact. */
export function variantOf(sampler: Sampler, fact: Fact): Fact {
  const { subject, value, negated, form } = fact;
  const [figure = "", scale] = value.split(" ");
  const numbers = [
    value.replace(figure, `${figure}7`),
    `${Math.abs(Number.parseInt(value, 10) % 1000) + 1}`,
    value.startsWith("-") ? value.slice(1) : `-${value}`,
    scale ? figure : `${figure} ${sampler.pick(["thousand", "million"])}`,
  ];
  const values = isRelation(form)
    ? [{ subject: value, value: subject }, { value: sampler.token() }]
    : numbers.map((other) => ({ value: other }));
  return { ...fact, ...sampler.pick([{ negated: !negated }, ...values]) };
}

/** How the texts of one history are made. */
export interface Style {
  /** The share of texts with fragments in them, and of long ones. */
  odd: number;
  long: number;
  families: typeof FAMILIES;
  /** Tokens that many texts share. */
  topics: string[];
  /** The ids that a text may mention. */
  ids: string[];
}

const SCRIPTS = ["accented", "cyrillic", "greek", "arabic", "devanagari", "han", "han", "hangul", "digits", "", ""];
const SURROUNDINGS = ["§", "§", "(§)", "“§”", "§,", "a/§/b", "x-§", "§-x", "#§", "*§*", '"§"', "§?"];

/** Lengths at which something is often cut: powers of two and round numbers. */
const BORDERS = [80, 100, 128, 200, 256, 300, 400, 500, 512, 800, 1000, 1024, 1500, 2000, 2048, 3000, 4096, 5000, 8192];
const FAR_BORDERS = [10_000, 16_384, 32_768, 65_536, 100_000];

function fillerOf(sampler: Sampler, length: number): string {
  const unit = sampler.chance(length > 10_000 ? 0.4 : 0.7)
    ? `${DRAWS.filler?.(sampler.below, `${Math.min(length + 2, 600)}`)}${sampler.pick([" ", " ", "\n", "\n\n"])}`
    : sampler.pick(["仓库周三关闭。", "склад закрыт ", "🎉🚀", "é🎉 ", "倉庫は 休み ", "x", "a line\n", "word "]);
  return "".padEnd(length, unit).replace(/\p{Cs}$/u, " ");
}

/** Puts a fragment's tokens and ids in, and notes what could be searched for. */
function filled(sampler: Sampler, { ids }: Style, fragment: string, queries: string[]): string {
  const tokens: string[] = [];
  const text = fragment.replace(/[§¶]/g, (sign) =>
    sign === "¶" ? sampler.pick(ids) : (tokens[tokens.push(sampler.token()) - 1] as string),
  );
  if (tokens.length) queries.push(text.length < 100 && sampler.chance(0.5) ? text.trim() : sampler.pick(tokens));
  return text;
}

/** A token in another script, or in a place where it is harder to find. */
function hiddenToken(sampler: Sampler, queries: string[]): string {
  const script = sampler.deal(SCRIPTS);
  const token = sampler.token(script);
  queries.push(token);
  if (script === "han") return `这座名叫${token}的桥。`;
  return sampler.deal(SURROUNDINGS).replace("§", sampler.chance(0.4) ? token.toUpperCase() : token);
}

function oddParts(sampler: Sampler, style: Style, queries: string[]): string[] {
  const fragment = (): string => filled(sampler, style, sampler.deal(style.families)(sampler), queries);
  return [
    ...sampler.times(sampler.pick([1, 4, 10, 20, 40]), fragment),
    ...sampler.times(sampler.below(3), () => hiddenToken(sampler, queries)),
  ];
}

/** Makes a text long, with a token across a border, and a statement and a further token at its end. */
function lengthened(sampler: Sampler, start: string, facts: Fact[], queries: string[], most: number): string {
  const border = Math.min(most - 300, sampler.deal(sampler.chance(0.2) ? FAR_BORDERS : BORDERS));
  const [across, last] = [sampler.token(), factOf(sampler)];
  const gap = Math.max(0, border - start.length - sampler.between(3, 13));
  const head = `${start} ${fillerOf(sampler, gap)} ${across} `;
  const tail = ` More follows here. ${sentenceOf(last)}${sampler.chance(0.4) ? ` See ${facts[0]?.subject} again.` : ""}`;
  facts.push(last);
  // Each search may bring it back whole, so it is asked for by few words.
  queries.splice(border > 5000 ? 1 : queries.length, queries.length, across, last.subject);
  return (
    head +
    fillerOf(sampler, Math.max(0, Math.min(sampler.pick([50, 600, 2500]), most - head.length - tail.length))) +
    tail
  );
}

export function draftOf(sampler: Sampler, style: Style, limits: Limits): Draft {
  const { max_content: most = Number.POSITIVE_INFINITY } = limits;
  const first = factOf(sampler);
  const facts: Draft["facts"] = [
    first,
    ...sampler.times(sampler.pick([0, 0, 1]), () => factOf(sampler, sampler.chance(0.7) ? first.form : undefined)),
  ];
  const isLong = sampler.chance(style.long);
  // Every search for a topic would bring a long text back whole.
  const topics = style.topics.filter(() => sampler.chance(isLong ? 0.1 : 0.55));
  const queries = [...facts.map(({ subject }) => subject), ...topics];
  const sentences = facts.map((fact) => sentenceOf(fact));
  if (topics.length) sentences.push(`Filed under ${topics.join(" ")}.`);
  if (topics.length > 1) queries.push(topics.slice(0, 2).join(" "));
  // A text with fewer topics is no shorter for that, so that length does not decide its rank.
  if (topics.length && topics.length < style.topics.length) sentences.push("It was seen by the morning crew.");

  let content = sentences.join(" ");
  if (sampler.chance(style.odd)) {
    const gap = (): string => (sampler.chance(0.65) ? " " : sampler.pick(SPACING));
    const edge = (): string =>
      sampler.chance(0.75) ? "" : sampler.pick(sampler.chance(0.7) ? [" ", ...SPACING] : INVISIBLE);
    const parts = sampler.shuffled([content, ...oddParts(sampler, style, queries)]);
    content = parts.reduce((text, part) => text + gap() + part);
    if (sampler.chance(0.2)) content = filled(sampler, style, sampler.deal(FORMATS)(content), queries);
    content = edge() + content + edge();
  }
  if (isLong && most > content.length + 400) content = lengthened(sampler, content, facts, queries, most);
  content += paddingFor([{ content }], limits);
  if (content.length <= most) return { content, facts, queries };
  const plain = sentenceOf(first);
  return { content: plain + paddingFor([{ content: plain }], limits), facts: [first], queries: [first.subject] };
}

/** The same text but for one fact, which may stand far from its start. */
export function twinOf(sampler: Sampler, draft: Draft, { max_content = Number.POSITIVE_INFINITY }: Limits): Draft {
  const index = sampler.below(draft.facts.length);
  const fact = draft.facts[index] as Fact;
  const other = variantOf(sampler, fact);
  const content = draft.content.replace(sentenceOf(fact), sentenceOf(other));
  const facts = draft.facts.with(index, other) as Draft["facts"];
  return content.length > max_content ? draft : { ...draft, content, facts };
}
