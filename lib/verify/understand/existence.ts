// Sentences that say, or take for granted, that the target itself is there.
import { basename } from "node:path";
import { escapeRegExp } from "../../input/template.js";
import type { Target } from "../target.js";
import { type Context, check, complete, type Reading } from "./check.js";
import { DENIAL, HEDGE, oneOf, partsOfNames, toWords } from "./words.js";

const THIS_FILE =
  /\b(?:(?:in|into|to) this (?:file|module)|at this path|(?:its|their) own (?:file|module))\b|^[Tt]his (?:file|module|script) |^[Tt]here is an? (?:\S+ ){0,2}(?:file|module)\b|\b(?:file|module) (?:exists|is (?:still )?there)$|\b(?:lives?|ships?\b.*) here$/;
/** A file that is made, moved or planned need not be there now. */
const ELSEWHEN =
  /\b(ignor|optional|replac|supersed|legacy|obsolete|old\b|generat(?!or)|creat|writ|buil[dt]|emit|mov|renam|delet|plan|go(es)?\b|put|add|belong)/;
const IS_THERE = /\b(exists?|present|there|in the repo|ships|at this path|its own|checked in)\b/i;
const OF_FILES = oneOf(`
  there is an? the no not such this file module script source separate exists? present in repo package at path checked
  ships has its own under folder directory still for`);

/** Whether a sentence says no more than that the file is there, or is not: its other words are all in the path. */
function isAboutExistence(sentence: string, location: string): boolean {
  const parts = partsOfNames(location);
  const words = sentence.split(" ").filter((word) => !OF_FILES.test(word));
  const isInPath = (part: string): boolean => parts.includes(part) || parts.includes(`${part}s`);
  return (
    IS_THERE.test(sentence) &&
    (/\b(file|module|script)\b(?! (in|has) )|such/.test(sentence) || words.includes(basename(location))) &&
    !/^([Tt]h(e|is) (file|module) )?has |\bnot in\b|\bin (this|the) (file|module|script)/.test(sentence) &&
    ((/ (file|module) (exists )?at this path$/.test(sentence) && DENIAL.test(sentence)) ||
      words.flatMap(partsOfNames).every(isInPath))
  );
}

/** A sentence that puts something in the file is false if there is no such file, whatever else it says. */
export function readFileClaim(assertion: string, { target }: Context, isMissing: boolean): Reading[] {
  if (target.symbol.length || target.lines || !/\.\w+$/.test(target.location)) return [];
  // The place at the end of a sentence is left out of its words.
  const sentence = toWords(assertion) + (/ in this (file|module)(?=\.?$)/.exec(assertion)?.[0] ?? "");
  if (isAboutExistence(sentence, target.location))
    return [complete(check(target, "exists", "", { negated: DENIAL.test(sentence) }))];
  const putsHere =
    THIS_FILE.test(sentence) || new RegExp(` in (a |\\S*/)?${escapeRegExp(basename(target.location))}`).test(sentence);
  return isMissing && putsHere ? readPresumption(sentence, target) : [];
}

/** Whatever a sentence plainly says of a symbol is false if there is no such symbol. */
export function readPresumption(sentence: string, target: Target): Reading[] {
  if ([DENIAL, HEDGE, ELSEWHEN].some((words) => words.test(sentence))) return [];
  const [name] = target.symbol.slice(-1);
  // A local function is no member of the function around it, and yet it is there.
  const owner = { ...target, symbol: target.symbol.slice(0, -1) };
  const local = name ? [check(owner, "contains", name, { negated: true, doubtsOnly: true, guessed: true })] : [];
  return [{ checks: [...local, check(target, "exists", "", { refutesOnly: true })], unread: sentence.split(" ") }];
}
