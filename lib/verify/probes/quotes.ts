import { closest } from "fastest-levenshtein";
import { type Answer, no, unsure } from "../answer.js";
import { regionsOf } from "../code/regions.js";
import { sameValue } from "../code/same-value.js";
import type { Region } from "../project/source.js";
import { loosePatterns, spacingBlind, tokensOf } from "../tokens.js";
import { searchCode } from "./contains.js";
import { member } from "./member.js";
import { mentions } from "./mentions.js";
import type { Inquiry, Probe } from "./probe.js";

const KEYWORD = /^(const|let|var|function|def|func|class|export|import|from|return|this|self|type|new|interface|any)$/;
const WORDS = /[\p{L}\p{N}_$]+/gu;
const LITERAL = `(-?\\d[\\w.]*|"[^"\\n]*"|'[^'\\n]*'|true|false|True|False)`;
/** A longer quotation is not compared literal by literal. */
const MOST_TOKENS = 100;

const withoutSeparators = (code: string): string => code.replace(/(?<=\d)_(?=\d)/g, "");
const differs = (text: string, claimed: string): boolean =>
  sameValue({ text, resolve: () => undefined }, claimed) === false;

/** What the text gives to the name that a quotation assigns to, if that is plainly another value wherever it does. */
function assignedOtherwise(text: string, quotation: string): string | undefined {
  const [, name, claimed] = /^(?:(?:export|const|let|var) )*([\w$.]+ ?(?::=|[=:])) +(.+)$/.exec(quotation) ?? [];
  if (!name || !claimed) return undefined;
  const given = [...text.matchAll(new RegExp(`(?<![\\w$])${spacingBlind(name).source}(?!=)\\s*(.*?)[;,]?$`, "gm"))].map(
    ([, value = ""]) => value,
  );
  return given.every((value) => differs(value, claimed)) ? given[0] : undefined;
}

/** The one literal of a quotation in whose place the text has another, with all the rest as it is quoted. */
function otherLiteral(text: string, quotation: string): { claimed: string; actual: string } | undefined {
  const parts = loosePatterns(quotation);
  const named = parts.filter(({ token }) => /^[\p{L}_$]/u.test(token) && !/^(true|false)$/i.test(token));
  if (parts.length > MOST_TOKENS || named.length === 0) return undefined;
  return parts.flatMap(({ token: claimed }, at) => {
    if (!new RegExp(`^${LITERAL}$`).test(claimed)) return [];
    const pattern = parts.map(({ before, pattern }, i) => before + (i === at ? LITERAL : pattern)).join("");
    const found = [...text.matchAll(new RegExp(`(?<![\\w$])${pattern}(?!\\s*[-+*/<])`, "g"))].map(
      ([, each = ""]) => each,
    );
    const actual = found.length ? closest(claimed, found) : undefined;
    return actual && found.every((each) => differs(each, claimed)) ? [{ claimed, actual }] : [];
  })[0];
}

/** The declaration of a constant that the target uses, or a statement that adds to the target from outside. */
function standsOutside({ argument, target }: Inquiry, regions: Region[], isFirstUsed: boolean): boolean {
  const isAboutTarget = (line: string): boolean =>
    (isFirstUsed && /^[\w ]+ = /.test(argument)) || tokensOf(line).includes(target.symbol.at(-1) ?? "");
  return regions.some(({ source }) =>
    source.text.split("\n").some((line) => line.includes(argument) && isAboutTarget(line)),
  );
}

async function explainAbsence(inquiry: Inquiry, exact: Answer): Promise<Answer> {
  const { target, argument } = inquiry;
  const anywhere = await mentions.run(inquiry);
  if (anywhere.holds && /only inside a string/.test(exact.evidence)) return anywhere;
  // A line number is often a little off.
  const regions = await regionsOf({ ...inquiry, target: { ...target, lines: undefined } });
  const text = withoutSeparators(regions.map(({ source, start, end }) => source.text.slice(start, end)).join("\n"));
  const other = assignedOtherwise(text, argument);
  if (other) return no(`${exact.evidence}; it is given ${other}`);
  const words = new Set(text.match(WORDS));
  const quoted = tokensOf(withoutSeparators(argument)).flatMap((token) =>
    /^["'][\w-]+["']$/.test(token) ? token.slice(1, -1) : (token.match(WORDS) ?? []),
  );
  const lacks = quoted.filter(
    (word) =>
      !words.has(word) &&
      !(word.includes("-") && text.includes(word)) &&
      !KEYWORD.test(word) &&
      !target.symbol.includes(word),
  );
  const [absent] = lacks;
  const swapped = anywhere.holds ? undefined : otherLiteral(text, withoutSeparators(argument));
  if (swapped)
    return { ...no(`${exact.evidence}; it has ${swapped.actual}, not ${swapped.claimed}`), lacks: [swapped.claimed] };
  if (exact.holds === undefined) return exact;
  // Prose may write a word in other capitals. A name of the code may not.
  if (anywhere.holds || (anywhere.holds === undefined && !/\p{L}\p{Lu}/u.test(absent ?? "")))
    return unsure(`${anywhere.evidence}; it is not in the code itself; claim "mentions"`);
  const isNamed = absent && absent === quoted[0] && (target.symbol.length > 0 || argument === absent);
  if (isNamed && (await member.run({ ...inquiry, argument: absent }).catch(() => undefined))?.holds)
    return unsure(`${exact.evidence}; but it has the member "${absent}"`);
  if (standsOutside(inquiry, regions, words.has(quoted.find((word) => !KEYWORD.test(word)) ?? "")))
    return unsure(`${exact.evidence}; it stands outside the target`);
  if (!absent) return unsure(`${exact.evidence}; its words are all there, in another order`);
  const refutation = no(`${exact.evidence}; it lacks ${[...new Set(lacks)].slice(0, 5).join(", ")}`);
  const isNear = lacks.length * 2 <= quoted.filter((word) => !KEYWORD.test(word)).length;
  return isNear ? { ...refutation, lacks } : refutation;
}

/** Code as someone remembers it. Unlike `contains`, it is refuted only for a name or a literal that is not there. */
export const quotes: Probe = {
  says: ["has the code", "does not have the code"],
  expects: "the code",
  async run(inquiry) {
    const quoting = { ...inquiry, argument: inquiry.argument.replace(/\s*(\.\.\.|…)\s*[)}\]]*;?$|[;,]$/, "") };
    const found = await searchCode(quoting, true);
    return found.holds ? found : explainAbsence(quoting, found);
  },
};
