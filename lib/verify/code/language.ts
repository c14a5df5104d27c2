import type { Answer, Truth } from "../answer.js";
import type { Region, Source } from "../project/source.js";
import type { View } from "../project/view.js";

/** Whether something has the type that a claim spells out. */
export type TypeCheck = (claimed: string) => Truth;

export interface Parameter {
  name: string;
  optional: boolean;
  rest: boolean;
  hasType: TypeCheck;
}

export interface Signature {
  evidence: string;
  parameters: Parameter[];
  returns: TypeCheck;
  /** Why the function may take `name` although no parameter is called so. */
  mayTake(name: string): string | undefined;
}

/** Something that has a name in the code: a function, a type, a variable, a member. */
export interface Entity {
  evidence: string;
  optional: boolean;
  hasType: TypeCheck;
  /** Where it is declared. */
  regions(): Region[];
  member(name: string): Entity | Answer;
  /** One for each overload that callers see. */
  signatures(): Signature[] | Answer;
}

export interface Module {
  symbol(name: string): Entity | Answer;
  exported(name: string): Answer;
}

/** A comment or a literal, with its delimiters. */
export interface Inert {
  start: number;
  end: number;
  /** `line` has no closing delimiter; `markup` has none at all. */
  kind: "delimited" | "line" | "markup";
}

export interface Declaration {
  /** `["Class", "method"]` */
  path: string[];
  offset: number;
  /** Declared inside a function or a block, where no target reaches. */
  local: boolean;
}

/** A place where a name is called, or handed on so that something else may call it. */
export interface Use {
  offset: number;
  /** Dotted names: as written, then what aliases stand for. Empty for a computed callee such as `table[key]()`. */
  names: string[];
  called: boolean;
  /** The name is a local one that hides an outer one. */
  shadows?: boolean;
}

/** What the probes ask of a language. Each function throws `Unknowable` for a file with a syntax error. */
export interface Language {
  module(view: View, source: Source): Module;
  inert(source: Source): Inert[];
  outline(source: Source): Declaration[];
  /** Nothing when the region holds no code that runs, as a bare declaration does. */
  uses(view: View, region: Region): Use[] | undefined;
}

export type Grammar = "TypeScript" | "Tsx" | "JavaScript" | "python" | "go";

const GRAMMARS: [RegExp, Grammar][] = [
  [/\.[cm]?ts$/, "TypeScript"],
  [/\.tsx$/, "Tsx"],
  [/\.([cm]?js|jsx)$/, "JavaScript"],
  [/\.pyi?$/, "python"],
  [/\.go$/, "go"],
];

export const grammarOf = (path: string): Grammar | undefined => GRAMMARS.find(([ending]) => ending.test(path))?.[1];
