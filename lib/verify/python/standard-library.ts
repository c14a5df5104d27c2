import { type Answer, instead, no, unsure } from "../answer.js";
import type { Entity } from "../code/language.js";
import type { View } from "../project/view.js";
import { findModule, isCompiled, isStandard, type ModuleFile } from "./import-path.js";
import { type Inspected, inspectedEntity } from "./inspected-entity.js";
import { COMPUTED_MODULES, type Inspection, inspectModule } from "./inspection.js";

/** Names that the `site` module, a prompt, an error or a packager adds, and that an isolated interpreter lacks. */
const ADDED_LATER =
  /^(builtins\.(exit|quit|help|copyright|credits|license|_)|sys\.(ps[12]|last_\w+|tracebacklimit|frozen|real_prefix|_\w+))$/;

const mayInspect = (view: View, module: ModuleFile): boolean =>
  (isCompiled(module) || COMPUTED_MODULES.includes(module.name)) && isStandard(view, module);

/** What the interpreter says of a module whose source cannot tell, or else why it says nothing. */
export const inspectionOf = (view: View, module: ModuleFile): Inspection | string =>
  mayInspect(view, module) ? inspectModule(view, module.name) : "only Python's standard library is inspected";

/** `mayComeLater` says whether the module's own code may supply the name after the import. */
export function inspectedSymbol(
  inspection: Inspection,
  module: string,
  name: string,
  mayComeLater = inspection.symbols.has("__getattr__"),
): Entity | Answer {
  const { symbols, interpreter, listed } = inspection;
  const item = symbols.get(name);
  if (item) return inspectedEntity({ inspection, name: `${module}.${name}`, item });
  const absence = `${module} has no "${name}" in ${interpreter}`;
  if (mayComeLater || ADDED_LATER.test(`${module}.${name}`) || /^__\w+__$/.test(name))
    return unsure(`${absence}, but may get it later`);
  const names = listed ?? [...symbols.keys()].filter((each) => !each.startsWith("_"));
  return no(`${absence}; other versions and platforms were not asked; ${instead(name, names)}`);
}

/** What a name such as `dict` or `_socket.socket` stands for, if the interpreter has it. */
export function inspectedAt(view: View, dotted: string): Inspected | undefined {
  const [, owner = "builtins", name] = /^(?:(\w+)\.)?(\w+)$/.exec(dotted) ?? [];
  const module = name ? findModule(view, owner) : undefined;
  const inspection = module && inspectionOf(view, module);
  if (!name || typeof inspection !== "object") return undefined;
  const item = inspection.symbols.get(name);
  return item && { inspection, name: dotted, item };
}

export function inspectedClass(view: View, dotted: string): Inspected | undefined {
  // What these give to a subclass is known better than their machinery shows.
  const found = /^(enum|typing)\./.test(dotted) ? undefined : inspectedAt(view, dotted);
  return found?.item.kind === "class" ? found : undefined;
}
