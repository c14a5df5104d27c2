import { escapeRegExp } from "../../input/template.js";
import { type Answer, instead, isAnswer, no, unsure } from "../answer.js";
import type { Entity } from "./language.js";
import { definitionOf, evaluate, type Literal, settled } from "./literal.js";
import { opaqueEntity } from "./opaque-entity.js";

function textOf(literal: Literal): string {
  const value = settled(literal);
  if (value.kind === "scalar")
    return typeof value.value === "string" ? JSON.stringify(value.value) : String(value.value);
  if (value.kind === "list") return `[${value.items.map(textOf).join(", ")}]`;
  if (value.kind === "record")
    return `{${[...value.entries].map(([key, each]) => `${JSON.stringify(key)}: ${textOf(each)}`).join(", ")}}`;
  const named = definitionOf(literal) ? literal : value;
  return named.kind === "name" ? named.name : "?";
}

/** The names that an element of a list goes by. */
const namesOf = (item: Literal): string[] =>
  item.kind === "name"
    ? [item.name, item.name.replace(/.*\./, ""), ...(item.value ? namesOf(item.value) : [])]
    : item.kind === "scalar"
      ? [String(item.value)]
      : [];

const CHANGING = "push|append|add|extend|unshift|insert|update|setdefault|pop|remove|splice|shift";

/** Whether the file that declares a literal may add to it or take from it. */
const isChanged = (owner: Entity): boolean =>
  owner.regions().some(({ source, start }) => {
    const variable = escapeRegExp(/([\w$]+)\s*(:[^=]*)?=/.exec(source.text.slice(start))?.[1] ?? "");
    const write = `${variable}(\\.[\\w$]+|\\[.*\\]) *=(?!=)|${variable}\\.(${CHANGING})\\(`;
    return new RegExp(`${write}|\\b(assign\\(|definePropert\\w+\\(|del(ete)?[ (])${variable}\\b`).test(source.text);
  });

/** The elements of the list of distinct plain values, or the keys of the dictionary, that the owner holds. */
export function entryNames(owner: Entity): string[] | undefined {
  const initializer = owner.initializer();
  const value = typeof initializer === "object" && !isChanged(owner) ? settled(evaluate(initializer)) : undefined;
  if (value?.kind === "record") return [...value.entries.keys()];
  if (value?.kind !== "list" || value.items.some(({ kind }) => kind !== "scalar")) return undefined;
  const names = value.items.flatMap(namesOf);
  return new Set(names).size === names.length ? names : undefined;
}

/** A member; or else a key of the dictionary or an element of the list that the owner is declared with. */
export function memberOrEntry(owner: Entity, name: string): Entity | Answer {
  const found = owner.member(name);
  const hidden = isAnswer(found) && found.holds === false ? owner.member(`#${name}`) : undefined;
  const member =
    hidden && !isAnswer(hidden) ? unsure(`${hidden.evidence}; it is private, and is written #${name}`) : found;
  const initializer = owner.initializer();
  const value = typeof initializer === "object" ? settled(evaluate(initializer)) : undefined;
  const { evidence } = owner;
  if (value?.kind === "list") {
    const names = value.items.map(namesOf);
    if (names.flat().includes(name)) return opaqueEntity(`${evidence}; it lists ${name}`, "it is an element of a list");
    const isClosed =
      !isChanged(owner) &&
      value.items.every((item) => settled(item).kind === "scalar") &&
      !names.flat().some((each) => each.toLowerCase() === name.toLowerCase());
    return isAnswer(member) && isClosed
      ? no(`${evidence}; it does not list ${name}; ${instead(name, names.flat())}`)
      : isAnswer(member)
        ? { ...member, holds: undefined }
        : member;
  }
  // `Config{Size: 4}` in Go and `Config(size=4)` in Python.
  const fields = value?.kind === "call" ? value.items.at(-1) : value;
  const entry =
    fields?.kind === "record" && (fields === value || !isAnswer(member)) ? fields.entries.get(name) : undefined;
  if (!entry || (fields === value && !isAnswer(member) && typeof member.initializer() === "object")) return member;
  const text = textOf(entry);
  const shown = `${evidence}; it has ${name}: ${text.slice(0, 200)}`;
  const known = isAnswer(member) ? opaqueEntity(shown, "it is an entry of a literal") : member;
  return { ...known, evidence: shown, initializer: () => ({ text, resolve: () => undefined }) };
}
