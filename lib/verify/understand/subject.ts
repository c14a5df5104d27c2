import type { Target } from "../target.js";
import { type Context, within } from "./check.js";
import { pathOf } from "./things.js";
import { identifiersIn, isCode, nameIn, oneOf, partsOfNames, reveal } from "./words.js";

/** What a sentence is about: the target itself, or the parameter, member or symbol `name` in it. */
export interface Subject {
  owner: Target;
  name?: string;
  guessed?: boolean;
  /** The name was put together from several words. */
  invented?: boolean;
  /** The name is what the target's line assigns, so only its value can be checked. */
  onLine?: boolean;
  /** The words only describe something, which is taken to be the target. */
  isDescribed?: boolean;
  /** They mean something in a file or a package, and the whole stands in for it. */
  isPart?: boolean;
}

export const targetOf = ({ owner, name }: Subject): Target => (name ? within(owner, name.split(".")) : owner);

const ARTICLE = oneOf("the an? this that it its they their each every we our");
const ROLE = oneOf(
  "parameter param argument arg keyword kwarg option flag setting field property attribute member getter",
);
const KIND = oneOf(`
  function method class interface struct type alias enum constant const variable var module package library file directory folder object
  instances? body protocol implementation strategies subclasses helper decorator prototype exported installed standard stdlib built-in builtin top-level module-level package-level
  own Node Node.js Python Go JS TypeScript declaration definition signature value project repo factory`);
/** Said of a file, these mean something in it. */
const PART = oneOf(`
  body implementation protocol function method class interface struct type alias enum constant variable object helper decorator value factory
  parameter argument option flag setting field property attribute member`);
/** Nouns that can stand for a whole file or symbol, as in "the Vue hook". */
const WHOLE = oneOf(
  "hook callback wrapper adapter backend preset plugin middleware point entry entrypoint barrel index API CLI list set table map tuple union options",
);
const NO_SUBJECT =
  /(^| )((that|and)(?=$)|is|are|has|have|takes|accepts|embeds|extends|inherits|returns|not|no|nothing|never|as|can|to|with|when|if|unless|or|but|may|might|should|would|was|were|unlike|returned|resulting|result|[,;])( |$)/i;

const isPartOf = ({ symbol, lines }: Target, noun: string): boolean => symbol.length === 0 && !lines && PART.test(noun);
const isConstructor = (word: string): boolean => /^(constructor|__init__|initiali[sz]er)$/.test(reveal(word));
const isOwnName = (word: string, { names }: Context): boolean =>
  names.some((name) => name.toLowerCase() === reveal(word).toLowerCase());

