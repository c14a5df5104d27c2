import { distance } from "fastest-levenshtein";
import { type Answer, no, unsure, yes } from "../answer.js";
import { guessComments } from "../code/guess-comments.js";
import { grammarOf, type Inert } from "../code/language.js";
import { languageOf } from "../code/load-language.js";
import { regionsOf } from "../code/regions.js";
import { PLAIN_SEARCH } from "../code/subject.js";
import { cite, type Region } from "../project/source.js";
import { oneLine, spacingBlind, spellingBlind, tokensOf } from "../tokens.js";
import type { Inquiry, Probe } from "./probe.js";
import { searchRegions } from "./search-regions.js";

/** Scripts that put spaces between words. In the others, any cut may be a word's end. */
const LETTER = "[\\w$\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}]";
const JOINED = new RegExp(`${LETTER}\0${LETTER}|\\d\0\\.\\d|\\d\\.\0\\d|[=!<>+*/%|&?-]\0=|=\0[=>]`, "u");

/** Whether `at` cuts a name, a number or an operator in two. */
const cuts = (text: string, at: number): boolean =>
  JOINED.test(`${text.slice(Math.max(0, at - 2), at)}\0${text.slice(at, at + 2)}`);

/** Whether a match starts inside a comment or literal and takes in neither of its delimiters. */
function isBuried({ start, end, kind }: Inert, text: string, from: number, to: number): boolean {
  if (kind === "markup") return from >= start && to <= end;
  if (from <= start || (kind === "line" ? from : to) >= end) return false;
  // `// note` is found with its delimiter in `/// note`.
  return !(kind === "line" && /^(\/+|#+)$/.test(text.slice(start, from + 1)) && /^(\/\/|#)/.test(text.slice(from, to)));
}

const isComment = (text: string, { start, kind }: Inert): boolean => kind === "line" || text.startsWith("/*", start);

async function search(region: Region, text: string, onLines: boolean, loosely = false): Promise<Answer | undefined> {
  const { source, start, end } = region;
  if (source.lossy && /[^\0-\x7f]/.test(text)) return unsure(`${source.name} is not Unicode text; save it as UTF-8`);
  const pattern = (loosely ? spellingBlind : spacingBlind)(text);
  pattern.lastIndex = start;
  let inert: Inert[] | undefined;
  let doubt: Answer | undefined;
  let denial: Answer | undefined;
  for (let match = pattern.exec(source.text); match && match.index < end; match = pattern.exec(source.text)) {
    const [from, to] = [match.index, match.index + match[0].length];
    pattern.lastIndex = from + 1;
    // What starts on the named line may run on to the next.
    if (to > end && !onLines) break;
    inert ??= (await languageOf(source.path))?.inert(source) ?? guessComments(source);
    const around = inert.find((each) => isBuried(each, source.text, from, to));
    if (around?.kind === "markup") doubt ??= unsure(`${cite(source, from)}; it is text in markup, not code`);
    else if (around && !grammarOf(source.path))
      doubt ??= unsure(`${cite(source, from)}; this looks like a comment; claim "mentions" instead`);
    else if (around && isComment(source.text, around))
      denial ??= no(`${cite(source, from)}; it occurs only inside a comment`);
    else if (around)
      doubt ??= unsure(`${cite(source, from)}; it occurs only inside a string; claim "mentions" instead`);
    else if (!cuts(source.text, from) && !cuts(source.text, to)) return yes(cite(source, from));
    else doubt ??= unsure(`${cite(source, from)}; it occurs only as part of a longer name, number or operator`);
  }
  return doubt ?? denial;
}

/** The line that has most of the text's words, and of those the one most like it. */
export function nearestLine(regions: [Region, ...Region[]], text: string): string {
  const words = [...new Set(tokensOf(text.toLowerCase().replace(/["'`]/g, " ")))].filter((word) => word.length > 1);
  const wanted = oneLine(text).slice(0, 200);
  let best = { shared: -1, edits: 0, evidence: (): string => cite(regions[0].source, regions[0].start) };
  for (const { source, start, end } of regions) {
    for (const { 0: line, index } of source.text.slice(start, end).matchAll(/\S.*|^$/g)) {
      const lower = line.toLowerCase();
      const shared = words.reduce((sum, word) => sum + (lower.includes(word) ? word.length : 0), 0);
      if (shared < best.shared) continue;
      const shown = line.slice(0, 200);
      const edits = distance(wanted, shown) - Math.max(0, shown.length - wanted.length);
      if (shared > best.shared || edits < best.edits)
        best = { shared, edits, evidence: () => cite(source, start + index) };
    }
  }
  return best.evidence();
}

/** `isTolerant` takes another spelling of the same code for the code itself. Otherwise that leaves a doubt. */
export async function searchCode(inquiry: Inquiry, isTolerant: boolean): Promise<Answer> {
  const { argument, target } = inquiry;
  const regions = await regionsOf(inquiry);
  const isCode = ({ source }: Region): boolean => grammarOf(source.path) !== undefined;
  const hasCode = regions.some(isCode);
  const onLines = target.lines !== undefined;
  const found = await searchRegions(regions, async (region) => {
    const exact = await search(region, argument, onLines);
    const loose = exact?.holds ? undefined : await search(region, argument, onLines, true);
    if (loose?.holds && !isTolerant)
      return unsure(`${loose.evidence}; it differs only in spelling, such as quotes, a closing comma or a type`);
    const best = loose?.holds ? loose : exact;
    // In a folder of code, a README or the claims file itself may hold the text.
    return best?.holds && hasCode && !isCode(region) ? unsure(`${best.evidence}; this file is not read as code`) : best;
  });
  const answer = found ?? no(`${nearestLine(regions, argument)}; the text does not occur, and this line is nearest`);
  return hasCode ? answer : { ...answer, method: PLAIN_SEARCH };
}

export const contains: Probe = {
  says: ["contains", "does not contain"],
  expects: "the text",
  run: (inquiry) => searchCode(inquiry, false),
};
