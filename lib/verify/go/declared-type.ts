import { agreed, anyOf, type Truth } from "../answer.js";
import type { TypeCheck } from "../code/language.js";
import { field, kindOf } from "../code/syntax-tree.js";
import type { Build } from "./build.js";
import { typeOfValue } from "./inference.js";
import { fieldType } from "./members.js";
import { type GoDeclaration, isExported, isType, methodsOf } from "./package.js";
import { claimedType, hasType, resultsAre } from "./same-type.js";
import { definitionOf, type GoType, namedType, shapeBeneath, underlying } from "./types.js";

/** A type with methods is also whatever they make it: `type Level int` may be "a Stringer". */
const hasMethods = (build: Build, declared: GoDeclaration): boolean =>
  methodsOf(build, declared).some(({ name }) => isExported(name));

/** A declared type has the type that it is written as, and each type that this is defined as in turn. */
function isDefinedAs(build: Build, declared: GoDeclaration, claimed: string): Truth {
  const { source, name } = declared;
  const written = definitionOf(build, declared);
  const beneath = agreed(underlying(build, written).map((each) => hasType(build, source, each, claimed)));
  const holds = anyOf([hasType(build, source, written, claimed), beneath]);
  if (holds !== false) return holds;
  const named =
    /^(\w+\.)?[A-Z]\w*$/.test(claimed) && hasMethods(build, declared) && claimedType(build, source, claimed);
  const mayImplement = named && underlying(build, named).some(({ head, unread }) => unread || head === "interface");
  return mayImplement || claimed.replace(/^\w+\./, "") === name ? undefined : false;
}

export function typeOfDeclared(build: Build, declared: GoDeclaration): GoType | undefined {
  const { source, node, name } = declared;
  if (isType(declared)) return namedType({ build, source }, name, { declarations: [declared] });
  return kindOf(node) === "field_declaration" ? fieldType(build, declared) : typeOfValue(build, declared);
}

function writtenType(build: Build, declared: GoDeclaration): string | undefined {
  const node = field(declared.node, "type");
  if (/^(struct|interface)_type$/.test(kindOf(node))) return undefined;
  const type = typeOfDeclared(build, declared);
  const beneath = type ? shapeBeneath(build, type) : "";
  if (isType(declared)) {
    const isLiteral = !definitionOf(build, declared).declarations;
    if (isLiteral && beneath)
      return hasMethods(build, declared) || /^~uint/.test(beneath) ? `~${node?.text()}` : node?.text();
    return hasMethods(build, declared) ? beneath || undefined : node?.text();
  }
  if (node) return (declared.node.text().startsWith("*") ? "*" : "") + node.text() + beneath;
  return type?.untyped ? type.head : type?.names && type.names[0] + beneath;
}

export function typeCheckOf(build: Build, declared: GoDeclaration): TypeCheck {
  const { source, node } = declared;
  function check(claimed: string): Truth {
    if (isType(declared)) return isDefinedAs(build, declared, claimed);
    const type = typeOfDeclared(build, declared);
    const holds = type && hasType(build, source, type, claimed);
    // The "type" of a function often means its result.
    const mayMeanResult =
      field(node, "parameters") && resultsAre(build, source, field(node, "result"), claimed) !== false;
    return holds === false && mayMeanResult ? undefined : holds;
  }
  return Object.assign(check, { written: () => writtenType(build, declared) });
}
