import { nearest } from "../input/suggest.js";

/** `undefined` is "cannot be known". */
export type Truth = boolean | undefined;

/** What a probe found about a claim's verb, before any `not` is applied. */
export interface Answer {
  holds: Truth;
  evidence: string;
  /** A caveat about the tool, for the verdict's statement. */
  method?: string;
  /** For quoted code that is nearly there: the names and literals in which it differs. */
  lacks?: string[];
}

export const yes = (evidence: string): Answer => ({ holds: true, evidence });
export const no = (evidence: string): Answer => ({ holds: false, evidence });
export const unsure = (evidence: string): Answer => ({ holds: undefined, evidence });

export const isAnswer = (value: object): value is Answer => "holds" in value;

/** The thing that a claim speaks of is not there. That refutes the claim, and does not verify its negation. */
export class Missing extends Error {}

/** Ends a probe that cannot know. */
export class Unknowable extends Error {}

/** What a lookup found; or else the probe ends, with the lookup's evidence. */
export function required<T extends object>(found: T | Answer): T {
  if (!isAnswer(found)) return found;
  throw found.holds === false ? new Missing(found.evidence) : new Unknowable(found.evidence);
}

export const anyOf = (truths: Truth[]): Truth =>
  truths.includes(true) ? true : truths.includes(undefined) ? undefined : false;

export const allOf = (truths: Truth[]): Truth =>
  truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;

/** What all say, if they say the same. */
export const agreed = (truths: Truth[]): Truth => (truths.every((each) => each === truths[0]) ? truths[0] : undefined);

/** The answer of the first place where something holds; else a doubt; else a denial. */
export const strongest = (answers: Answer[]): Answer | undefined =>
  answers.find(({ holds }) => holds) ?? answers.find(({ holds }) => holds === undefined) ?? answers[0];

/** The names that `name` may have been meant for, likeliest first. */
export function similar(name: string, names: Iterable<string>): string[] {
  const all = [...new Set(names)].filter((each) => each !== name);
  const wanted = name.toLowerCase();
  const overlaps = (each: string): boolean =>
    Math.min(each.length, name.length) > 3 && (each.includes(wanted) || wanted.includes(each));
  return [...new Set([...nearest(name, all), ...all.filter((each) => overlaps(each.toLowerCase()))])].slice(0, 5);
}

/** The end of a refutation: the nearest names, or else what there is. */
export function instead(name: string, names: Iterable<string>): string {
  const all = [...new Set(names)];
  const near = similar(name, all);
  if (near.length) return `nearest: ${near.join(", ")}`;
  if (all.length === 0) return "there are none";
  return `there are: ${all.slice(0, 12).join(", ")}${all.length > 12 ? ` and ${all.length - 12} more` : ""}`;
}
