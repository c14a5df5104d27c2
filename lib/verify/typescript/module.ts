import { join } from "node:path";
import { escapeRegExp } from "../../input/template.js";
import { type Answer, instead, isAnswer, no, similar, Unknowable, unsure, yes } from "../answer.js";
import type { Entity, Module } from "../code/language.js";
import { cite, type Source } from "../project/source.js";
import type { View } from "../project/view.js";
import { assignedEntity } from "./assigned-entity.js";
import { spreadScripts, writtenExport } from "./common-js.js";
import { isJavaScript, localsOf, moduleSymbolOf, ts, walk } from "./compiler.js";
import { describing, toEntity } from "./entity.js";
import { citeNode, requireSyntax } from "./evidence.js";
import { assignedExport, clashDoubt, exportDoubt, exportsOf, lostExportDoubt } from "./exports.js";
import { type Compilation, compileFile, compilePackage, resolutionHost, sourceOf } from "./program.js";
import { isInvented, staysPrivate } from "./script-exports.js";
import { DEFAULT_OPTIONS } from "./tsconfig.js";
import { wrappersOf } from "./wrappers.js";

/** What a script, or one that it spreads into its exports, adds where the compiler does not look. */
function scriptExport(compilation: Compilation, script: ts.SourceFile, name: string): Entity | Answer | undefined {
  const { checker } = compilation;
  const files = new Set([script]);
  for (const file of files) {
    const write = writtenExport(checker, file, name);
    const key = write && ts.isObjectLiteralElement(write.node) ? write.node.name : undefined;
    const property = key && checker.getSymbolAtLocation(key);
    if (property) return toEntity(compilation, [property], [file]);
    if (write && (file === script || !ts.isCallExpression(write.node)))
      return assignedEntity(describing(compilation), write.node, write.value, [file]);
    for (const each of spreadScripts(checker, file).flatMap(
      (module) => module.declarations?.filter(ts.isSourceFile) ?? [],
    ))
      files.add(each);
  }
  return undefined;
}

function findExport(compilation: Compilation, module: ts.Symbol, name: string): Entity | Answer {
  const { checker } = compilation;
  const scopes = module.declarations ?? [];
  const all = exportsOf(checker, module);
  const symbol = all.find((each) => each.name === name);
  const script = symbol ? undefined : scopes.find(ts.isSourceFile);
  const written = script && isJavaScript(script) ? scriptExport(compilation, script, name) : undefined;
  if (written) return written;
  const doubt = symbol
    ? (clashDoubt(checker, module, symbol) ?? lostExportDoubt(module, symbol))
    : exportDoubt(compilation, module, name);
  if (symbol && !doubt) return toEntity(compilation, [symbol], scopes);

  const names = all.map((each) => each.name);
  const [near] = similar(name, names);
  const shown = (symbol ?? all.find((each) => each.name === near))?.declarations?.[0];
  const [file] = scopes.map((node) => node.getSourceFile());
  const where = shown ? citeNode(compilation, shown) : file ? cite(sourceOf(file), 0) : module.name;
  return doubt ? unsure(`${where}; ${doubt}`) : no(`${where}; no export "${name}"; ${instead(name, names)}`);
}

/** What the module is as a whole, when `name` is the name that it was declared with. */
function wholeExport(compilation: Compilation, module: ts.Symbol, name: string): Entity | Answer | undefined {
  const { checker } = compilation;
  const whole = assignedExport(checker, module) ?? checker.tryGetMemberInModuleExports("default", module);
  if (!whole) return undefined;
  const target = whole.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(whole) : whole;
  const declarations = [target, checker.getTypeOfSymbol(target).getSymbol()].flatMap(
    (each) => each?.declarations ?? [],
  );
  const named = declarations.some(
    (node) => !ts.isInterfaceDeclaration(node) && ts.getNameOfDeclaration(node)?.getText() === name,
  );
  return named || name === "default" ? toEntity(compilation, [whole], module.declarations ?? []) : undefined;
}

function exported(compilation: Compilation, module: ts.Symbol, name: string): Answer {
  const found = findExport(compilation, module, name);
  if (!isAnswer(found)) return yes(found.evidence);
  const whole = found.holds === false ? wholeExport(compilation, module, name) : undefined;
  return whole ? unsure(`${whole.evidence}; it is the default export, and cannot be imported by this name`) : found;
}

