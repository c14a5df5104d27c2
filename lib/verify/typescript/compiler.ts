// All that is used of the compiler beyond its public types stands here. ts-morph pins the compiler's version.
import { Project, ts } from "ts-morph";

export { ts };

interface Unlisted {
  CheckFlags: { Readonly: number; Mapped: number };
  getCheckFlags(symbol: ts.Symbol): number;
  bindSourceFile(file: ts.SourceFile, options: ts.CompilerOptions): void;
  matchFiles(
    path: string,
    extensions: readonly string[],
    excludes: readonly string[] | undefined,
    includes: readonly string[],
    caseSensitive: boolean,
    currentDirectory: string,
    depth: number | undefined,
    entries: (folder: string) => { files: string[]; directories: string[] },
    realpath: (path: string) => string,
  ): string[];
}

const unlisted = ts as typeof ts & Unlisted;
export const { bindSourceFile, matchFiles } = unlisted;

/** A mapped type decides this for itself, whatever the declaration says that it maps. */
export function isReadonly(symbol: ts.Symbol): boolean {
  const flags = unlisted.getCheckFlags(symbol);
  if (flags & (unlisted.CheckFlags.Readonly | unlisted.CheckFlags.Mapped))
    return (flags & unlisted.CheckFlags.Readonly) !== 0;
  return symbol.declarations?.some((node) => ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Readonly) ?? false;
}

type BoundFile = ts.SourceFile & {
  parseDiagnostics: ts.DiagnosticWithLocation[];
  locals?: ts.SymbolTable;
  symbol?: ts.Symbol;
  externalModuleIndicator?: unknown;
  checkJsDirective?: { enabled: boolean };
};

export const parseErrorsOf = (file: ts.SourceFile): ts.DiagnosticWithLocation[] => (file as BoundFile).parseDiagnostics;

/** The names that a bound file declares at its top level, or a function in its body and parameters. */
export const localsOf = (scope: ts.Node): ts.SymbolTable => (scope as BoundFile).locals ?? new Map();

/** The checker gives this for ES modules only; CommonJS files have one too. */
export const moduleSymbolOf = (file: ts.SourceFile): ts.Symbol | undefined => (file as BoundFile).symbol;

/** `true` after `@ts-check`, `false` after `@ts-nocheck`. */
export const checkDirectiveOf = (file: ts.SourceFile): boolean | undefined =>
  (file as BoundFile).checkJsDirective?.enabled;

/** The stand-in for a type that could not be resolved. It accepts anything, as `any` does. */
export const isErrorType = (type: ts.Type): boolean =>
  (type.flags & ts.TypeFlags.Any) !== 0 && (type as ts.Type & { intrinsicName: string }).intrinsicName !== "any";

/** ts-morph holds lib.es5.d.ts and the others in memory, under this folder. */
export const LIB_FOLDER = "/node_modules/typescript/lib";
export const bundledLibs: ts.ModuleResolutionHost = new Project({
  useInMemoryFileSystem: true,
}).getModuleResolutionHost();

export const isJavaScript = (file: ts.SourceFile): boolean => /\.([cm]?js|jsx)$/.test(file.fileName);

/** Visits `node` and all below it, except what is below a node for which `visit` returns false. */
export function walk(node: ts.Node, visit: (node: ts.Node) => unknown): void {
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (visit(next) === false) continue;
    const children: ts.Node[] = [];
    ts.forEachChild(next, (child) => void children.push(child));
    for (const child of children.reverse()) pending.push(child);
  }
}
