// `expectedEvidence` as a claim of its own, for prose that is not understood.

import { isTypeWord } from "../code/described-type.js";
import { readNamedType } from "../code/named-type.js";
import { readSignature } from "../code/pasted-signature.js";
import type { Target } from "../target.js";
import { type Check, type Context, check, type Reading, within } from "./check.js";
import { beyondEvidence } from "./coverage.js";
import { isRemark } from "./remarks.js";
import { inflected } from "./rewording.js";
import { pathOf } from "./things.js";
import { DENIAL, HEDGE, identifiersIn, mainClause, reveal } from "./words.js";

/** The text of `path:line: 'text'`. */
export function withoutPlace(evidence: string): string {
  const quoted = /^\S+:\d+(?:-\d+)?:\s*(.*)$/s.exec(evidence)?.[1];
  return (quoted?.replace(/^(["'`])(.*)\1$/s, "$2") ?? evidence).replace(/^`+([^`]+)`+$/, "$1").trim();
}

const KEYWORD =
  /^(export|import|from|class|def|func|const|let|var|type|return|raise|throw|async|await|private|static|new|go|as|extends|implements|function|interface|struct|error|any|byte|rune|uint)$/;

/** Whether evidence describes code in words, and does not quote it. */
export function isEnglish(text: string): boolean {
  const words = text.split(/,? /);
  const plain = words.filter((word) => /^[a-z]+$/.test(word) && !KEYWORD.test(word) && !isTypeWord(word));
  return (
    !/[=(){}<>[\];"`]|^[\w-]+\??: |^- /.test(text) &&
    words.length > 1 &&
    (plain.length > 1 || /(^| )(the|an?|is|of|in|no|only)( |$)/.test(text))
  );
}

/** The symbol that a pasted declaration is of: the target, if the names agree, or else something in it. */
function declaredTarget(name: string, context: Context): Target {
  const { target } = context;
  const path = pathOf(name, target, { ...context, evidence: "" }).split(".");
  if (!name || target.symbol.at(-1) === path.at(-1) || (name === "constructor" && target.symbol.length)) return target;
  return within({ ...target, lines: undefined }, path);
}

const VALUE = /^(-?\d|["'[]|new |[\w.]+\(|(true|false|null|undefined|Infinity|NaN|[A-Z]\w*\.[A-Z_]+)$)/;

/** A pasted declaration, as the checks that it amounts to. */
export function readDeclaration(text: string, context: Context): Check[] {
  const { target, kind } = context;
  if (kind === "data") {
    const [, key, value] =
      /^["']?([\w@./:-]+?)["']?\s*[:=]\s+(.+?),?$/.exec(text) ?? /^(go|module|toolchain) (\S+)$/.exec(text) ?? [];
    return key && !/[[{]$/.test(text)
      ? [check({ ...target, lines: undefined }, "value", `${key} = ${value}`, { guessed: true })]
      : [];
  }
  const [, name, extended, listed] =
    /^(?:export |default |abstract )*(?:class|interface) (\w+)(?:<.*?>)?(?: extends ([\w.]+)|\(([\w.]+)[,)])/.exec(
      text,
    ) ?? [];
  if (name) return [check(declaredTarget(name, context), "extends", extended ?? listed)];
  if (/^@[\w.]+(\(.*\))?$/.test(text) && (target.symbol.length || target.lines))
    return [check(target, "decorator", text)];
  const [, alias, type] = /^(?:export )?type (\w+) (?:= )?(?!struct|interface)(.+?);?$/.exec(text) ?? [];
  if (alias && !/[{=]$/.test(text)) {
    const declared = declaredTarget(alias, context);
    // In Go, the equals sign is what makes it an alias.
    return [check(declared, "type", type), ...(text.includes(`${alias} = `) ? [check(declared, "contains", "=")] : [])];
  }
  // `(int, error)` alone may as well be what Go returns.
  const signature = /^\([^:()]*\)$/.test(text) ? undefined : readSignature(text);
  const isTyped = signature?.returns !== undefined || signature?.parameters.some(({ type }) => type);
  if (signature && (signature.declared || isTyped) && !/^return |^\w+\??: /.test(text))
    return [check(declaredTarget(signature.name, context), "signature", text, { guessed: true })];
  const slot = readNamedType(text.replace(/^((export|const|let|var|private|public|protected|static|readonly) )+/, ""));
  if (!slot || (slot.type === undefined && slot.value === undefined)) return [];
  const itself = declaredTarget(slot.path.join("."), context);
  const [owner, own] = [{ ...itself, symbol: itself.symbol.slice(0, -1) }, itself.symbol.at(-1)];
  // In an object literal, what follows the colon is a value.
  const isEntry =
    slot.value === undefined &&
    text.includes(":") &&
    (/\.(go|[cm]?js)$/.test(target.location) || VALUE.test(slot.type ?? ""));
  const value = isEntry ? slot.type : slot.value;
  return [
    check(owner, "has", `any ${own}`, {
      verifiesOnly: owner.symbol.length === 0 || !/[:=] /.test(text),
      guessed: true,
      silent: true,
    }),
    ...(slot.type && !isEntry
      ? [check(owner, "has", `any ${own}${slot.optional ? "?" : ""}: ${slot.type}`, { guessed: true })]
      : []),
    ...(value ? [check(owner, "default", `${own} = ${value}`, { guessed: true })] : []),
  ];
}

/** A string or a qualified name that prose puts beside its evidence must at least be there. */
function mustOccur(word: string, sentence: string, { target, evidence, kind }: Context): Check[] {
  const isAside = / (like|so|for|because|since|e\.g\.|such|as in|same|than|where|which|can|I) /.test(
    sentence.slice(0, sentence.indexOf(word)),
  );
  const text = reveal(word).replace(/\(\)$/, "");
  if (isAside || kind === "data" || kind === "text") return [];
  // The string might come out of a constant that the evidence names.
  if (/^(["'])\w[\w:-]*\1$/.test(text))
    return identifiersIn(evidence).some((name) => /^_?[A-Z]\w*_|^default/i.test(name) && !sentence.includes(name))
      ? []
      : [check(target, "mentions", text.slice(1, -1), { silent: true })];
  if (/^(:[\w-]+|[A-Z]\w+(-[A-Z]\w+)+)$/.test(text)) return [check(target, "mentions", text, { silent: true })];
  const name = /^[a-z]\w*\.(\w{4,})$/.exec(text)?.[1];
  return name ? [check({ location: target.location, symbol: [] }, "mentions", name, { silent: true })] : [];
}

const FROM_ELSEWHERE =
  /\b(JSDoc|docstring|documents?|documented|comment|through|via|inherit\w*|indirect\w*|eventually|ultimately|picks up|comes from)\b/;

/** Prose holds if its evidence is in the target and it says nothing more. It fails if its evidence is not so. */
export function readByEvidence(sentence: string, context: Context): Reading[] {
  const { evidence, target } = context;
  const said = sentence.replace(/ (when|if) none is \w+$/, "");
  const isPlain = (text: string): boolean =>
    !DENIAL.test(text) && !HEDGE.test(text.replace(/ (to|is|as) false\b| or (newer|later)$/i, ""));
  if (!evidence || !isPlain(mainClause(said))) return [];
  // No evidence shows a condition, but what is done under it has to stand in the code.
  if (!isPlain(said))
    return context.kind === "package" || FROM_ELSEWHERE.test(said)
      ? []
      : [{ checks: [check(target, "quotes", evidence)], unread: said.split(" ") }];
  const words = said.split(" ");
  // The plain words before the verb only say what the sentence is about, which the target says too.
  const verb = words.findIndex((word, i) => i > 0 && inflected(word) === word);
  const subject = words.slice(0, verb).join(" ");
  const isAbout = verb > 0 && verb < 6 && /^[Tt]he [^A-Z]+$/.test(subject) && isRemark(subject);
  const about = isAbout && (context.kind !== "data" || context.line) ? verb : 0;
  const unread = beyondEvidence(words.slice(about), context);
  const declared = readDeclaration(evidence, context);
  // Evidence for something that is said to come from elsewhere need not stand in the target.
  const verifiesOnly =
    (/^[\w*-]+$/.test(evidence) && !/^\w+$/.test(evidence)) || /^\d+$/.test(evidence) || FROM_ELSEWHERE.test(said);
  const asText = context.kind === "package" ? [] : [check(target, "quotes", evidence, { verifiesOnly })];
  // A call that the prose names may stand in a helper, but then somewhere in the file.
  const callee = /^[\w$]+\.[\w$.]+(?=\(|$)/.exec(evidence)?.[0];
  const inFile =
    callee && said.includes(callee) && /\b(through|via|from calling) /.test(said) && context.kind === "symbol";
  const absent = verifiesOnly
    ? inFile
      ? [check({ location: target.location, symbol: [] }, "quotes", callee, { silent: true })]
      : []
    : unread.flatMap((word) => mustOccur(word, said, context));
  return [asText.length ? (verifiesOnly ? [...absent, ...asText] : [...asText, ...absent]) : [], declared]
    .filter((checks) => checks.length)
    .map((checks) => ({ checks, unread }));
}
