import { closingOf, splitOutside } from "../tokens.js";
import { type NamedType, readNamedType } from "./named-type.js";

export type PastedParameter = Omit<NamedType, "path"> & { keywordOnly: boolean };

/** A function's header as someone pasted or remembered it, in any of the four languages. */
export interface PastedSignature {
  /** Dotted, with Go's receiver type in front; empty if the text starts at the bracket. */
  name: string;
  async: boolean;
  /** A keyword such as `def` starts it, so it claims to be the declaration and not a sketch of a call. */
  declared: boolean;
  /** `*` or empty for a Go method; else nothing. */
  receiver: string | undefined;
  parameters: PastedParameter[];
  /** An ellipsis stands for parameters that are left out. */
  abridged: boolean;
  returns: string | undefined;
}

const MODIFIERS =
  /^((?:(?:export|default|declare|public|private|protected|static|abstract|override|async|function\s*\*?|def|func|const|let|var|new)\s+)*)/;
const RECEIVER = /^\(\s*(?:\w+\s+)?(\*?)\s*(\w+)(?:\[[^\]]*\])?\s*\)\s*\.?\s*(?=\w+\s*[([])/;
const NAME =
  /^([#\p{L}_$][\p{L}\p{N}_$.#]*)?\??\s*(?:[=:]\s*(async\s+)?(?:function\s*\*?\s*[\w$]*\s*)?)?(?:<.*?>|\[.*?\])?\s*(?=\()/su;
const GO_PREDECLARED = /^(any|bool|string|byte|rune|error|u?int\d*|float\d+)$/;

const unnamed = (type: string | undefined): Omit<NamedType, "path"> => ({
  name: "",
  optional: false,
  rest: false,
  type,
  value: undefined,
});

function parametersOf(written: string[], isGo: boolean): PastedParameter[] | undefined {
  const named = written.map((each) =>
    readNamedType(each.replace(/^((public|private|protected|readonly)\s+|@\w+(\(.*?\))?\s+)+/, ""), isGo),
  );
  const spaced = written.some((each, i) => named[i]?.type && !each.includes(":"));
  const typesOnly = !spaced && (isGo || written.some((each) => GO_PREDECLARED.test(each) && each !== "error"));
  const parameters: PastedParameter[] = [];
  let keywordOnly = false;
  for (const [i, text] of written.entries()) {
    if (text === "*" || text === "/") {
      keywordOnly ||= text === "*";
      continue;
    }
    const read = typesOnly ? unnamed(text) : /^[{[]/.test(text) ? unnamed(undefined) : named[i];
    if (!read || (!typesOnly && (named[i]?.path.length ?? 1) > 1)) return undefined;
    // In Go, `a, b int` gives both the type.
    const type = read.type ?? (spaced ? named.slice(i).find((each) => each?.type)?.type : undefined);
    parameters.push({ ...read, type, keywordOnly: keywordOnly && !read.rest });
    keywordOnly ||= /^\*\w/.test(text) && !typesOnly;
  }
  return parameters;
}

export function readSignature(pasted: string): PastedSignature | undefined {
  const text = pasted.trim().replace(/^func(?=\()/, "func ");
  const [modifiers = ""] = MODIFIERS.exec(text) ?? [];
  const [receiverText = "", receiver, owner] = RECEIVER.exec(text.slice(modifiers.length)) ?? [];
  const afterReceiver = text.slice(modifiers.length + receiverText.length);
  const [head, name = "", assignedAsync] = NAME.exec(afterReceiver) ?? [];
  const list = head === undefined ? "" : afterReceiver.slice(head.length);
  const end = closingOf(list);
  if (end < 0) return undefined;

  const all = splitOutside(list.slice(1, end), ",").filter(Boolean);
  const written = all.filter((each) => !/^(\.\.\.|…)$/.test(each));
  const isGo = /\bfunc\b/.test(modifiers) || receiver !== undefined;
  const parameters = parametersOf(written, isGo);
  const tail = list
    .slice(end + 1)
    .replace(/\s*(=>\s*)?(\{\s*(\.\.\.|…)\s*\}|:\s*\.\.\.|[{:;,]|=>)\s*$/, "")
    .trim();
  const returns = /^(?::|->|=>|→)\s*(.+)$/s.exec(tail)?.[1] ?? (tail || undefined);
  // Without a mark, only a Go type may follow the parameters.
  const isWord = !modifiers && /^(?!(error|string|bool|u?int|byte|rune|any)$)[a-z]+$/.test(tail);
  const isProse = returns === tail && (isWord || !/^(\(.*\)|[*[\]\w.{}]+|(func|map|chan|<-).*)$/s.test(tail));
  if (!parameters || isProse) return undefined;
  return {
    name: owner ? `${owner}.${name}` : name,
    async: /\basync\b/.test(modifiers) || assignedAsync !== undefined,
    declared: /\b(def|func|function)\b/.test(modifiers + head),
    receiver,
    parameters,
    abridged: written.length < all.length,
    returns: returns ?? (isGo && /\bfunc\b/.test(modifiers) && /\{\s*$/.test(text) ? "void" : undefined),
  };
}
