import type { Truth } from "../answer.js";
import { field, kindOf, type Node, partsOf } from "../code/syntax-tree.js";
import type { Source } from "../project/source.js";
import type { View } from "../project/view.js";
import { environmentOf, isInstalled } from "./environment.js";

/** The outcome of a test for Windows or for a minor version of Python. */
function outcomeOf(view: View, condition: string): Truth {
  const [, equality] = /^_?(?:sys\.platform|os\.name) ([=!])= ["'](?:win32|nt)["']$/.exec(condition) ?? [];
  if (equality) return (process.platform === "win32") === (equality === "=");
  const [, order, minor] = /^_?sys\.version_info(?:\[:2\])? (>=|<) \(3, (\d+)\)$/.exec(condition) ?? [];
  const actual = /^3\.(\d+)/.exec(environmentOf(view).version ?? "")?.[1];
  return order && actual ? Number(actual) >= Number(minor) === (order === ">=") : undefined;
}

/**
 * Whether a statement of installed code is meant for another system or version. The project's own code may run
 * anywhere, so all of its branches count.
 */
export function isSkipped(view: View, source: Source, statement: Node): boolean {
  if (!isInstalled(view, source.path)) return false;
  const path = statement.ancestors();
  return path.some((node, i) => {
    if (kindOf(node) !== "if_statement") return false;
    const branches = [node, ...partsOf(node).filter((each) => kindOf(each).endsWith("_clause"))];
    const inClause = branches.findIndex((each) => each.id() === path[i - 1]?.id());
    const taken = Math.max(0, inClause);
    const outcomes = branches.map((each) => outcomeOf(view, field(each, "condition")?.text() ?? ""));
    return outcomes[taken] === false || outcomes.slice(0, taken).includes(true);
  });
}

/** Whether a statement stands directly under `if __name__ == "__main__"`, and so does not run on import. */
export function isInMainBlock(statement: Node): boolean {
  const test = statement.parent()?.parent();
  const condition = test && kindOf(test) === "if_statement" ? field(test, "condition")?.text() : undefined;
  return /^__name__\s*==\s*["']__main__["']$/.test(condition ?? "");
}

/** Whether a statement may be skipped when the module is imported. The `else` of `if TYPE_CHECKING` does run. */
export function isGuarded(statement: Node): boolean {
  const path = statement.ancestors();
  return path.some((node, i) => {
    const condition = (kindOf(node) === "if_statement" && field(node, "condition")?.text()) || "";
    const runs = /^(\w+\.)?TYPE_CHECKING$/.test(condition) && kindOf(path[i - 1]) === "else_clause";
    return !runs && /TYPE_CHECKING|__name__/.test(condition);
  });
}
