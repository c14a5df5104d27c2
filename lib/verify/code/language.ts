import type { Answer, Truth } from "../answer.js";
import type { Region, Source } from "../project/source.js";
import type { View } from "../project/view.js";

/** Whether something has the type that a claim spells out. */
export interface TypeCheck {
  (claimed: string): Truth;
  /** The real type, as the code writes it or the compiler infers it. */
  written?: () => string | undefined;
}

/** An expression as the code writes it. */
export interface Expression {
  text: string;
  /** What a name such as `LIMIT` or `time.Second` stands for where the expression is, if that never changes. */
  resolve(name: string): Expression | undefined;
}

/** What a parameter, field or constant is given where it is declared. */
export type Initializer = Expression | "none" | "unknown";

/** What `is` can say of a symbol. */
export const TRAITS = [
  "class",
  "interface",
  "struct",
  "enum",
  "type",
  "function",
  "method",
  "property",
  "getter",
  "constant",
  "variable",
  "async",
  "generator",
  "static",
  "abstract",
  "readonly",
  "public",
  "protected",
  "private",
  "deprecated",
  "pointer-receiver",
] as const;
export type Trait = (typeof TRAITS)[number];

export interface Parameter {
  /** Empty for one that is destructured or has no name. */
  name: string;
  optional: Truth;
  rest: boolean;
  /** Python's `self` and `cls`, which callers do not pass. */
  receiver?: boolean;
  /** Left out in a language that has no such thing. */
  keywordOnly?: boolean;
  hasType: TypeCheck;
  initializer(): Initializer;
  /** A field of its type, as in `options.retries`. */
  field(name: string): Entity | Answer;
}

export interface Signature {
  /** Where options are usually keywords: whether the body may read this key from any parameter. By default it may. */
  mayReadKey?(name: string): boolean;
  evidence: string;
  /** All of them, in order. */
  parameters: Parameter[];
  returns: TypeCheck;
  /** Why the function may take `name` although no parameter is called so. */
  mayTake(name: string): string | undefined;
}

export interface Decorator {
  /** As written, without the `@`. */
  text: string;
  /** Dotted names: as written, then what aliases stand for. */
  names: string[];
}

/** Something that has a name in the code: a function, a type, a variable, a member. */
export interface Entity {
  evidence: string;
  /** Whether it may be left out of a value of its owner. */
  optional: Truth;
  hasType: TypeCheck;
  /** Unknown also where the word is loose, such as `function` for a method. */
  is(trait: Trait): Truth;
  initializer(): Initializer;
  /** Nothing when they cannot be seen, as in a declaration file. */
  decorators(): Decorator[] | undefined;
  /** Whether it inherits from the type, or in Go embeds it. */
  extends(name: string, directly: boolean): Answer;
  implements(name: string): Answer;
  /** Where it is declared, decorators included. */
  regions(): Region[];
  member(name: string): Entity | Answer;
  /** Those of a type, inherited ones too. There may be more, as `member` tells. */
  memberNames?(): string[] | undefined;
  /** One for each overload that callers see. */
  signatures(): Signature[] | Answer;
}

export interface Module {
  symbol(name: string): Entity | Answer;
  exported(name: string): Answer;
  /** What is declared inside a function, by its offset in the outline. */
  local?(offset: number): Entity | Answer;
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

export interface Import {
  offset: number;
  /** As written: `./a.js`, `.models`, `net/http`. */
  module: string;
  /** The names taken from it and the names that they get here; `*` if all are taken. */
  names: string[];
}

/** What the probes ask of a language. Each function throws `Unknowable` for a file with a syntax error. */
export interface Language {
  module(view: View, source: Source): Module;
  inert(source: Source): Inert[];
  outline(source: Source): Declaration[];
  /** Those inside functions too. */
  imports(source: Source): Import[];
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
