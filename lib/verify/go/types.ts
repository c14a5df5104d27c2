import { dirname } from "node:path";
import { field, fields, kindOf, type Node, partsOf } from "../code/syntax-tree.js";
import type { Source } from "../project/source.js";
import { respaced } from "../tokens.js";
import { type Build, looksStandard } from "./build.js";
import { headerOf, usualName } from "./header.js";
import { type Meaning, meaningOf, PREDECLARED } from "./names.js";
import { type GoDeclaration, isType, type Written } from "./package.js";

/** A type, with its aliases followed. */
export interface GoType {
  /** A constructor such as `*` or `map`, or what tells one named type from all others. */
  head: string;
  parts: GoType[];
  /** How a named type may be spelt: as written first, then with and without its package's name. */
  names?: string[];
  /** The declaration of a named type, one for each variant under build tags. */
  declarations?: GoDeclaration[];
  /** The literal of a struct, an interface or a function type. */
  literal?: Written;
  /** Why its definition was not seen. */
  unread?: string;
  /** It may stand for any other type. */
  opaque?: boolean;
  /** Its place among the type parameters, if it is one. */
  typeParameter?: number;
  /** Of a constant that has no type, and takes this one by default. */
  untyped?: boolean;
}

/** Gives the names in a type their meaning. */
export interface Scope {
  build: Build;
  source: Source;
  meaning?: (name: string) => Meaning;
  depth?: number;
}

const SAME_AS = new Map([
  ["byte", "uint8"],
  ["rune", "int32"],
]);
const MAX_ALIASES = 12;
export const UNDECLARED = "it is not declared";

export const typeOf = (head: string, ...parts: GoType[]): GoType => ({ head, parts });
const opaqueType = (head: string, unread: string): GoType => ({ head, parts: [], opaque: true, unread });
export const withoutPointer = (type: GoType): GoType => (type.head === "*" && type.parts[0]) || type;

/** The names of the type parameters that hold at a node. */
export function typeParametersAt(node: Node): string[] {
  return [node, ...node.ancestors()].flatMap((each) => [
    ...partsOf(field(each, "type_parameters")).flatMap((entry) => fields(entry, "name").map((name) => name.text())),
    ...(/\[(.*)\]/s.exec(field(each, "receiver")?.text() ?? "")?.[1]?.match(/[^\s,]+/g) ?? []),
  ]);
}

export function namedType(scope: Scope, written: string, { declarations, path, unread }: Meaning): GoType {
  const { build, depth = 0 } = scope;
  const name = written.slice(written.lastIndexOf(".") + 1);
  const [first] = declarations.filter(isType);
  if (!first && PREDECLARED.test(written)) return { ...typeOf(SAME_AS.get(written) ?? written), names: [written] };
  if (!first) {
    const names = [written, name, ...(path ? [`${usualName(path)}.${name}`] : [])];
    // The standard library's aliases keep the name that they stand for, but another module's may be anything.
    const opaque = path && looksStandard(path) ? false : unread !== undefined || !scope.meaning;
    return { ...typeOf(path ? `${path}.${name}` : written), names, opaque, unread: unread ?? UNDECLARED };
  }
  const packageName = headerOf(first.source).name;
  const names = [written, name, `${packageName}.${name}`];
  const head = `${dirname(first.source.path)} ${packageName}.${name}`;
  if (declarations.every(({ node }) => kindOf(node) === "type_spec")) return { head, parts: [], names, declarations };
  const meant = declarations.map(({ source, node }) => {
    const plain = kindOf(node) === "type_alias" && depth < MAX_ALIASES && !field(node, "type_parameters");
    return plain ? readType({ build, source, depth: depth + 1 }, field(node, "type")) : undefined;
  });
  const [aliased] = meant;
  const spelling = (type: GoType | undefined): string => `${type?.head}(${type?.parts.map(spelling)})`;
  if (aliased && meant.every((each) => spelling(each) === spelling(aliased)))
    return { ...aliased, names: [...names, ...(aliased.names ?? [])] };
  return { ...opaqueType(head, "it is an alias that is generic, or differs between builds"), names };
}

