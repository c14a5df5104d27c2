import { type Answer, instead, isAnswer, no, Unknowable, unsure, yes } from "../answer.js";
import type { Entity, Module } from "../code/language.js";
import { opaqueEntity } from "../code/opaque-entity.js";
import { citeHeader } from "../code/syntax-tree.js";
import { cite, type Source, wholeOf } from "../project/source.js";
import type { View } from "../project/view.js";
import { isGuarded } from "./branches.js";
import { isBuiltin } from "./builtins.js";
import { declaredExports } from "./declared-exports.js";
import { builtinEntity, lookupIn } from "./entity.js";
import { isInstalled } from "./environment.js";
import { isCompiled, type ModuleFile, moduleOfSource, submoduleOf } from "./import-path.js";
import { inspectedEntity } from "./inspected-entity.js";
import { meaningOf, meaningOfDotted, soleBinding } from "./resolve.js";
import { mayGetLater, mayGetName } from "./run-time-names.js";
import { moduleScope } from "./scope.js";
import { inspectedAt, inspectedSymbol, inspectionOf } from "./standard-library.js";

export function citeModule(view: View, { name, source, path }: ModuleFile): string {
  if (source) return cite(source, 0);
  return path ? `${view.disk.nameOf(path)}: the module ${name}` : `${name} is built into Python`;
}

function moduleEntity(view: View, module: ModuleFile, evidence = citeModule(view, module)): Entity {
  return {
    ...opaqueEntity(evidence, "it is a module"),
    regions: () => (module.source ? [wholeOf(module.source)] : []),
    member: (name) => openModule(view, module).symbol(name),
  };
}

