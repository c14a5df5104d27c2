import { type Answer, agreed, isAnswer, unsure } from "../answer.js";
import type { Entity, Parameter, Signature, TypeCheck } from "../code/language.js";
import { commonValue } from "./constants.js";

type Some<T> = [T, ...T[]];

const DIFFERS = "it is declared several times, for different builds, and they differ in this";

function agreedAnswer([first, ...others]: Answer[], evidence: string): Answer {
  return first && others.every(({ holds }) => holds === first.holds) ? first : unsure(`${evidence}; ${DIFFERS}`);
}

function agreedCheck(checks: TypeCheck[]): TypeCheck {
  return Object.assign((claimed: string) => agreed(checks.map((check) => check(claimed))), {
    written() {
      const [first, ...others] = checks.map((check) => check.written?.());
      return others.every((each) => each === first) ? first : undefined;
    },
  });
}

function agreedMember(found: (Entity | Answer)[], evidence: string): Entity | Answer {
  const [first, ...others] = found.filter((each): each is Entity => !isAnswer(each));
  if (!first) return agreedAnswer(found.filter(isAnswer), evidence);
  return found.some(isAnswer) ? unsure(`${evidence}; ${DIFFERS}`) : agreedEntity([first, ...others]);
}

function agreedSignature(all: Some<Signature>): Signature[] | Answer {
  const [{ evidence, parameters, mayTake }] = all;
  const columns = parameters.map((_, i) => all.flatMap((each) => each.parameters[i] ?? []));
  // A variant that does not use a parameter often leaves out its name.
  const names = columns.map((column) => new Set(column.map(({ name }) => name).filter((name) => name && name !== "_")));
  const sameShape =
    all.every((each) => each.parameters.length === parameters.length) &&
    columns.every((column) => column.every(({ rest }) => rest === column[0]?.rest));
  if (!sameShape || names.some(({ size }) => size > 1)) return unsure(`${evidence}; ${DIFFERS}`);
  const merged = parameters.map((parameter, i): Parameter => {
    const variants = columns[i] ?? [];
    const [name = parameter.name] = names[i] ?? [];
    return {
      ...parameter,
      name,
      hasType: agreedCheck(variants.map((each) => each.hasType)),
      field: (name) =>
        agreedMember(
          variants.map((each) => each.field(name)),
          evidence,
        ),
    };
  });
  return [{ evidence, parameters: merged, mayTake, returns: agreedCheck(all.map((each) => each.returns)) }];
}

/** The declarations of one name under different build tags. It answers what all of them answer. */
export function agreedEntity(all: Some<Entity>): Entity {
  const [first] = all;
  if (all.length === 1) return first;
  const evidence = `${first.evidence} (one of ${all.length} declarations)`;
  return {
    ...first,
    evidence,
    hasType: agreedCheck(all.map((each) => each.hasType)),
    is: (trait) => agreed(all.map((each) => each.is(trait))),
    initializer() {
      const values = all.map((each) => each.initializer());
      return commonValue(values.map((each) => (typeof each === "object" ? each : undefined))) ?? "unknown";
    },
    extends: (name, directly) =>
      agreedAnswer(
        all.map((each) => each.extends(name, directly)),
        evidence,
      ),
    implements: (name) =>
      agreedAnswer(
        all.map((each) => each.implements(name)),
        evidence,
      ),
    regions: () => all.flatMap((each) => each.regions()),
    memberNames: () => undefined,
    member: (name) =>
      agreedMember(
        all.map((each) => each.member(name)),
        evidence,
      ),
    signatures() {
      const found = all.map((each) => each.signatures());
      const [one, ...others] = found.flatMap((each) => (isAnswer(each) ? [] : each));
      if (!one) return agreedAnswer(found.filter(isAnswer), evidence);
      return found.some(isAnswer) ? unsure(`${evidence}; ${DIFFERS}`) : agreedSignature([one, ...others]);
    },
  };
}