export function readType(scope: Scope, node: Node | undefined): GoType {
  if (!node) return opaqueType("?", "it is not written");
  const { build, source } = scope;
  const inner = (each: Node | undefined): GoType => readType(scope, each);
  const literal = { source, node };
  switch (kindOf(node)) {
    case "type_identifier":
    case "qualified_type": {
      const text = node.text().replace(/\s/g, "");
      const typeParameter = scope.meaning ? -1 : typeParametersAt(node).indexOf(text);
      if (typeParameter < 0) return namedType(scope, text, scope.meaning?.(text) ?? meaningOf(build, source, text));
      return { ...opaqueType(text, "it is a type parameter"), names: [text], typeParameter };
    }
    case "generic_type":
      return { ...inner(field(node, "type")), parts: partsOf(field(node, "type_arguments")).map(inner) };
    case "parenthesized_type":
    case "type_elem": {
      const [only, another] = partsOf(node);
      return another ? opaqueType(respaced(node.text()), "it is a set of types") : inner(only);
    }
    case "pointer_type":
      return typeOf("*", inner(partsOf(node)[0]));
    case "slice_type":
      return typeOf("slice", inner(field(node, "element")));
    case "map_type":
      return typeOf("map", inner(field(node, "key")), inner(field(node, "value")));
    case "channel_type":
      return typeOf(/^(<-)?chan(<-)?/.exec(node.text().replace(/\s/g, ""))?.[0] ?? "", inner(field(node, "value")));
    case "array_type":
    case "implicit_length_array_type": {
      const length = respaced(field(node, "length")?.text() ?? "...");
      return typeOf("array", { ...typeOf(length), opaque: !/^[1-9]\d*$/.test(length) }, inner(field(node, "element")));
    }
    case "function_type":
    case "func_literal":
    case "function_declaration":
    case "method_declaration":
    case "method_elem": {
      const lists = ["parameters", "result"].map((part) => typeOf("()", ...readList(scope, field(node, part))));
      return { ...typeOf("func", ...lists), literal };
    }
    case "interface_type":
    case "struct_type": {
      const text = respaced(node.text());
      if (text === "interface { }") return typeOf("any");
      const body = { ...typeOf(text), opaque: text !== "struct { }" };
      return { ...typeOf(kindOf(node).replace("_type", ""), body), literal };
    }
    default:
      return opaqueType(respaced(node.text()), "it is a set of types");
  }
}

/** The types of a parameter or result list, one for each name. */
export function readList(scope: Scope, list: Node | undefined): GoType[] {
  if (!list) return [];
  if (kindOf(list) !== "parameter_list") return [readType(scope, list)];
  return partsOf(list).flatMap((entry) => {
    const type = readType(scope, field(entry, "type"));
    const each = kindOf(entry).startsWith("variadic") ? typeOf("...", type) : type;
    return Array.from({ length: Math.max(1, fields(entry, "name").length) }, () => each);
  });
}

/** What a type declaration writes after the name. */
export const definitionOf = (build: Build, { source, node }: Written): GoType =>
  readType({ build, source }, field(node, "type"));

/** The type literal or predeclared type behind a name, one for each variant. */
export function underlying(build: Build, type: GoType, depth = 0): GoType[] {
  if (depth > MAX_ALIASES) return [opaqueType(type.head, "it is defined by itself")];
  return type.declarations?.flatMap((each) => underlying(build, definitionOf(build, each), depth + 1)) ?? [type];
}

/** `~int` for a defined type with an `int` beneath it; empty for any other type, and for an interface. */
export function shapeBeneath(build: Build, type: GoType): string {
  const shapes = new Set(underlying(build, type).map(({ head, unread }) => (unread ? "" : head)));
  const [shape = ""] = type.declarations && shapes.size === 1 ? shapes : [];
  return /^(?!interface|any)\w+$/.test(shape) ? `~${shape}` : "";
}