function sourceModule(view: View, module: ModuleFile, source: Source): Module {
  const { names, stars } = moduleScope(source);
  const declared = declaredExports(view, source);
  const citeName = (name: string): string => {
    const node = names.get(name)?.at(-1)?.node ?? stars.at(-1)?.node;
    return node ? citeHeader(source, node) : cite(source, 0);
  };

  function inspected(name: string): Entity | Answer | undefined {
    const inspection = inspectionOf(view, module);
    if (typeof inspection === "string") return undefined;
    const item = inspection.symbols.get(name);
    // The source imports it on another platform.
    if (!item && names.has(name)) return undefined;
    const original = item?.origin ? soleBinding(meaningOfDotted(view, undefined, item.origin)) : undefined;
    if (original?.kind === "class" && isInstalled(view, original.source.path)) return lookupIn(view).entity([original]);
    return inspectedSymbol(inspection, module.name, name, mayGetLater(source, name));
  }

  /** The interpreter knows what a variable such as `os.environ` holds. */
  function withInspectedMembers(variable: Entity, name: string): Entity {
    function member(key: string): Entity | Answer {
      const found = variable.member(key);
      const held = isAnswer(found) && found.holds === undefined ? inspected(name) : undefined;
      return held && !isAnswer(held) ? held.member(key) : found;
    }
    return { ...variable, member };
  }

  function symbol(name: string): Entity | Answer {
    const meaning = meaningOf(view, source, name);
    const bindings = names.get(name) ?? [];
    const isListed = declared?.names.includes(name);
    const isVague = !meaning || (meaning.kind === "foreign" && !meaning.name) || `${module.name}.${name}` === "os.path";
    const submodule = isVague ? submoduleOf(view, module, name) : undefined;
    if (submodule) return moduleEntity(view, submodule);
    const computed = !meaning || meaning.kind === "foreign" ? inspected(name) : undefined;
    if (computed) return computed;
    if (!meaning) {
      if (!mayGetName(source, name) && !isListed)
        return no(`no symbol "${name}"; ${instead(name, [...(declared?.names ?? []), ...names.keys()])}`);
      return unsure(`${cite(source, 0)}; "${name}" is not declared, but the module may get names when it runs`);
    }
    // Python can import it from here, but only a package's front, `__all__` or `x as x` means it to.
    const isBorrowed =
      bindings.length > 0 &&
      bindings.every(({ kind, node }) => kind === "import" && !node.text().includes(`${name} as ${name}`));
    const isOffered =
      isListed ||
      module.folders.length > 0 ||
      (isInstalled(view, source.path) && meaning.kind !== "module" && !declared);
    if (isBorrowed && !isOffered) return unsure(`${citeName(name)}; "${name}" is imported here, not declared`);
    if (meaning.kind === "module") return moduleEntity(view, meaning.module, citeName(name));
    if (meaning.kind === "declared") {
      const found = lookupIn(view).entity(meaning.bindings);
      // Only the interpreter knows that `randint = _inst.randint` is a function, or that one stands in for a class.
      const isFallback = /^[A-Z]/.test(name) && bindings.some(({ kind }) => kind === "import");
      const isUnclear = !isAnswer(found) && (found.is("class") === undefined || (isFallback && found.is("function")));
      const held = isUnclear ? inspected(name) : undefined;
      if (held && !isAnswer(held) && (held.is("class") || held.is("function"))) return held;
      if (!isAnswer(found) && meaning.bindings.every(({ kind }) => kind === "variable"))
        return withInspectedMembers(found, name);
      // A function may hide the submodule that it was taken from.
      const hidden = !isAnswer(found) && found.is("function") && submoduleOf(view, module, name);
      return hidden ? { ...found, member: moduleEntity(view, hidden).member } : found;
    }
    const isThere =
      meaning.compiled &&
      (meaning.name ? isListed || bindings.some(({ conditional }) => !conditional) : isListed && declared?.complete);
    const original = isThere && inspectedAt(view, meaning.name);
    if (original) return inspectedEntity(original);
    if (isThere) return opaqueEntity(citeName(name), "it comes from a compiled module, which has no source");
    return unsure(`${citeName(name)}; "${name}" may come from a module whose source is not read`);
  }

  function exported(name: string): Answer {
    const found = symbol(name);
    const inspection = declared?.complete === false ? inspectionOf(view, module) : undefined;
    const listed =
      typeof inspection === "object" && inspection.listed ? { names: inspection.listed, complete: true } : declared;
    if (typeof inspection === "object" && isAnswer(found)) return found;
    const unlisted = listed !== undefined && !listed.names.includes(name);
    // `from package import module` works whatever `__all__` says.
    if (
      !isAnswer(found) &&
      !listed?.names.includes(name) &&
      (unlisted || !names.has(name)) &&
      submoduleOf(view, module, name) &&
      !name.startsWith("_")
    )
      return unsure(
        `${found.evidence}; "${name}" is a module of this package, which does not list or import it; claim "exists"`,
      );
    if (unlisted && listed.complete && (!names.has("__getattr__") || !mayGetName(source, name))) {
      // What a dependency offers beyond `__all__` can be imported all the same.
      if (isInstalled(view, source.path) && !name.startsWith("_") && !isAnswer(found))
        return unsure(`${found.evidence}; it can be imported, but is not in __all__; claim "exists"`);
      return no(`${citeName("__all__")}; "${name}" is not in __all__; ${instead(name, listed.names)}`);
    }
    if (isAnswer(found)) return found.holds === false ? no(`${cite(source, 0)}; ${found.evidence}`) : found;
    if (unlisted) return unsure(`${citeName("__all__")}; __all__ is put together when the module runs`);
    if (!listed && /^_(?!_\w+__$)/.test(name)) return no(`${found.evidence}; the leading underscore makes it private`);
    if (names.get(name)?.every(({ node }) => isGuarded(node)) && !(listed && names.has("__getattr__")))
      return unsure(`${found.evidence}; this may not run when the module is imported`);
    return yes(found.evidence);
  }

  return { symbol, exported };
}

export function openModule(view: View, module: ModuleFile): Module {
  if (module.source) return sourceModule(view, module, module.source);
  const evidence = citeModule(view, module);
  const inspection = isCompiled(module) ? inspectionOf(view, module) : undefined;
  if (typeof inspection === "string" && module.name !== "builtins")
    throw new Unknowable(`${evidence}; it is compiled, and ${inspection}`);
  function symbol(name: string): Entity | Answer {
    if (typeof inspection === "object") return inspectedSymbol(inspection, module.name, name);
    if (inspection)
      return isBuiltin(name) ? builtinEntity(view, name, inspection) : unsure(`${evidence}, and ${inspection}`);
    const submodule = submoduleOf(view, module, name);
    if (submodule) return moduleEntity(view, submodule);
    return unsure(`${evidence} is a namespace package without "${name}"; another distribution may add it`);
  }
  return {
    symbol,
    exported(name) {
      const found = symbol(name);
      return isAnswer(found) ? found : yes(found.evidence);
    },
  };
}

export const pythonModule = (view: View, source: Source): Module => openModule(view, moduleOfSource(view, source));
