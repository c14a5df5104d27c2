import { commonJsOf, EXPORTS, rebinds, spreadScripts } from "./common-js.js";
import { isJavaScript, parseErrorsOf, ts, walk } from "./compiler.js";
import type { Compilation } from "./program.js";
import { requiredScript, requiresUnread } from "./script-exports.js";
import { isSymbolKey, isUnheardOf, makesUpNames, mayWrite, writesIn, writesTo } from "./script-members.js";
import { aliased, unresolvedIn } from "./unresolved.js";

/** What `export =` or `module.exports =` gives, if the module has one. */
export function assignedExport(checker: ts.TypeChecker, module: ts.Symbol): ts.Symbol | undefined {
  const assigned = module.exports?.get(ts.InternalSymbolName.ExportEquals);
  return assigned && aliased(checker, assigned);
}

export function exportsOf(checker: ts.TypeChecker, module: ts.Symbol): ts.Symbol[] {
  const assigned = assignedExport(checker, module);
  const type = assigned && checker.getTypeOfSymbol(assigned);
  const isContainer =
    type && type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) && !checker.isArrayLikeType(type);
  const all = [...checker.getExportsOfModule(module), ...(isContainer ? type.getProperties() : [])];
  const hidden = (symbol: ts.Symbol): boolean =>
    symbol.name === "export=" ||
    (symbol.flags & ts.SymbolFlags.Prototype) !== 0 ||
    (symbol.declarations ?? []).some(
      (node) => ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier,
    );
  return all.filter((symbol) => !hidden(symbol));
}

/** The specifier of each `export * from`. */
const starsOf = (module: ts.Symbol): ts.Expression[] =>
  (module.exports?.get(ts.InternalSymbolName.ExportStar)?.declarations ?? []).flatMap((star) =>
    ts.isExportDeclaration(star) ? (star.moduleSpecifier ?? []) : [],
  );

/** A name that two `export *` give for different things is exported by neither. The compiler lists the first. */
export function clashDoubt(checker: ts.TypeChecker, module: ts.Symbol, symbol: ts.Symbol): string | undefined {
  if (module.exports?.has(symbol.escapedName)) return undefined;
  const offered = starsOf(module)
    .flatMap((specifier) => checker.getSymbolAtLocation(specifier) ?? [])
    .flatMap((target) => checker.tryGetMemberInModuleExports(symbol.name, target) ?? []);
  return new Set(offered.map((each) => aliased(checker, each))).size > 1 ? "two `export *` give this name" : undefined;
}

/** Why an export that the compiler lists may be gone when the module has run. */
export function lostExportDoubt(module: ts.Symbol, symbol: ts.Symbol): string | undefined {
  const file = module.declarations?.find(ts.isSourceFile);
  const [replacement, second] = file && isJavaScript(file) ? commonJsOf(file).replacements : [];
  if (symbol.declarations?.every((node) => node.getSourceFile() === file && ts.findAncestor(node.parent, rebinds))) {
    return "it is set on a function's own `exports` or `module`";
  }
  if (!file || !replacement) return undefined;
  if (second) return "module.exports is assigned more than once";
  const rebound = /\bexports\s*=\s*module\.exports\b|\bmodule\.exports\s*=\s*exports\b/.test(file.text);
  const lost = (node: ts.Node): boolean => {
    const text = node.getSourceFile() === file ? node.getText() : "";
    if (!/^(module\.)?exports\b/.test(text) || node === replacement) return false;
    return node.pos < replacement.pos || (text.startsWith("exports") && !rebound);
  };
  return symbol.declarations?.every(lost) ? "it is set on an object that `module.exports =` replaces" : undefined;
}

const isQuotedIn = (file: ts.SourceFile, name: string): boolean =>
  [`'${name}'`, `"${name}"`].some((quoted) => file.text.includes(quoted));

