import { isTypeWord } from "../code/described-type.js";
import { readNamedType } from "../code/named-type.js";
import type { Context } from "./check.js";
import { readType, splitList } from "./phrases.js";
import { identifiersIn, isCode, nameIn, oneOf, reveal } from "./words.js";

export interface Thing {
  name: string;
  /** The noun that says what they are, in the singular. */
  role: string | undefined;
  modifiers: string[];
  type: string | undefined;
  /** The word that the name came from, which may be a whole signature. */
  written: string;
  /** The word is a name, and no description. */
  sure: boolean;
  unread: string[];
}

export const PARAMETER = oneOf("parameter param argument arg kwarg keyword");
export const OPTION = oneOf("option flag setting");
const MEMBER = oneOf("method field property attribute member getter accessor key entry value variant case hook prop");
const SYMBOL = oneOf(
  "function class interface struct enum type constant const variable helper export symbol decorator alias factory utility",
);
export const MODIFIER = oneOf(
  "optional required mandatory static async asynchronous private protected public readonly read-only abstract keyword-only variadic deprecated exported unexported",
);
const NOISE = oneOf(
  "an? the any its their own both named separate dedicated top-level module-level package-level instance boolean-valued such built-in additional extra convenience sentinel config configuration constructor",
);
/** Words that say what an argument is for, whatever the code calls it. */
const PURPOSE = oneOf(
  "factory middleware helper task main callback options? config context function handler name path url value key message error request response data object input file array list number string rest positional single args first second third fourth last",
);

/** These join one phrase to the next, so a phrase that has one is cut in the wrong place. */
const GRAMMAR =
  /^(one|two|three|four|five|six|seven|eight|nine|ten|multiple|several|many|some|all|each|and|or|but|that|which|whose|with|without|as|to|for|in|on|of|from|by|via|is|are|not|no|when|if|so|like|you|we|can|alongside|instead|through|using|than|only|takes|returns|has|taking|returning|holding|containing|[,;])$/;

const singular = (word: string): string => word.replace(/ies$/, "y").replace(/(?<=ss)es$|(?<!s|alia)s$/, "");
const isRole = (word: string): boolean =>
  [PARAMETER, OPTION, MEMBER, SYMBOL].some((kind) => /^[a-z]+$/.test(word) && kind.test(singular(word)));

const isCapital = (word: string): boolean => /^\p{Lu}/u.test(word);
const isVocabulary = (word: string): boolean =>
  /^[a-z-]+$/.test(word) && (MODIFIER.test(word) || isRole(word) || isTypeWord(word));

/** Which word of a phrase is the name. `words` are without articles and the like. */
function nameAmong(words: string[], quoted: string[]): string | undefined {
  const candidates = words.filter((word) => !isVocabulary(word));
  const isQuoted = (word: string): boolean => quoted.includes(nameIn(word)?.split(".").at(-1) ?? "");
  const [last = "", before] = words.toReversed();
  const followsPlural = (word: string): boolean =>
    /s$/.test(words[words.indexOf(word) - 1] ?? "") && isRole(words[words.indexOf(word) - 1] ?? "");
  // In "a method field" and "an error argument", the word before the last noun is the name.
  if (candidates.length === 0)
    return before === undefined ? last : isRole(last) && !MODIFIER.test(before) ? before : undefined;
  const code = candidates.filter(isCode);
  return (
    code.find((word) => word.startsWith("`")) ??
    (code.length ? code : candidates).find(isQuoted) ??
    code.find((word) => !/^(u?int|float)\d+$/.test(word)) ??
    code[0] ??
    candidates.find(isCapital) ??
    candidates.find(followsPlural) ??
    (candidates.length === 1 ? candidates[0] : undefined)
  );
}

/** Brings "a field named X", "an entry for X" and "X as an option" into the order of "an X field". */
const reordered = (phrase: string): string =>
  phrase
    .replace(/^(.+) (?:named|called) (\S+)$/, (_, front: string, name: string) =>
      front.replace(/(\S+)$/, `\`${reveal(name)}\` $1`),
    )
    .replace(/^(?:an?|any) (?:entry|mapping|key|case|member) for (\S+)$/, "$1 entry")
    .replace(/^(?:the |an? )?(\S+) as (.*?)(\S+)$/, (all, name: string, middle: string, noun: string) =>
      isRole(noun) ? `${middle}${name} ${noun}` : readType(middle + noun) ? `${name} of type ${middle}${noun}` : all,
    );

