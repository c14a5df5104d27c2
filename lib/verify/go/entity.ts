import { dirname } from "node:path";
import { type Answer, instead, no, unsure } from "../answer.js";
import type { Entity } from "../code/language.js";
import { citeHeader, kindOf, type Node, regionOf } from "../code/syntax-tree.js";
import type { Source } from "../project/source.js";
import type { Build } from "./build.js";
import { initializerOf } from "./constants.js";
import { typeCheckOf, typeOfDeclared } from "./declared-type.js";
import { embeds, implementsInterface, type Subject } from "./heritage.js";
import { isMethod, levelsOf, select } from "./members.js";
import { type GoDeclaration, isExported, isType, methodsOf } from "./package.js";
import { toSignature } from "./signature.js";
import { hasTrait } from "./traits.js";
import { type GoType, underlying, withoutPointer } from "./types.js";
import { agreedEntity } from "./variants.js";

/** A declaration with its keyword, unless it shares that with a group. */
function wholeOf(node: Node): Node {
  const parent = node.parent();
  const alone = /^(type|var|const)_declaration$/.test(kindOf(parent)) && kindOf(parent?.child(1)) !== "(";
  return parent && alone ? parent : node;
}

export const citeDeclaration = ({ source, node }: GoDeclaration): string => citeHeader(source, wholeOf(node));

export const entityOfAll = (build: Build, [first, ...others]: [GoDeclaration, ...GoDeclaration[]]): Entity =>
  agreedEntity([toEntity(build, first), ...others.map((each) => toEntity(build, each))]);

function memberOf({ build, source, type, evidence }: Subject, name: string): Entity | Answer {
  const selection = select(levelsOf(build, type), name);
  if ("doubt" in selection) return unsure(`${evidence}; ${selection.doubt}`);
  if ("names" in selection) return no(`${evidence}; no member "${name}"; ${instead(name, selection.names)}`);
  // Of a method's variants, the one that stands beside its type is meant.
  const own = selection.found.find((each) => each.source === source && each.receiver);
  return entityOfAll(build, own ? [own] : selection.found);
}

/** A field that the caller of a function in `source` can set in an argument. */
function fieldOf(subject: Subject, name: string): Entity | Answer {
  const { build, source, type, evidence } = subject;
  const shapes = underlying(build, withoutPointer(type));
  if (shapes.some(({ head }) => head === "any" || head === "map"))
    return unsure(`${evidence}; the type of a parameter does not show what it holds`);
  const selection = select(levelsOf(build, type), name);
  const [found] = "found" in selection ? selection.found : [];
  if (found && (isMethod(found) || (!isExported(name) && dirname(found.source.path) !== dirname(source.path))))
    return no(`${citeDeclaration(found)}; "${name}" is no field that a caller can set`);
  return memberOf(subject, name);
}

function toEntity(build: Build, declared: GoDeclaration): Entity {
  const { source, node } = declared;
  const evidence = citeDeclaration(declared);
  const type = (): GoType | undefined => typeOfDeclared(build, declared);
  const isValue = /^(const|var)_spec$/.test(kindOf(node));

  function withType<T>(ask: (subject: Subject) => T): T | Answer {
    const found = type();
    if (found) return ask({ build, source, type: found, evidence });
    return unsure(`${evidence}; its type is not written, and is not plain from its value`);
  }

  function signaturesOf({ type: own }: Subject): ReturnType<Entity["signatures"]> {
    const [shape, another] = underlying(build, own);
    if (!shape || another || shape.unread) return unsure(`${evidence}; no signature is written here`);
    if (shape.head !== "func" || !shape.literal) return no(`${evidence}; it is not a function`);
    const { literal } = shape;
    const cited =
      own.literal || isType(declared) ? evidence : `${evidence}; ${citeHeader(literal.source, literal.node)}`;
    const inArgument = (source: Source) => (type: GoType, name: string) =>
      fieldOf({ build, source, type, evidence }, name);
    return [toSignature(build, literal, cited, inArgument(literal.source))];
  }

  return {
    evidence,
    // Any field may be left out of a struct literal, and whether that is wise is not declared.
    optional: kindOf(node) === "field_declaration" || isValue ? undefined : false,
    hasType: typeCheckOf(build, declared),
    is: (trait) => hasTrait(build, declared, type, trait),
    initializer: () => (isValue && initializerOf(build, declared)) || "unknown",
    decorators: () => [],
    extends: (name, directly) => withType((subject) => embeds(subject, name, directly)),
    implements(name) {
      const answer = withType((subject) => implementsInterface(subject, name));
      if (answer.holds !== false || isType(declared)) return answer;
      // A method helps its type to implement an interface, and a function or a value may do so once it is converted.
      return unsure(`${evidence}; it is not a type; make the claim of its type`);
    },
    regions() {
      const methods = isType(declared) ? methodsOf(build, declared) : [];
      return [declared, ...methods].map((each) => regionOf(each.source, wholeOf(each.node)));
    },
    member: (name) => withType((subject) => memberOf(subject, name)),
    memberNames() {
      const own = isType(declared) ? type() : undefined;
      const levels = own ? [...levelsOf(build, own)] : [];
      // Go's "enums" are constants beside their type, so only a struct or an interface lists what it has.
      const isListing = own && underlying(build, own).every(({ head }) => /^(struct|interface)$/.test(head));
      return isListing ? levels.flatMap(({ members }) => members.map(({ name }) => name)) : undefined;
    },
    signatures: () => withType(signaturesOf),
  };
}
