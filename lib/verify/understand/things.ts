// The checks that the things of a noun phrase amount to.
import type { Verb } from "../../claims/claim.js";
import { readNamedType } from "../code/named-type.js";
import { readSignature } from "../code/pasted-signature.js";
import type { Target } from "../target.js";
import { type Check, type Context, check, type Reading, within } from "./check.js";
import { OPTION, PARAMETER, type Thing } from "./noun-phrase.js";
import { reveal } from "./words.js";

/** What an adjective says of a symbol, or of the parameter or member `name` in it. */
export function modifierCheck(word: string, owner: Target, name?: string): Check {
  const itself = name ? within(owner, name.split(".")) : owner;
  const slotVerb = (
    { optional: "optional", required: "required", mandatory: "required", "keyword-only": "keyword-only" } as const
  )[word];
  if (slotVerb) return check(owner, slotVerb, name ?? "");
  if (word === "instance") return check(itself, "is", "static", { negated: true, refutesOnly: true });
  if (word.startsWith("async")) return check(itself, "async");
  if (word === "variadic")
    return name ? check(owner, "parameter", `...${name}`) : check(owner, "parameters", "..., ..._");
  if (word === "exported" && itself.symbol.length === 1)
    return check({ ...itself, symbol: [] }, "exports", itself.symbol[0]);
  return check(itself, "is", { "read-only": "readonly", exported: "public", unexported: "private" }[word] ?? word);
}

/** The path of a name in its owner, with what the evidence adds in front and without the owner's own name. */
export function pathOf(name: string, owner: Target, { evidence, names }: Context): string {
  const full =
    /^[\w$.]+$/.test(evidence) && evidence.endsWith(`.${name}`) && owner.symbol.length === 0 ? evidence : name;
  const own = [...owner.symbol, ...names, "this", "self", "prototype", "exports", "module"].map((each) =>
    each.toLowerCase().replace(/\W/g, ""),
  );
  const parts = full.split(".");
  const first = parts.findIndex(
    (part, i) => i === parts.length - 1 || !own.includes(part.toLowerCase().replace(/\W/g, "")),
  );
  return parts.slice(first).join(".");
}

function verbFor({ role = "" }: Thing, name: string, owner: Target, usual: Verb): Verb {
  if ((usual === "exports" || (role === "export" && owner.symbol.length === 0)) && !name.includes("."))
    return "exports";
  const byRole = PARAMETER.test(role)
    ? "parameter"
    : OPTION.test(role)
      ? "option"
      : role && usual !== "option"
        ? "member"
        : usual;
  return owner.symbol.length === 0 && !owner.lines && byRole !== "member" ? "has" : byRole;
}

/** `usual` is the verb for a thing whose kind is not said. */
export function thingChecks(thing: Thing, owner: Target, usual: Verb, context: Context): Reading {
  const { role = "", modifiers, type, unread } = thing;
  const pasted = reveal(thing.written);
  const isLiteral = /^["']/.test(pasted);
  const name = (isLiteral || /^\.|\//.test(pasted)) && !role ? thing.name : pathOf(thing.name, owner, context);
  const verb = verbFor(thing, name, owner, usual);
  const declared = readNamedType(pasted);
  const plain = /^[\w$#][\w$#.]*$/.test(name) && !isLiteral ? name : JSON.stringify(name);
  const isDoubtful = [
    !thing.sure,
    // Prose writes Go's `View` as "a view method".
    thing.written === name &&
      /^[a-z]+$/.test(name) &&
      owner.location.endsWith(".go") &&
      verb === "member" &&
      !context.evidence.includes(name),
    // Go's constants stand beside their type, and what a function "takes" by a capital or a quoted word is no parameter's name.
    owner.location.endsWith(".go") && /^(constant|const|value)$/.test(role) && owner.symbol.length > 0,
    usual === "option" &&
      !OPTION.test(role) &&
      !PARAMETER.test(role) &&
      (isLiteral || /^[A-Z]/.test(name) || (role !== "" && /^[a-z]+$/.test(name))),
    // A flag or a setting may have a dotted name of its own.
    OPTION.test(role) && thing.name.includes(".") && !/^opt/.test(thing.name),
    // A file or a package takes nothing, so something in it is meant.
    verb === "has" && (usual === "option" || PARAMETER.test(role)),
    // A file declares no flag of a command line, and no quoted word.
    name.startsWith("-") || (!/^[\w$#.]+$/.test(name) && owner.symbol.length === 0),
    // `has the alias "h"` gives a value.
    isLiteral && /^(alias|value|type|constant|flag|case|entry|hook)$/.test(role),
  ].includes(true);
  const itself = within(owner, name.split("."));
  const typed = (written: string): Check =>
    pasted.endsWith(")")
      ? check(itself, "returns", written)
      : check(owner, verb === "exports" ? "member" : verb, `${name}: ${written}`);
  const checks = [
    check(
      owner,
      verb,
      verb !== "exports" && declared && (declared.type || declared.value || declared.rest)
        ? pasted
        : verb === "exports"
          ? name
          : plain,
      { verifiesOnly: isDoubtful },
    ),
    ...(type ? [typed(type)] : []),
    ...modifiers.map((each) => modifierCheck(each, owner, name)),
    ...(readSignature(pasted)?.parameters.length ? [check(itself, "signature", pasted)] : []),
    ...(/^(method|getter|class|enum|struct)$/.test(role) ? [check(itself, "is", role, { refutesOnly: true })] : []),
    ...(/^(field|property|attribute)$/.test(role) && !type
      ? [check(itself, "is", "method", { negated: true, doubtsOnly: true })]
      : []),
    ...(/^(function|interface|type|constant)$/.test(role) && owner.symbol.length === 0
      ? [check(itself, "is", role, { doubtsOnly: true })]
      : []),
  ];
  return { checks, unread };
}
