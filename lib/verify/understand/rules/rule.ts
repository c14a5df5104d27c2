import type { Verb } from "../../../claims/claim.js";
import { type Context, check, complete, lenient, type Reading } from "../check.js";
import { splitList } from "../phrases.js";
import { type Subject, targetOf } from "../subject.js";
import { reveal } from "../words.js";

/** Turns what a wording captured into checks. Nothing if the words turn out to mean something else. */
export type Read = (
  parts: string[],
  subject: Subject,
  context: Context,
) => Reading | (Reading | undefined)[] | undefined;

/** One thing that a sentence can say of its subject, worded as it would be after "it". */
export interface Rule {
  wording: RegExp;
  read: Read;
}

export const rule = (pattern: string, read: Read): Rule => ({ wording: new RegExp(`^${pattern}$`), read });

/** The same wording, which can now be verified and not refuted. */
export const leniently =
  (read: Read): Read =>
  (...given) =>
    [read(...given)].flat().map((each) => each && lenient(each));

export const DEEP = "(?: internally| directly| under the hood)?";
const BEFORE =
  "(?:the |an? |its |both )?(?:\\S+'s? |built-?in |plain |typing |standard |stdlib |native |abstract |base |private |internal |shared |package-level |module-level |global |own )*";
const AFTER =
  "(?: (?:base |stream )?(?:class|interface|struct|type|function|method|helper|decorator|protocol|mixin|module|package|library|exception|error|middleware|stream|constructor)s?)?";
const NAMED = new RegExp(`^${BEFORE}(\\S+?)${AFTER}$`);

/** The names in "the Reader interface and Node's EventEmitter". */
export function namesIn(phrase: string): string[] | undefined {
  const found = splitList(phrase).map((item) => NAMED.exec(item)?.[1]);
  return found.every((word) => word !== undefined) ? found.map(reveal) : undefined;
}

/** One check for each name of a list. */
export const forEachName =
  (verb: Verb, suffix = ""): Read =>
  ([list = ""], subject) => {
    const names = namesIn(list);
    // A plain word after an article describes a thing, and need not be its name.
    const isVague = (name: string): boolean =>
      /^[a-z]+$/.test(name) &&
      !(
        verb === "extends" &&
        /^(str|int|float|bytes|list|dict|set|tuple|datetime)$/.test(name) &&
        subject.owner.location.endsWith(".py")
      ) &&
      (verb === "extends" || /^(an?|the) \S+$/.test(list));
    return (
      names &&
      complete(...names.map((name) => check(targetOf(subject), verb, name + suffix, { verifiesOnly: isVague(name) })))
    );
  };
