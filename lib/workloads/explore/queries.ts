import type { Capabilities } from "../../contract/adapter.js";
import { RESERVED } from "./fragments.js";
import type { Sampler } from "./sampler.js";
import { type Draft, sentenceOf, variantOf } from "./texts.js";

/** What an engine may take for syntax. "§" is a token of the text. */
const SYNTAX = [
  ...[
    '"§',
    "§'s",
    "(§",
    "§)",
    "[§",
    "§\\",
    "§*",
    "*§",
    "§?",
    "§%",
    "§_",
    "§|",
    "§|.*",
    "§ | ",
    "§:",
    "§: a",
    "a:§",
    "§ -",
    "-§",
  ],
  ...[
    "§^2",
    "§~",
    "+§",
    "§ & ",
    "{§}",
    "$§",
    "#§",
    "@§",
    "§/",
    "§.",
    "§,",
    "§;",
    "§=",
    "<§>",
    "§!",
    " § ",
    "§\n",
    "`§",
  ],
];

export const withSyntax = (sampler: Sampler, token: string): string => sampler.deal(SYNTAX).replace("§", token);

export function queryAbout(
  sampler: Sampler,
  { content, queries, facts }: Draft,
  odd: boolean,
  { keywords, limits }: Capabilities,
): string {
  const [word, most] = [sampler.pick(queries), limits.max_query ?? 2000];
  const query = sampler.weighted<() => string>([
    [10, () => word],
    [3, () => facts[0].subject],
    [1.5, () => (word.includes(" ") ? word : word.toUpperCase())],
    [1, () => sentenceOf(sampler.pick(facts))],
    [keywords ? 0.5 : 15, () => content.trim()],
    [0.7, () => sampler.token()],
    [odd ? 8 : 0.5, () => withSyntax(sampler, sampler.pick([facts[0].subject, sampler.token()]))],
    [odd ? 1 : 0, () => sampler.shuffled([facts[0].subject, sampler.pick(RESERVED)]).join(" ")],
  ])();
  return query.length <= most ? query : facts[0].subject;
}

export function claimAbout(sampler: Sampler, { facts, queries }: Draft, odd: boolean): string {
  const fact = sampler.pick(facts);
  const [stated, changed] = [sentenceOf(fact), (): string => sentenceOf(variantOf(sampler, fact))];
  const neighbour = facts.find((each) => each !== fact && each.form === fact.form);
  return sampler.weighted<() => string>([
    [6, () => stated],
    [4, changed],
    [neighbour ? 4 : 0, () => sentenceOf({ ...fact, value: `${neighbour?.value}` })],
    [0.5, () => sentenceOf({ ...fact, subject: sampler.token() })],
    [2, () => sentenceOf(fact, true)],
    [1, () => sampler.shuffled([stated, changed()]).join(" ")],
    [1, () => (/^\d\d+$/.test(fact.value) ? stated.slice(0, stated.lastIndexOf(fact.value) + 1) : stated)],
    [1, () => `${sampler.token()} ${sampler.token()}.`],
    [odd ? 4 : 0, () => sampler.pick([sampler.pick(queries), withSyntax(sampler, fact.subject)])],
  ])();
}