function scriptDoubt(checker: ts.TypeChecker, file: ts.SourceFile, name: string): string | undefined {
  const { replacements, escapes } = commonJsOf(file);
  // `var api = module.exports = {}` and `module.exports = api` give the exports a second name.
  const aliases = replacements.flatMap(({ parent, right }) => [
    right.getText(),
    ...(ts.isVariableDeclaration(parent) ? [parent.name.getText()] : []),
  ]);
  const isFilled = writesIn(checker, file).some(
    (each) =>
      (EXPORTS.test(each.owner) || (aliases.includes(each.owner) && !each.node.getText().includes("prototype"))) &&
      mayWrite(each, name),
  );
  if (escapes || isFilled || replacements.length > 1) return "its exports are put together when it runs";
  const [replacement] = replacements;
  if (!replacement) return undefined;
  let open = false;
  walk(replacement.right, (node) => {
    if (ts.isSpreadAssignment(node) && requiredScript(checker, node.expression)) return false;
    open ||=
      (ts.isComputedPropertyName(node) && !isSymbolKey(checker, node.expression)) ||
      ts.isSpreadAssignment(node) ||
      ts.isCallExpression(node);
    return (
      !ts.isFunctionLike(node) &&
      !ts.isClassLike(node) &&
      !(ts.isPropertyAssignment(node) && !ts.isComputedPropertyName(node.name))
    );
  });
  const whole = checker.getSymbolAtLocation(replacement.right);
  const declarations = [whole, whole && aliased(checker, whole)].flatMap((each) => each?.declarations ?? []);
  const filledLater = writesTo(checker, declarations).some(
    (each) =>
      mayWrite(each, name) &&
      (each.name === undefined || ts.isBinaryExpression(each.node)) &&
      (!each.registered || isQuotedIn(file, name)),
  );
  const mentioned = file.text
    .split(/\.(?=[\w$]+\s*=[^=])/)
    .some((part, i) => i > 0 && /^[\w$]+/.exec(part)?.[0] === name);
  const isAny = checker.getTypeAtLocation(replacement.right).flags & ts.TypeFlags.Any;
  return open || filledLater || mentioned || isAny ? "its exports are put together when it runs" : undefined;
}

/** Why a module may export a name that the compiler does not list. */
export function exportDoubt(compilation: Compilation, start: ts.Symbol, name: string): string | undefined {
  const { checker } = compilation;
  const modules = new Set([start]);
  for (const module of modules) {
    for (const node of module.declarations ?? []) {
      const file = node.getSourceFile();
      if (parseErrorsOf(file).length) return "a module that it re-exports has a syntax error";
      if (ts.isModuleDeclaration(node) && !node.body) return "its declaration lists no exports";
      const doubt = ts.isSourceFile(node) && isJavaScript(file) ? scriptDoubt(checker, file, name) : undefined;
      const isBounded = (): boolean =>
        isUnheardOf(compilation, name) && !makesUpNames(checker, file, name) && !requiresUnread(checker, file);
      if (doubt && !isBounded()) return doubt;
      for (const spread of spreadScripts(checker, file)) {
        if (exportsOf(checker, spread).some((each) => each.name === name))
          return "a module that it copies has the name";
        modules.add(spread);
      }
    }
    const assigned = assignedExport(checker, module);
    if (assigned) {
      const type = checker.getTypeOfSymbol(assigned);
      const open = type.flags & ts.TypeFlags.Any || type.getStringIndexType();
      if (name === "default") return "it is CommonJS, whose default export depends on who imports it";
      if (open || unresolvedIn(checker, type.getSymbol()?.declarations ?? []))
        return "what it exports has no known type";
      if (module !== start && type.getProperty(name)) return "it comes from CommonJS, through `export *`";
      if (assigned.flags & ts.SymbolFlags.ValueModule) modules.add(assigned);
    }
    if (name === "default") {
      const isScript = module.declarations?.some((node) => ts.isSourceFile(node) && !ts.isExternalModule(node));
      return isScript ? "it is CommonJS, whose default export depends on who imports it" : undefined;
    }
    for (const specifier of starsOf(module)) {
      const target = checker.getSymbolAtLocation(specifier);
      if (!target) return `it re-exports everything of ${specifier.getText()}, which the compiler cannot resolve`;
      modules.add(target);
    }
  }
  return undefined;
}
