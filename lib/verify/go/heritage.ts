import { dirname } from "node:path";
import { type Answer, agreed, instead, no, strongest, unsure, yes } from "../answer.js";
import { citeHeader, field, kindOf } from "../code/syntax-tree.js";
import type { Source } from "../project/source.js";
import type { Build } from "./build.js";
import { hasPointerReceiver, isMethod, type Level, levelsOf, type Member, select } from "./members.js";
import { meaningElsewhere } from "./names.js";
import { type GoDeclaration, isExported } from "./package.js";
import { claimedType, identical, isClaimed } from "./same-type.js";
import {
  definitionOf,
  type GoType,
  namedType,
  readType,
  typeParametersAt,
  UNDECLARED,
  underlying,
  withoutPointer,
} from "./types.js";

/** The type that a claim speaks of, and the file in which the claim's names are looked up. */
export interface Subject {
  build: Build;
  source: Source;
  type: GoType;
  evidence: string;
}

export function embeds({ build, source, type, evidence }: Subject, name: string, directly: boolean): Answer {
  const claimed = claimedType(build, source, name);
  if (!claimed) return unsure(`${evidence}; ${name} is not a Go type`);
  const levels = [...levelsOf(build, type)];
  const all = levels.flatMap(({ embedded }) => embedded);
  const candidates = all.filter(({ direct }) => direct || !directly);
  const answers = candidates.map((each): Answer => {
    const holds = isClaimed(build, claimed.head === "*" ? each.type : withoutPointer(each.type), claimed, true);
    const doubt = holds ? "" : `; this may or may not be ${name}`;
    return { holds, evidence: `${evidence}; it embeds ${citeHeader(each.source, each.node)}${doubt}` };
  });
  const found = strongest(answers);
  if (found && found.holds !== false) return found;
  const bases = type.declarations?.map((each) => definitionOf(build, each)) ?? [];
  if (bases.some((base) => base.names && isClaimed(build, base, claimed, true) !== false))
    return unsure(`${evidence}; it is defined as another type, which is not embedding; claim "type"`);
  const [gap] = directly ? [] : levels.flatMap(({ gaps }) => gaps);
  if (gap) return unsure(`${evidence}; ${gap}`);
  const written = candidates.map(({ node }) => node.text().split(/\s/, 1)[0] ?? "");
  return no(`${evidence}; it does not embed ${name}${directly ? " directly" : ""}; ${instead(name, written)}`);
}

function interfaceCalled({ build, source }: Subject, name: string): GoType | undefined {
  const claimed = claimedType(build, source, name.replace(/^\*/, ""));
  if (!claimed?.unread || name.includes(".")) return claimed;
  const bare = claimed.names?.[0] ?? "";
  const isInterface = ({ node }: GoDeclaration): boolean => kindOf(field(node, "type")) === "interface_type";
  const meaning = meaningElsewhere(build, source, bare, isInterface);
  return meaning ? namedType({ build, source }, bare, meaning) : claimed;
}

/** Whether a generic interface is meant with the type's own parameters: `Cache` or `Cache[K, V]` for `LRU[K, V]`. */
function sharesParameters(type: GoType, wanted: GoType): boolean {
  const [own = [], asked = []] = [type, wanted].map(({ declarations: [first] = [] }) =>
    first ? typeParametersAt(first.node) : [],
  );
  const given = wanted.parts.map(({ names }) => names?.[0]);
  return type.parts.length === 0 && own.length === asked.length && (!given.length || given.join() === own.join());
}

/** `aligned` are the members whose type parameters match by their place. Embedding may have reordered them. */
function hasMethod(build: Build, levels: Level[], wanted: Member, aligned: Member[]): Answer & { byPointer?: boolean } {
  const asked = citeHeader(wanted.source, wanted.node);
  const selection = select(levels, wanted.name);
  if ("doubt" in selection) return unsure(selection.doubt);
  if ("names" in selection) return no(`it lacks ${asked}; ${instead(wanted.name, selection.names)}`);
  const { found } = selection;
  const signature = ({ source, node }: Member): GoType => readType({ build, source }, node);
  const isReachable = ({ source }: Member): boolean =>
    isExported(wanted.name) || dirname(source.path) === dirname(wanted.source.path);
  const holds = agreed(
    found.map(
      (each) =>
        isMethod(each) &&
        isReachable(each) &&
        identical(signature(each), signature(wanted), aligned.includes(each) && aligned.includes(wanted)),
    ),
  );
  return {
    holds,
    evidence: `${citeHeader(found[0].source, found[0].node)} ${holds === false ? "is not" : "may not be"} ${asked}`,
    byPointer: found.some((each) => hasPointerReceiver(each) && !each.route.indirect),
  };
}

/** Compares method sets. It holds also if only the pointer type has the methods, and then says so. */
export function implementsInterface(subject: Subject, name: string): Answer {
  const { build, type, evidence } = subject;
  const wanted = interfaceCalled(subject, name);
  if (wanted?.head === "any") return yes(`${evidence}; every type implements ${name}`);
  // "Implements MarshalJSON" names a method. A name such as `Scanner` may be an interface that is not in sight.
  const method = wanted?.unread === UNDECLARED && !/[eo]r$/.test(name) && select(levelsOf(build, type), name);
  const [own] = method && "found" in method ? method.found : [];
  if (own && kindOf(own.node) === "method_declaration")
    return yes(`${citeHeader(own.source, own.node)}; it is a method`);
  if (!wanted || wanted.unread)
    return unsure(`${evidence}; ${name} was not found: ${wanted?.unread ?? "it is no type"}`);
  const [required] = levelsOf(build, wanted);
  if (!required || underlying(build, wanted).some(({ head }) => head !== "interface" && head !== "any"))
    return unsure(`${evidence}; ${name} is not known to be an interface; for embedding, claim "extends"`);
  const levels = [...levelsOf(build, type)];
  const isWrittenIn = ({ declarations = [] }: GoType, { node }: Member): boolean =>
    kindOf(node) === "method_declaration" ||
    declarations.some((each) => each.node.id() === node.parent()?.parent()?.id());
  const aligned = sharesParameters(type, wanted)
    ? [
        ...(levels[0]?.members.filter((each) => isWrittenIn(type, each)) ?? []),
        ...required.members.filter((each) => isWrittenIn(wanted, each)),
      ]
    : [];
  const answers = required.members.map((each) => hasMethod(build, levels, each, aligned));
  const isInAllBuilds = ({ name, variants }: Member): boolean =>
    required.members.filter((each) => each.name === name).length >= variants;
  const fault = answers.find(({ holds }) => holds === false);
  if (fault && required.members.every(isInAllBuilds)) return no(`${evidence}; ${fault.evidence}`);
  const doubt = answers.find(({ holds }) => !holds)?.evidence ?? required.gaps[0];
  if (doubt) return unsure(`${evidence}; ${doubt}`);
  const isConstraint =
    required.constraint ||
    required.embedded.some(
      (each) =>
        each.type.declarations && underlying(build, each.type).some(({ head }) => !/^(interface|any)$/.test(head)),
    );
  if (isConstraint) return unsure(`${evidence}; ${name} also restricts the types that satisfy it`);
  const called = withoutPointer(type).names?.[0] ?? "it";
  const how = answers.some(({ byPointer }) => byPointer)
    ? `by pointer: *${called} does, and ${called} does not`
    : "by value";
  return yes(`${evidence}; it implements ${wanted.names?.[2] ?? name} ${how}`.replace("builtin.", ""));
}
