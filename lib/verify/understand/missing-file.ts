// Sentences that say, or take for granted, that the target itself is there.
import { basename } from "node:path";
import type { Target } from "../target.js";
import { type Context, check, complete, type Reading } from "./check.js";
import { DENIAL, HEDGE } from "./words.js";

const THIS_FILE =
  /\b(?:(?:in|into|to) this (?:file|module)|at this path|(?:its|their) own (?:file|module))\b|^[Tt]his (?:file|module|script) |^[Tt]here is an? (?:\S+ ){0,2}file\b/;
/** A file that is made, moved or planned need not be there now. */
const ELSEWHEN =
  /\b(ignor|optional|replac|supersed|legacy|obsolete|old\b|generat|creat|writ|buil[dt]|emit|mov|renam|delet|plan|go(es)?\b|put|add|belong)/;
const NO_SUCH_FILE =
  /^(?:[Tt]here is )?[Nn]o (?:such (?:file|module)(?: in the \S+ (?:package|folder|directory))?|(?:\S+ ){0,3}(?:file|module) (?:(?:exists )?at this path|exists))$/;

/** A sentence that puts something in the file is false if there is no such file, whatever else it says. */
export function readFileClaim(sentence: string, { target }: Context, isMissing: boolean): Reading[] {
  if (target.symbol.length || target.lines || !/\.\w+$/.test(target.location)) return [];
  if (NO_SUCH_FILE.test(sentence)) return [complete(check(target, "exists", "", { negated: true }))];
  const putsHere =
    THIS_FILE.test(sentence) ||
    ["in", "in a"].some((lead) => sentence.includes(` ${lead} ${basename(target.location)}`));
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