const isRequire = (node: ts.Node | undefined): boolean => node !== undefined && /^require\s*\(/.test(node.getText());

function isImport(node: ts.Declaration): boolean {
  const variable = ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : node;
  if (ts.isVariableDeclaration(variable)) return isRequire(variable.initializer);
  return (
    ts.findAncestor(node, (each) => ts.isImportDeclaration(each) || ts.isImportEqualsDeclaration(each)) !== undefined
  );
}

/** A file's symbols are what it declares at its top level or in a wrapper, and what it exports. */
export function fileModule(view: View, source: Source): Module {
  const compilation = compileFile(view, source.path);
  const { checker, file } = compilation;
  requireSyntax(file);
  const module = moduleSymbolOf(file) && checker.getMergedSymbol(moduleSymbolOf(file) as ts.Symbol);
  const wrapped = wrappersOf(file)
    .flatMap((each) => [...localsOf(each).values()])
    .filter(({ declarations }) => !declarations?.some(ts.isParameter));
  function local(name: string): ts.Symbol | undefined {
    const [only, another] = wrapped.filter((each) => each.name === name);
    return localsOf(file).get(ts.escapeLeadingUnderscores(name)) ?? (another ? undefined : only);
  }
  // The compiler also lists `module`, and a global that JavaScript assigns to, with the bare name for a declaration.
  const declared = (symbol: ts.Symbol | undefined): symbol is ts.Symbol =>
    symbol?.declarations?.some((node) => !isImport(node) && !ts.isSourceFile(node) && !ts.isIdentifier(node)) ?? false;
  const ambient = file.statements.some((node) => ts.isModuleDeclaration(node) && !ts.isIdentifier(node.name));

  return {
    symbol(name) {
      const own = local(name);
      if (declared(own)) return toEntity(compilation, [checker.getExportSymbolOfSymbol(own)], [file]);
      const found = module ? findExport(compilation, module, name) : no("");
      if (!isAnswer(found)) return found;
      const whole = module && wholeExport(compilation, module, name);
      if (whole || (found.holds === undefined && !isInvented(compilation, file, name))) return whole ?? found;
      const imported = local(name)?.declarations?.find(isImport);
      if (imported)
        return no(`${cite(source, imported.getStart())}; "${name}" is imported here, not declared or exported`);
      const symbols = [
        ...[...localsOf(file).values(), ...wrapped].filter(declared),
        ...(module ? exportsOf(checker, module) : []),
      ];
      return no(
        `no symbol "${name}"; ${instead(
          name,
          symbols.map((each) => each.name),
        )}`,
      );
    },
    local(offset) {
      let symbol: ts.Symbol | undefined;
      walk(file, (node) => {
        if (ts.isMemberName(node) && node.getStart() === offset) symbol = checker.getSymbolAtLocation(node);
        return node.pos <= offset && offset < node.end;
      });
      return toEntity(compilation, symbol ? [symbol] : [], [file]);
    },
    exported(name) {
      if (!module && /^define\(/m.test(source.text))
        return unsure(`${cite(source, 0)}; it is an AMD module, whose exports are what its function returns`);
      const mayBeCommonJs = /\bexports\b/.test(source.text) && !ts.isExternalModule(file);
      const answer = module
        ? exported(compilation, module, name)
        : (ambient || mayBeCommonJs ? unsure : no)(`${cite(source, 0)}; the compiler finds no exports in this file`);
      const symbol = local(name);
      const isPrivate =
        answer.holds === false || (!answer.holds && declared(symbol) && staysPrivate(compilation, symbol));
      const own = isPrivate ? symbol?.declarations?.[0] : undefined;
      return own ? no(`${citeNode(compilation, own)}; "${name}" is in the file, but is not exported`) : answer;
    },
  };
}

/** The JavaScript file that an import of an installed package loads. */
function runtimeEntry(view: View, specifier: string, from: string): Source | undefined {
  const options = { ...DEFAULT_OPTIONS, allowJs: true, noDtsResolution: true };
  const { resolvedModule } = ts.resolveModuleName(specifier, join(from, "index.mts"), options, resolutionHost(view));
  const path = resolvedModule?.resolvedFileName;
  return path && /\/node_modules\/.*\.[cm]?js$/.test(path) ? view.text(path) : undefined;
}

/** An installed package, as its type declarations describe it; or its JavaScript, where it has none. */
export function packageModule(view: View, specifier: string, from: string): Module {
  const compilation = compilePackage(view, specifier, from);
  const { module } = compilation;
  if (!module) throw new Unknowable(`the compiler finds neither types nor a module for an import of "${specifier}"`);
  for (const node of module.declarations ?? []) requireSyntax(node.getSourceFile());

  /** Declarations may leave out what the package really exports. */
  function unlessUndeclared(answer: Answer, name: string): Answer {
    if (answer.holds !== false) return answer;
    const entry = runtimeEntry(view, specifier, from);
    const mentioned = entry && new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`).test(entry.text);
    const inCode = mentioned && fileModule(view, entry).exported(name).holds !== false;
    return inCode ? unsure(`${answer.evidence}; its types lack the name, but its code may export it`) : answer;
  }

  return {
    symbol(name) {
      const found = findExport(compilation, module, name);
      return isAnswer(found) ? (wholeExport(compilation, module, name) ?? unlessUndeclared(found, name)) : found;
    },
    exported: (name) => unlessUndeclared(exported(compilation, module, name), name),
  };
}
