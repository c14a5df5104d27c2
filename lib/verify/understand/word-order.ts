// Brings sentences into the one order that the rules know: subject, verb, and the rest.
import { NUMBERS, splitList } from "./phrases.js";
import { nameIn, reveal } from "./words.js";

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
    `(?:[Ee]very|[Ee]ach|[Aa]ll(?: of)?) ${ITS}(field|property|properties|member)s?(?: (?:of|in|on) (\\S+))? (?:is|are) (optional|required|unexported)`,
    (owner, noun, of, quality = "") =>
      `${owner ?? of ?? ""} has zero ${{ optional: "required", required: "optional" }[quality] ?? "public"} ${noun === "member" ? "members" : "fields"}`,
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
    "(?:In|On) ((?:the )?(?!general|practice|tests|production)\\w+(?: constructor| class| interface| struct| enum)?) , (\\S+) ((?:is|defaults) .+)",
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
    `${ITS}(first|second|third|fourth|last) (parameter|argument)(?: of (\\S+))? (?:, (\\S+) ,|is (\\S+) , (?:which|and it)) (.+)`,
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
    `(?:(?:[Ii]t |(\\S+) )?has an? (optional |required )?${PLACE} (?:parameter|argument)(?: ,| called| named)?|(?:[Ii]ts|[Tt]he) ()${PLACE} (?:parameter|argument) is(?= \\w+(?::| , typed| [*[]))) (\\w+)(?:(?::| of type| , typed(?: as)?| (?=[*[])) ?(\\S+))?`,
    (owner = "", quality, place, _, otherPlace, name, type) =>
      [
        `${owner} has as its ${place ?? otherPlace} parameter \`${name}\``,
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
  swap(
    "(\\S+) is (?:imported|required(?= under))(?: here)? ((?:as|under the \\w+) \\S+)",
    (name, alias) => `imports ${name} ${alias}`,
  ),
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
    `${ITS}((?:exported |public )?(?:fields|members|methods)) are (\\S+(?: (?:, |and |, and )\\S+)+)`,
    (owner = "", noun, list = "") => `${owner} has exactly ${NUMBERS[splitList(list).length]} ${noun} , ${list}`,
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
    `${ITS}(?:full |underlying |declared )?(signature|return type|type|(?:direct )?(?:base class|parent class|superclass|base)|direct parent)(?: of (\\S+))? is:? (.+)`,
    (owner, noun = "", of, rest) =>
      `${owner ?? of ?? ""} ${noun.startsWith("direct") ? "directly " : ""}${/class|base|parent/.test(noun) ? "extends" : `has the ${noun}`} ${rest}`,
  ),
  swap(
    `${ITS}default(?! (?:parameter|argument|export) is )(?: value)?(?: (?:of|for))?( .+?)? is (.+)`,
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