function readItem(phrase: string, { evidence, kind, names, target }: Context, inList: boolean): Thing | undefined {
  const [, front = "", typed] =
    /^(.*?)(?: (?:of type|(?:typed|annotated)(?: as)?|with (?:the )?type) (.+))?$/.exec(reordered(phrase)) ?? [];
  // In "a when parameter" and "on, off and emit", a word of grammar is the name.
  const all = front
    .replace(inList ? /^(on|all|from|to|when|with|has|is)$/ : /^$/, "`$1`")
    .replace(
      /(?<=^(?:an?|the) )(on|all|from|to|when|with|has|is|as|of|by|in|not)(?= (?:method|function|parameter|argument|option|field)$)/,
      "`$1`",
    )
    .split(" ");
  if (
    all.some((word) => (GRAMMAR.test(word) && evidence !== word) || /^(and|or|[,;])$/.test(word)) ||
    front === "both" ||
    /(^| )type param|(?<!^an?) (events?|signals?|routes?|headers?|codes?|comments?)$/.test(front)
  )
    return undefined;
  // An element of a list or a union, as in "includes 413".
  if (/^(["'][^ ]*["']|\d+)$/.test(front) || (kind === "symbol" && /^(\.\w+|\w+\/[\w+-]+)$/.test(front)))
    return {
      name: reveal(front).replace(/^["']|["']$/g, ""),
      role: undefined,
      modifiers: [],
      type: undefined,
      written: front,
      sure: /^["'\d]/.test(front),
      unread: [],
    };
  const quoted = identifiersIn(evidence);
  const kept = all.filter(
    (word, i) => !NOISE.test(word) || isCapital(word) || (quoted.includes(word) && i > 0 && word.length > 3),
  );
  // In "a config parameter" and "… and any methods", the word that is noise elsewhere is the name.
  const isBare =
    kept.length === 0 ||
    (kept.length === 1 && isRole(kept[0] ?? "") && (all.length > 2 || (inList && !/^(an?|the)$/.test(all[0] ?? ""))));
  const words = isBare ? all.slice(-2) : kept;
  const written = isBare ? words[0] : nameAmong(words, quoted);
  const name = written && (nameIn(written) ?? readNamedType(reveal(written))?.path.join("."));
  if (!written || !name || /^\d|^func(tion)?\(/.test(reveal(written))) return undefined;

  const others = words.toSpliced(words.indexOf(written), 1);
  const next = words[words.indexOf(written) + 1] ?? "";
  const typeWords = others.filter(
    (each) => each !== "API" && ((isTypeWord(each) && !isRole(each)) || isCode(each) || isCapital(each)),
  );
  const plain = others.filter((each) => !typeWords.includes(each) && !isVocabulary(each));
  const isQuoted = quoted.includes(name.replace(/.*\./, ""));
  // The noun after a name only sorts it, as in "a Stream transport".
  const isSorted = plain.length === 1 && next === plain[0] && (isCode(written) || isCapital(written) || isQuoted);
  const type = typed ? readType(typed) : typeWords.length ? readType(`a ${typeWords.join(" ")}`) : undefined;
  const unread = [...(isSorted ? [] : plain), ...(type === undefined ? [...typeWords, typed ?? []].flat() : [])];
  // A plain word is surely a name only if the evidence repeats it, or a noun says what it names.
  // In "arbitrary keyword arguments", one word stands before many things, and so describes them.
  const isOfMany = !inList && singular(words.at(-1) ?? "") !== words.at(-1);
  const isNamed =
    isRole(next) && !isOfMany && !PURPOSE.test(name) && !/(al|ic|ous|ive)$/.test(name) && unread.length === 0;
  // "An io.Writer field" and "a boolean argument" give a type, and "a JWT string" a description.
  const isOfPackage = kind !== "symbol" && all.length === 1 && names.includes(name.split(".")[0] ?? "");
  const mayBeType =
    isTypeWord(written) ||
    (/^`?([*[][^*a-z]|[a-z]+\.[A-Z])/.test(written) && !isOfPackage) ||
    (/^([A-Z]|[A-Z]{2,}s?)$/.test(written) &&
      !/^(member|constant)$/.test(next) &&
      !(all.length === 1 && /^[A-Z_]+$/.test(target.symbol.at(-1) ?? ""))) ||
    (isCapital(written) && PARAMETER.test(singular(next)));
  const isBacked = isQuoted && (!isVocabulary(written) || isRole(next) || evidence === name);
  const sure = mayBeType
    ? evidence === name || (isBacked && /^[A-Z]+$/.test(name))
    : isCode(written) ||
      (isCapital(written) &&
        unread.length === 0 &&
        (plain.length === 0 || (all[0] !== "the" && !/^(file|module)$/.test(next)))) ||
      isNamed ||
      isBacked;
  return {
    name,
    role: others.filter(isRole).map(singular).at(-1),
    modifiers: [...others.filter((each) => MODIFIER.test(each)), ...all.filter((each) => each === "instance")],
    type,
    written,
    sure,
    unread,
  };
}

/** Each thing of a list. A noun after the last one is said of all, as in "ID and Title fields". */
export function readThings(phrase: string, context: Context): Thing[] | undefined {
  const items = splitList(
    phrase.replace(/^(?:the )?(fields|methods|members|attributes|properties) (\S+ (?:,|and) .+)$/, "$2 $1"),
  );
  const things = items.map((item) => readItem(item, context, items.length > 1));
  if (!things.every((each) => each !== undefined)) return undefined;
  const shared = things.at(-1)?.role ?? things[0]?.role;
  // Among several names, a word that stands alone is one too.
  const isNamed =
    (things.at(-1)?.sure && shared !== undefined) ||
    things.filter(({ sure, name }, i) => sure && items[i] === name).length > 1;
  return things.map((thing, i) => ({
    ...thing,
    role: thing.role ?? shared,
    sure: thing.sure || (isNamed === true && items[i] === thing.name && !PURPOSE.test(thing.name)),
  }));
}
