// Brings verbs and denials into the one form that the rules know.
import { anyOfWords } from "./words.js";

const IRREGULAR: Record<string, string> = {
  are: "is",
  have: "has",
  be: "is",
  touch: "touches",
  go: "goes",
  carry: "carries",
  satisfy: "satisfies",
  rely: "relies",
};
const VERBS = new RegExp(
  `^${anyOfWords(`
    take accept receive expect support allow require need include define declare contain list hold implement add provide
    expose offer ship come exist live export re-?export return give hand resolve extend inherit derive descend embed
    get conform call invoke delegate forward wrap instantiate create construct build make end run raise throw import pull
    load mention say use reference read check refer default fall start equal evaluate set look
    collect keep consist want yield write defer override map emit pick belong know ask`)}$`,
);
const OTHER_STARTS =
  /^(is|mixes|has|can|may|must|goes|carries|satisfies|relies|subclasses|accesses|touches|passes|only|just|default-exports|inherited|promoted|initiali[sz]es|directly|eventually|ultimately|indirectly|does|do|never|not|lacks)$/;

/** A verb as it stands after "it". Nothing for a word that is no verb of ours. */
export function inflected(word: string): string | undefined {
  if (Object.hasOwn(IRREGULAR, word)) return IRREGULAR[word];
  if (OTHER_STARTS.test(word)) return word;
  const stem = [
    word,
    word.replace(/s$/, ""),
    word.replace(/ing$/, ""),
    word.replace(/ing$/, "e"),
    word.replace(/(.)\1ing$/, "$1"),
  ].find((each) => VERBS.test(each));
  return stem ? `${stem}s` : /^subclass(ing)?$/.test(word) ? "subclasses" : undefined;
}

/** "does not have a" and "has no" as "has a", and whether there was such a denial. */
export function affirmed(predicate: string): { text: string; negated: boolean } {
  const plain = predicate
    .replace(/^is (?:missing from|absent from|left out of) (?=`?__all__)/, "is not in ")
    .replace(/^(?:just|simply|merely) (?!takes|accepts)/, "")
    .replace(/^(?:does|do) not return (?:anything|a value)$/, "returns nothing")
    .replace(/^(?:does|do) not (take|accept) any (arguments|parameters|args)$/, "takes no $2")
    .replace(
      /^is (?:missing|absent|gone|left out)(?: (?:from|of)\b)?|^(?:has been|was) (?:removed|dropped|deleted)(?: from\b)?/,
      (all) => `is not defined${/(from|of)$/.test(all) ? " in" : ""}`,
    )
    .replace(/^only (returns|lists|contains|has) /, "$1 only ")
    .replace(/^(?:only|just) (takes|accepts) (?=(?:one|two|three) (?:param|argu))/, "$1 exactly ")
    .replace(/^(?:has|contains) no calls? to /, "does not call ")
    .replace(/^has no (?:import|require) of |^does not import from /, "does not import ")
    .replace(/^has an overload that (?=(?:takes|accepts) (?!.*returns))/, "")
    .replace(/^lacks /, "has no ");
  if (/^\w+ no (arguments|args|parameters|params|return|value|result)\b/.test(plain))
    return { text: plain, negated: false };
  const [, verb, rest] =
    /^(?:(?:does|do) not|never|not) (\S+)(.*)$/.exec(plain) ?? /^(is|can) (?:not|never)( .*)$/.exec(plain) ?? [];
  if (verb) return { text: `${inflected(verb) ?? verb}${rest}`, negated: true };
  return /^\S+ (no|neither) /.test(plain)
    ? { text: plain.replace(/ no /, " a ").replace(/ neither /, " "), negated: true }
    : { text: plain, negated: false };
}
