import { no, unsure } from "../answer.js";
import { regionsOf } from "../code/regions.js";
import { sameValue } from "../code/same-value.js";
import { spacingBlind, tokensOf } from "../tokens.js";
import { contains } from "./contains.js";
import { member } from "./member.js";
import { mentions } from "./mentions.js";
import type { Probe } from "./probe.js";

const KEYWORD = /^(const|let|var|function|def|func|class|export|import|from|return|this|self|type|new)$/;

/** What the text gives to the name that a quotation assigns to, if that is plainly another value wherever it does. */
function assignedOtherwise(text: string, quotation: string): string | undefined {
  const [, name, claimed] = /^(?:(?:export|const|let|var) )*([\w$.]+ ?(?::=|[=:])) +(.+)$/.exec(quotation) ?? [];
  if (!name || !claimed) return undefined;
  const given = [...text.matchAll(new RegExp(`(?<![\\w$])${spacingBlind(name).source}(?!=)\\s*(.*?)[;,]?$`, "gm"))].map(
    ([, value = ""]) => value,
  );
  return given.every((value) => sameValue({ text: value, resolve: () => undefined }, claimed) === false)
    ? given[0]
    : undefined;
}

/** Code as someone remembers it. Unlike `contains`, it is refuted only if one of its names or literals is not there at all. */
export const quotes: Probe = {
  says: ["has the code", "does not have the code"],
  expects: "the code",
  async run(inquiry) {
    const { target } = inquiry;
    const argument = inquiry.argument.replace(/\s*(\.\.\.|…)\s*[)}\]]*;?$|[;,]$/, "");
    const exact = await contains.run({ ...inquiry, argument });
    if (exact.holds) return exact;
    const anywhere = await mentions.run({ ...inquiry, argument });
    if (anywhere.holds && /only inside a string/.test(exact.evidence)) return anywhere;
    // A line number is often a little off.
    const regions = await regionsOf({ ...inquiry, target: { ...target, lines: undefined } });
    const text = regions
      .map(({ source, start, end }) => source.text.slice(start, end))
      .join("\n")
      .replace(/(?<=\d)_(?=\d)/g, "");
    const other = assignedOtherwise(text, argument);
    if (other) return no(`${exact.evidence}; it is given ${other}`);
    if (exact.holds === undefined) return exact;
    if (anywhere.holds) return unsure(`${anywhere.evidence}; it is not in the code itself; claim "mentions"`);
    const words = new Set(text.match(/[\p{L}\p{N}_$]+/gu));
    const quoted = tokensOf(argument.replace(/(?<=\d)_(?=\d)/g, "")).flatMap((token) =>
      /^["'][\w-]+["']$/.test(token) ? token.slice(1, -1) : (token.match(/[\p{L}\p{N}_$]+/gu) ?? []),
    );
    const absent = quoted.find(
      (word) =>
        !words.has(word) &&
        !(word.includes("-") && text.includes(word)) &&
        !KEYWORD.test(word) &&
        !target.symbol.includes(word),
    );
    // Prose may write a word in other capitals. A name of the code may not.
    if (anywhere.holds === undefined && !/\p{L}\p{Lu}/u.test(absent ?? ""))
      return unsure(`${anywhere.evidence}; it is not in the code itself; claim "mentions"`);
    const isNamed = absent && absent === quoted[0] && (target.symbol.length > 0 || argument === absent);
    if (isNamed && (await member.run({ ...inquiry, argument: absent }).catch(() => undefined))?.holds)
      return unsure(`${exact.evidence}; but it has the member "${absent}"`);
    // The declaration of a constant that the target uses, or a statement that adds to the target from outside.
    const first = quoted.find((word) => !KEYWORD.test(word)) ?? "";
    const isAboutTarget = (line: string): boolean =>
      (words.has(first) && /^[\w ]+ = /.test(argument)) || tokensOf(line).includes(target.symbol.at(-1) ?? "");
    const isUsedHere = regions.some(({ source }) =>
      source.text.split("\n").some((line) => line.includes(argument) && isAboutTarget(line)),
    );
    if (isUsedHere) return unsure(`${exact.evidence}; it stands outside the target`);
    return absent
      ? no(`${exact.evidence}; "${absent}" is not in it`)
      : unsure(`${exact.evidence}; its words are all there, in another order`);
  },
};
