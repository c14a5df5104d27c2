// "Hashes the key with sha256.Sum": the means can be checked, and what it achieves cannot.
import { type Context, check, type Reading } from "./check.js";
import { isRemark } from "./remarks.js";
import { DENIAL, HEDGE, identifiersIn, isCode, nameIn } from "./words.js";

const BY_SLOT =
  /^(.+?) (?:through|via|with|in|using|by) (?:the|an?|its) (\S+) (?:field|option|method|parameter|argument|property|attribute|flag)$/;
const BY_CALL =
  /^(.+?) (by calling|by invoking|using|via|through|with|to) (?:the |a call to )?(\S+)(?: directly)?((?: (?:when|for|so|to|before|after|on|at) .+)?)$/;

function bySlot(text: string, { target, evidence }: Context): Reading[] {
  const [, purpose = "", word = ""] = BY_SLOT.exec(text) ?? [];
  const name = /^[a-z]+$/.test(word) && !identifiersIn(evidence).includes(word) ? undefined : nameIn(word);
  if (!name || name.includes(".") || target.symbol.length === 0 || !isRemark(purpose)) return [];
  return [{ checks: [check(target, "has", `any ${name}`)], unread: purpose.split(" ") }];
}

function byCall(text: string, { target, evidence }: Context): Reading[] {
  const [, action = "", link = "", word = "", rest = ""] = BY_CALL.exec(text) ?? [];
  const name = nameIn(word);
  const others = action.split(" ").filter((each) => !target.symbol.includes(nameIn(each) ?? ""));
  if (!name || others.length === 0 || !isRemark(others.join(" "))) return [];
  const unread = [...others, ...rest.split(" ")].filter(Boolean);
  if (link.startsWith("by ")) return [{ checks: [check(target, "calls", name)], unread }];
  if (link === "to")
    return others[0] === "delegates" && !rest && (isCode(word) || evidence.includes(name))
      ? [{ checks: [check(target, "calls", name)], unread: [], remarks: [action] }]
      : [];
  if (!/^[a-z]\w*[a-z][A-Z]|^\w+\.\w{4}/.test(name) || /\.(json|yaml|toml)$/.test(name)) return [];
  // The call may stand in a helper, so only a name that the whole file lacks is refuted.
  const file = { location: target.location, symbol: [] };
  const inFile = evidence.includes(`${name}(`)
    ? check(file, "calls", name, { silent: true })
    : check(file, "mentions", name.replace(/.*\./, ""), { silent: true });
  return [{ checks: [inFile, check(target, "calls", name, { verifiesOnly: true })], unread }];
}

export const readMeans = (text: string, context: Context): Reading[] =>
  DENIAL.test(text) || HEDGE.test(text) ? [] : [...bySlot(text, context), ...byCall(text, context)];
