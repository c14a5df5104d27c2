import type { Answer, Truth } from "../answer.js";
import type { Entity, Parameter, Signature } from "../code/language.js";
import { field, fields, kindOf, type Node, partsOf } from "../code/syntax-tree.js";
import type { Build } from "./build.js";
import { declaredIn, packageOf, type Written } from "./package.js";
import { hasType, namesIn, resultsAre } from "./same-type.js";
import { type GoType, readList, shapeBeneath, typeParametersAt, underlying } from "./types.js";

/** The function, such as `WithTimeout` for `timeout`, that makes an option for a parameter like `opts ...Option`. */
function optionMaker(build: Build, last: GoType | undefined, name: string): string | undefined {
  const [option] = last?.head === "..." ? last.parts : [];
  const [declared] = option?.declarations ?? [];
  if (!option || !declared || !underlying(build, option).some(({ head }) => /^(func|interface)$/.test(head)))
    return undefined;
  const capitalised = name.replace(/^./, (letter) => letter.toUpperCase());
  return [`With${capitalised}`, capitalised].find((each) =>
    declaredIn(packageOf(build, declared.source), each).some(({ node }) => kindOf(node) === "function_declaration"),
  );
}

/** The types of a parameter or result list as they are written, one for each name. */
function typesIn(list: Node | undefined): string[] {
  if (kindOf(list) !== "parameter_list") return list ? [list.text()] : [];
  return partsOf(list).flatMap((entry) =>
    Array<string>(Math.max(1, fields(entry, "name").length)).fill(field(entry, "type")?.text() ?? ""),
  );
}

export function toSignature(
  build: Build,
  { source, node }: Written,
  evidence: string,
  fieldOf: (type: GoType, name: string) => Entity | Answer,
): Signature {
  const list = field(node, "parameters");
  const types = readList({ build, source }, list);
  const names = namesIn(list);
  const result = field(node, "result");
  const results = (): string[] =>
    readList({ build, source }, result).map((type, i) => typesIn(result)[i] + shapeBeneath(build, type));
  const parameters = types.map((type, i): Parameter => {
    const rest = type.head === "...";
    const check = (claimed: string): Truth => {
      const holds = hasType(build, source, type, claimed);
      // In a pasted `func f(a, b)`, names cannot be told from types.
      return holds === false && claimed === names[i] ? undefined : holds;
    };
    return {
      name: names[i] ?? "",
      optional: rest,
      rest,
      hasType: Object.assign(check, {
        written: () => `${rest ? "..." : ""}${typesIn(list)[i]?.replace(/^\.\.\./, "")}${shapeBeneath(build, type)}`,
      }),
      initializer: () => "none",
      field: (name) => fieldOf((rest && type.parts[0]) || type, name),
    };
  });
  return {
    evidence,
    parameters,
    returns: Object.assign((claimed: string) => resultsAre(build, source, result, claimed), {
      written: () => (typesIn(result).length > 1 ? `(${results().join(", ")})` : results().join()),
    }),
    mayTake(name) {
      if (!name) return undefined;
      if (namesIn(field(node, "receiver")).includes(name)) return `"${name}" is the receiver`;
      if (typeParametersAt(node).includes(name)) return `"${name}" is a type parameter`;
      if (names.includes("")) return 'its parameters have no names; claim "signature"';
      const maker = optionMaker(build, types.at(-1), name);
      return maker && `"${name}" is no parameter, but ${maker} may make an option for the last one`;
    },
  };
}
