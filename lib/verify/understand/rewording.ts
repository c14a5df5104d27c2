// Brings sentences into the one order that the rules know: subject, verb, and the rest.
import { anyOfWords, nameIn, reveal } from "./words.js";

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

const ITS = "(?:[Ii]ts |(?:[Tt]he )?(\\S+?)'s |[Tt]he )?";
const PLACE = "(first|second|third|fourth|last)";
const swap = (
  pattern: string,
  replacement: (...parts: (string | undefined)[]) => string,
): [RegExp, typeof replacement] => [new RegExp(`^${pattern}$`), replacement];

const SWAPS = [
  swap(
    "(?:[Tt]here is )?[Nn]o such (?:file|module|package|function|class|symbol)(?: exists)?(?: in the \\w+)?",
    () => "does not exist",
  ),
  swap("[Nn]o (return value|result)", () => "returns nothing"),
  swap(
    `(?:[Ee]very|[Ee]ach|[Aa]ll(?: of)?) ${ITS}(field|property|properties|member)s?(?: (?:of|in|on) (\\S+))? (?:is|are) (optional|required)`,
    (owner, noun, of, quality) =>
      `${owner ?? of ?? ""} has zero ${quality === "optional" ? "required" : "optional"} ${noun === "member" ? "members" : "fields"}`,
  ),
  swap(
    `[Nn]one of ${ITS}(fields|methods|members)(?: (?:of|in|on) (\\S+))? (?:is|are) (exported|public|static|optional|required)`,
    (owner, noun, of, quality) => `${owner ?? of ?? ""} has zero ${quality} ${noun}`,
  ),
  swap(
    `${ITS}only ((?:optional |required |public |exported )?(?:method|field|member|property))(?: (?:of|in|on) (\\S+))? is (\\S+)`,
    (owner, noun, of, name) => `${owner ?? of ?? ""} has exactly one ${noun} , ${name}`,
  ),
  swap(
    "(\\S+) is (?:its|the) only ((?:optional |required |public |exported )?(?:method|field|member|property))(?: (?:of|in|on) (\\S+))?",
    (name, noun, owner = "") => `${owner} has exactly one ${noun} , ${name}`,
  ),
  swap(
    "(?:In|On) ((?:the )?[A-Z]\\w*(?: constructor| class| interface| struct)?) , (\\S+) ((?:is|defaults) .+)",
    (owner, name, rest) => `${name} of ${owner} ${rest}`,
  ),
  swap(
    "When no (\\w+) is (?:given|passed|provided|set) , (?:it|the constructor) (?:falls back|defaults) to (\\S+)",
    (name, value) => `${name} defaults to ${value}`,
  ),
  swap(
    "(\\S+) is (not )?(?:among|one of) (?:its|the) (?:base classes|bases)(?: of (\\S+))?",
    (base, not, owner = "") => `${owner} ${not ? "does not extend" : "extends"} ${base}`,
  ),
  swap(
    `${ITS}first (?:two|three) (?:parameters|arguments)(?: of (\\S+))? are (.+?)(?: , in th(?:is|at) order)?`,
    (owner, of, list = "") => `${owner ?? of ?? ""} takes ${list.replace(/ (?:,|and) /, " first , then ")}`,
  ),
  swap("[Nn]o (\\S+) import(?: here)?", (module) => `does not import ${module}`),
  swap("[Nn]o (\\S+ \\w+)(?: here| (?:on|in) (?:this|the) \\w+)?", (thing) => `has no ${thing}`),
  swap("[Ss]ubclass of (\\S+)", (base) => `is a subclass of ${base}`),
  swap("-> (\\S+)", (type) => `returns ${type}`),
  swap("([\\w.]+) = (\\S+)", (name, value) => `${name} equals ${value}`),
  swap("(?:(?:[Ii]t|(\\S+)) )?has ([\\w.]+)=(\\S+) (?:by|as (?:its|the)) default", (owner, name, value) =>
    owner ? `${owner} defaults ${name} to ${value}` : `${name} defaults to ${value}`,
  ),
  swap("(\\S+) comes first , then (.+)", (first, rest) => `takes ${first} first , then ${rest}`),
  swap(
    "(?:[Yy]ou|[Ww]e) can (not )?(?:pass|give) (.+) to the (?:(\\S+) )?constructor",
    (not, thing, owner = "") => `${owner} ${not ? "does not accept" : "accepts"} ${thing}`,
  ),
  swap(
    "(\\S+) comes before (\\S+) in the (?:parameter|argument) list",
    (first, second) => `takes ${first} before ${second}`,
  ),
  swap("(\\S+) is (not )?accepted", (name, not) => `${not ? "does not accept" : "accepts"} \`${reveal(name ?? "")}\``),
  swap(
    "(\\S+) is (not )?an? constructor (?:argument|parameter)",
    (name, not) => `${not ? "does not take" : "takes"} a \`${reveal(name ?? "")}\` argument`,
  ),
  swap(
    `${ITS}(first|second|third|fourth|last) (parameter|argument)(?: of (\\S+))? (?:, (\\S+) ,|is (\\S+) , which) (.+)`,
    (owner, place, noun, of, apposed, named, rest) => {
      const name = `\`${reveal(apposed ?? named ?? "")}\``;
      return `${owner ?? of ?? ""} has as its ${place} ${noun} ${name} ; ${name} ${rest}`;
    },
  ),
  swap(
    `${ITS}(?:declared )?(?:return annotation|result type|result is typed(?: as)?|(?:return type|result)(?= is (?:plain|just) ))(?: of (\\S+))?(?: is)? (?:plain |just )?(.+)`,
    (owner, of, type) => `${owner ?? of ?? ""} is annotated as returning ${type}`,
  ),
  swap(
    `${ITS}(?:parameters|arguments|params|(?:parameter|argument) order) (?:are|is) (?!optional|required|all|both)(.+ (?:,|and) .+?|\\(.*\\))(?:(?: ,)? in th(?:is|at) order)?`,
    (owner = "", list = "") =>
      list.startsWith("(") ? `${owner} takes ${list}` : `${owner} takes ${list} in this order`,
  ),
  swap(
    `(?:(?:[Ii]t )?has an? (optional |required )?${PLACE} (?:parameter|argument)(?: ,| called| named)?|(?:[Ii]ts|[Tt]he) ()${PLACE} (?:parameter|argument) is(?= \\w+(?::| , typed| [*[]))) (\\w+)(?:(?::| of type| , typed(?: as)?| (?=[*[])) ?(\\S+))?`,
    (quality, place, _, otherPlace, name, type) =>
      [
        `has as its ${place ?? otherPlace} parameter \`${name}\``,
        quality && `\`${name}\` is ${quality.trim()}`,
        type && `\`${name}\` is of type ${type}`,
      ]
        .filter(Boolean)
        .join(" ; "),
  ),
  swap(
    "(?:(\\S+) )?(?:[Ll]ets you|[Yy]ou can) (?:pass|set) (?:an? (?:custom )?)?(\\S+)",
    (owner = "", name = "") => `${owner} supports \`${reveal(name)}\``,
  ),
  swap(
    "[Yy]ou can call (\\S+) on (?:an?|the) (\\S+)",
    (name = "", owner) => `${owner} has a \`${reveal(name)}\` method`,
  ),
  swap(
    "(\\S+) is (not )?(?:imported(?: here)?|required here)((?<=here) from \\S+)?",
    (name, not, from = "") => `${not ? "does not import" : "imports"} ${name}${from}`,
  ),
  swap("(\\S+) is imported(?: here)? ((?:as|under the \\w+) \\S+)", (name, alias) => `imports ${name} ${alias}`),
  swap("[Tt]he default (parameter|argument) (is .+)", (noun, rest) => `the \`default\` ${noun} ${rest}`),
  swap("(\\S+) does not (?:appear|occur)", (text) => `does not mention ${text}`),
  swap("[Tt]here is no (?:reference to|mention of|use of) (.+)", (thing) => `does not reference ${thing}`),
  swap(
    "(.+) is (?:not|never) (read|used|referenced|imported|required(?= anywhere))(?: anywhere)?(?: here)?",
    (thing, verb = "") =>
      `does not ${{ read: "read", imported: "import", required: "import" }[verb] ?? "use"} ${thing}`,
  ),
  swap(`${ITS}(?:error )?(?:message|text) is (".+)`, (owner = "", text) => `${owner} has the whole message ${text}`),
  swap(
    `${ITS}(fields|members|methods) are (\\S+(?: (?:, |and |, and )\\S+)+)`,
    (owner = "", noun, list) => `${owner} has only ${list} ${noun}`,
  ),
  swap(
    `${ITS}(?:parameter|argument) is (?:named|called) (\\w+)`,
    (owner = "", name) => `${owner} has a \`${name}\` parameter`,
  ),
  swap("(?:the )?result is (.+)", (type) => `returns ${type}`),
  swap(
    `${ITS}first (?:parameter|argument|param|arg) is (.+?)(?: ,)? and the second(?: \\w+)? is (.+)`,
    (owner = "", first, second) => `${owner} takes ${first} first , then ${second}`,
  ),
  swap(
    "(?:`?module\\.exports`?|[Tt]he module's (?:main )?export|[Tt]he main export) is (?:the )?(\\S+)(?: (?:factory )?function| class| constructor)?",
    (name) => `${name} is the default export`,
  ),
  swap(
    "[Tt]here (?:is|are|exists) (.+?)(?: defined| declared)?(?: (?:in|on) (.+?))?(?: here)?",
    (thing, place = "") => `${place} has ${thing}`,
  ),
  swap(
    "[Nn]o (.+?) (?:exists|is defined|is declared)(?: (?:in|on) (.+?))?(?: here)?",
    (thing, place = "") => `${place} has no ${thing}`,
  ),
  swap(
    `${ITS}default export is (?:(.+) (?:named|called) |the (?=\\S+ (?:factory )?\\w+$))?(\\S+)(?: factory(?= ))?( \\w+)?`,
    (_, kind, name, noun) => `${name} is the default export${kind || noun ? ` and is ${kind ?? `a${noun}`}` : ""}`,
  ),
  swap(
    `${ITS}(first|second|third|fourth|last|only) (?:positional |constructor )?(parameter|argument|param|arg)(?: (?:of|to) (\\S+))? is (named |called )?(.+)`,
    (owner, place, noun, of, named, item) =>
      `${owner ?? of ?? ""} has as its ${place} ${noun} ${named ? `\`${reveal(item ?? "")}\`` : item}`,
  ),
  swap(
    `${ITS}(?:full |underlying |declared )?(signature|return type|type|base class|parent class|superclass|base)(?: of (\\S+))? is:? (.+)`,
    (owner, noun = "", of, rest) =>
      `${owner ?? of ?? ""} ${/class|base/.test(noun) ? "extends" : `has the ${noun}`} ${rest}`,
  ),
  swap(
    `${ITS}default(?! (?:parameter|argument) is )(?: value)?(?: (?:of|for))?( .+?)? is (.+)`,
    (owner, name = "", value) => `${owner ? `${owner}'s` : ""}${name} defaults to ${value}`,
  ),
  swap("(.+?)(?:'s)? default(?: value)? is (.+)", (name, value) => `${name} defaults to ${value}`),
  swap("[Bb]y default(?: ,)? (.+)", (rest) => `${rest} by default`),
  swap("(?:[Yy]ou|[Ww]e) can (?:pass|give|set) (.+) (?:to|on) (\\S+)", (thing, owner) => `${owner} accepts ${thing}`),
  swap("(?:[Yy]ou|[Ww]e) can import (.+) from (.+)", (thing, owner) => `${owner} exports ${thing}`),
  swap("(\\S+\\(.*?\\)) (returns .+)", (call = "", rest) =>
    /\(\)`?$/.test(call) ? `${call} ${rest}` : `${nameIn(call)} has the signature ${call} and ${rest}`,
  ),
];

export function subjectFirst(text: string): string {
  for (const [pattern, replacement] of SWAPS) {
    const match = pattern.exec(text);
    if (match) return replacement(...match.slice(1)).trim();
  }
  return text;
}