/** Whether words such as "the utils module" or "this file" mean the place that the target names. */
export function isOwnPlace(phrase: string | undefined, context: Context): boolean {
  const general = oneOf(
    "here top level root main entry ESM public core there event names values typings straight directly allowed",
  );
  const parts = partsOfNames(context.target.symbol.at(-1) ?? "");
  const isOwn = (word: string): boolean =>
    isOwnName(word, context) ||
    context.target.symbol.includes(reveal(word).replace(/^\*/, "")) ||
    [word, word.replace(/s$/, ""), word.replace(/es$/, "")].some((each) => parts.includes(each));
  return (phrase ?? "")
    .replace(/'s\b/g, "")
    .split(" ")
    .every((word) => !word || [ARTICLE, KIND, WHOLE, general].some((kind) => kind.test(word)) || isOwn(word));
}

/** Whether words mean the target by its own name, or as "this file". */
export const namesTarget = (phrase: string, context: Context): boolean =>
  isOwnPlace(phrase, context) &&
  (/^this (file|module|package)$/.test(phrase) ||
    phrase.split(" ").some((word) => isOwnName(word, context) || context.target.symbol.includes(reveal(word))));

/** The identifier of the evidence that some plain words stand for, such as `exit_code` or `code` for "exit code". */
function namedByEvidence(words: string[], evidence: string): string | undefined {
  const wanted = words.flatMap(partsOfNames);
  const fitting = identifiersIn(evidence).filter((name) => {
    const parts = partsOfNames(name).filter((part) => !/^defaults?$/.test(part));
    return parts.length > 0 && parts.every((part) => wanted.includes(part)) && parts.at(-1) === wanted.at(-1);
  });
  return fitting.sort((a, b) => b.length - a.length)[0];
}

/** A subject whose every word is a name of the target or says what kind of thing it is. */
function ownSubject(words: string[], phrase: string, context: Context): Subject[] {
  const { target, kind } = context;
  const file: Target = { location: target.location, symbol: target.symbol };
  const [last = "", before] = words.toReversed();
  const names = words.map((word) => nameIn(word)?.split(".").at(-1));
  if (
    words.some(isConstructor) &&
    target.symbol.length === 0 &&
    !words.some((word) => /^[A-Z]/.test(word) && isOwnName(word, context))
  ) {
    return [{ owner: within(file, [target.location.endsWith(".py") ? "__init__" : "constructor"]), guessed: true }];
  }
  const isOuter =
    names.some((name) => name !== undefined && target.symbol.slice(0, -1).includes(name)) &&
    !words.some((word) => ROLE.test(word) || isConstructor(word) || /^(method|function)$/.test(word));
  if (isOuter && !names.includes(target.symbol.at(-1))) {
    return [{ owner: { ...target, symbol: target.symbol.slice(0, -1) } }];
  }
  // "type is optional", "the value argument" and "Container has…" of container.js name something within the target.
  const capital =
    target.symbol.length || /^(module|file|package)$/.test(last)
      ? undefined
      : words.find((word) => /^[A-Z]/.test(word) && isOwnName(word, context));
  const alone = phrase === last || (target.symbol.length === 0 && isOwnName(last, context)) ? last : undefined;
  const inner = capital ?? (before && ROLE.test(last) ? before : alone);
  const isInner =
    inner !== undefined &&
    /^\w+$/.test(inner) &&
    !target.symbol.includes(inner) &&
    !isConstructor(inner) &&
    !/^(module|file|package|instances)$/.test(inner);
  const parts: Subject[] = isInner ? [{ owner: file, name: inner, guessed: true }] : [];
  // A file that exports one function goes by that function's name.
  const isWhole =
    kind === "code" &&
    /\.[cm]?[jt]sx?$/.test(target.location) &&
    !target.lines &&
    (alone !== undefined || /function|class/.test(phrase));
  const whole: Subject[] = isWhole ? [{ owner: file, name: "default", guessed: true, invented: true }] : [];
  const itself = {
    owner: target,
    isPart: (isPartOf(target, last) && !isOwnName(last, context)) || /^[Ii]ts (method|field)$/.test(phrase),
  };
  return kind === "package" && !capital
    ? [itself, ...parts]
    : [...parts, ...(isInner && before ? [] : [itself]), ...whole];
}

/** "The default body limit", said of a line that assigns `maxBodyLength`. */
function assignedSubject(phrase: string, { target, assigned }: Context): Subject[] {
  const words = phrase.split(" ").filter((word) => !/^([Tt]he|default)$/.test(word));
  const parts = partsOfNames(assigned ?? "").filter((part) => !/^(default|max|min)$/.test(part));
  const isNamed = words.at(-1) === assigned;
  const isDescribed = words.length > 1 && !words.some(isCode) && words.some((word) => parts.includes(word));
  return assigned && (isNamed || isDescribed) && !NO_SUBJECT.test(phrase)
    ? [{ owner: target, name: assigned, onLine: true }]
    : [];
}

/** The things that the words before a verb may mean, likeliest first. */
export const readSubject = (phrase: string, context: Context): Subject[] => [
  ...declaredSubjects(phrase, context),
  ...assignedSubject(phrase, context),
];

function declaredSubjects(phrase: string, context: Context): Subject[] {
  const { target, evidence } = context;
  if (NO_SUBJECT.test(phrase) && !target.symbol.includes(phrase) && phrase !== "Result") return [];
  // "Every field of Options" is not Options.
  if (/^(each|every|all|any) (\S+ )?(field|property|member|method|option|param\w*|argument|key)/i.test(phrase))
    return [];
  const [front = "", ...owners] = phrase.split(/ (?:of|in|on|for|from) /);
  const all = [...owners.toReversed(), front]
    .flatMap((part) => part.split(" "))
    .map((word) => word.replace(/^([^']+)'s?$/, "$1").replace(/^require\(["'](.+)["']\)$/, "$1"))
    .filter((word) => !ARTICLE.test(word));
  const bare = { ...context, evidence: "" };
  const isTarget = (word: string): boolean => {
    const name = nameIn(word)?.replace(".prototype", "") ?? "";
    return target.symbol.includes(name) || target.symbol.some((each) => name.endsWith(`.${each}`));
  };
  const words = all.filter(
    (word) =>
      !isTarget(word) && !isOwnName(word, context) && !KIND.test(word) && !ROLE.test(word) && !isConstructor(word),
  );
  if (words.length === 0) return ownSubject(all, phrase, context);

  const file: Target = { location: target.location, symbol: target.symbol };
  const child = (name: string, guessed: boolean): Subject => {
    const parts = pathOf(name, file, bare).split(".");
    return { owner: within(file, parts.slice(0, -1)), name: parts.at(-1), guessed };
  };
  const quoted = identifiersIn(evidence);
  const isName = (word: string): boolean => isCode(word) && !/^\p{Lu}+s?$/u.test(word);
  const own = [
    ...target.symbol,
    ...(target.symbol.length ? [] : [target.location]),
    ...(target.lines ? quoted.slice(0, 3) : []),
  ].flatMap(partsOfNames);
  const head = all.at(-1) ?? "";
  const isOwnPart = (part: string): boolean =>
    own.includes(part) || own.includes(part.replace(/s$/, "")) || part === "default";
  const describes =
    !words.some(isName) &&
    !ROLE.test(head) &&
    /^(the|this|our) /i.test(phrase) &&
    (WHOLE.test(head) ||
      KIND.test(head) ||
      (target.lines !== undefined && /s$/.test(head)) ||
      partsOfNames(head).every(isOwnPart));
  // Beside the header of a function, another name is that of something in it.
  const inner = words.length === 1 && context.declared ? nameIn(words[0] ?? "") : undefined;
  if (inner && quoted.includes(inner) && inner !== context.declared && !inner.includes("."))
    return [{ owner: target, name: inner, guessed: true }];
  const isCalledSo = target.lines
    ? words.length === 1 && quoted.includes(nameIn(head) ?? "")
    : !words.some(isName) &&
      !/^(parameter|param|argument|arg)$/.test(head) &&
      words.flatMap(partsOfNames).every(isOwnPart);
  const itself: Subject[] =
    isCalledSo || describes ? [{ owner: target, isDescribed: !isCalledSo, isPart: isPartOf(target, head) }] : [];

  // Whatever words are used for a constant, its value is what the claim is about.
  if (
    itself.length === 0 &&
    !words.some(isName) &&
    /^([A-Z\d_]+|_?[Dd]efault\w+|__version__)$/.test(target.symbol.at(-1) ?? "") &&
    (/^the /i.test(phrase) || isOwnPart(head))
  )
    itself.push({ owner: target });
  // A module is no symbol, whatever it is called.
  if (/^(module|file|package|folder|directory)$/.test(head) && context.kind !== "package") return itself;
  const path = words.map((word) => (/^\d+$/.test(word) ? word : nameIn(word)));
  if (!path.every((name) => name !== undefined)) return itself;
  const isNamed = (word: string): boolean => isCode(word) || /^\p{Lu}/u.test(word) || quoted.includes(word);
  if (
    words.length === 1 ||
    (words.length === 2 && words.every(isNamed) && (owners.length > 0 || /'s? /.test(phrase)))
  ) {
    // In `queue`, "Queue.get" is a method of a class, and no function of the module.
    const [outer = "", inner] = path.join(".").split(".");
    const isNamesake =
      inner !== undefined && isOwnName(outer, context) && !context.names.includes(outer) && target.symbol.length === 0;
    const named = child(path.join("."), !words.every(isName) || itself.length > 0 || isNamesake);
    return [...(isNamesake ? [{ owner: within(file, [outer]), name: inner, guessed: true }] : []), named, ...itself];
  }
  const parts = words.flatMap(partsOfNames);
  const camel = parts.map((part, i) => (i ? part[0]?.toUpperCase() + part.slice(1) : part)).join("");
  // In "the select callback", the noun says what the name before it is.
  const sorted =
    words.length === 2 && WHOLE.test(words[1] ?? "") && quoted.includes(words[0] ?? "") ? words[0] : undefined;
  const named = words.filter((word) => isName(word) || (isCode(word) && quoted.includes(word)));
  const guesses = [
    namedByEvidence(words, evidence) ?? sorted,
    named.length === 1 ? nameIn(named[0] ?? "") : undefined,
    camel,
    parts.join("_"),
  ];
  const children = [...new Set(guesses)].flatMap((name) => (name ? [{ ...child(name, true), invented: true }] : []));
  return isCalledSo ? [...itself, ...children] : [...children.slice(0, itself.length ? 1 : undefined), ...itself];
}
