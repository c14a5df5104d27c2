import type { Finding } from "../../../claims/verdict.js";
import { escapeRegExp } from "../../../input/template.js";
import { ABOUT_TOOLS, type Seen } from "../seen.js";

/** Typographic hyphens. An en dash is one only where a whole id was typed with them; an em dash never is. */
const hyphenated = (text: string): string =>
  text.replace(text.includes("KB\u2013") ? /[\u2010-\u2013\u2212]/g : /[\u2010-\u2012\u2212]/g, "-");

const JOINED_BEFORE = /[\p{L}\p{N}][_-]?$/u;
const JOINED_AFTER = /^[_-]?[\p{L}\p{N}]/u;

/** Whether `id` stands in a text as a whole id, not as a part of a longer one. */
export function namesId(text: string, id: string): boolean {
  const [plain, wanted] = [hyphenated(text).toLowerCase(), id.toLowerCase()];
  for (let at = plain.indexOf(wanted); wanted && at >= 0; at = plain.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    if (!JOINED_BEFORE.test(plain.slice(Math.max(0, at - 2), at)) && !JOINED_AFTER.test(plain.slice(end, end + 2)))
      return true;
  }
  return false;
}

/** The ids that a text names: words shaped like the harness's, and whatever it calls a source id. */
export function idsIn(text: string): string[] {
  const plain = hyphenated(text);
  const shaped = (plain.match(/[\w-]{1,300}(?:…|\.{3})?/g) ?? []).filter((word) =>
    /^_*KB-.*\d|\d{8}T\d{6}Z-/.test(word),
  );
  const labelled = [
    ...plain.matchAll(/\bsource[_ ]id\W{0,3}[:=][\s"'`*]{0,4}([a-z][a-z_-]{0,99}\d[\w-]{0,200})(?![\w…-])/gi),
  ].map(([, id = ""]) => id);
  const whole = [...shaped, ...labelled].map((id) => id.replace(/--.*/, "").replace(/^[_-]+/, ""));
  return [...new Set(whole.map((id) => id.slice(0, id.search(/[^_-][_-]*$/) + 1)))];
}

/** Whether a source id was returned to the agent, shown to it, or sent by it. */
export function probeSourceId(cited: string, seen: Seen): Finding {
  const statement = `the source id ${cited.slice(0, 200)} is one that the agent saw`;
  const id = hyphenated(cited.slice(0, 1000)).replace(/^[\s"'`[(<*]+|[\s"'`\])>*,;]+$/g, "");
  const texts = [
    ...seen.passages,
    ...seen.calls.map((call, index) => ({
      where: `the arguments of call ${index + 1}`,
      text: JSON.stringify(call.calls[0]?.args),
    })),
    { where: "the replies, under the server's own id", text: seen.ids.join(" ") },
  ];
  const holder = (wanted: string): string | undefined => texts.find(({ text }) => namesId(text, wanted))?.where;
  const unsure = (evidence: string): Finding => ({ statement, status: "INCONCLUSIVE", evidence });

  const inner = idsIn(id);
  const named = inner.length ? inner : seen.ids.filter((each) => namesId(id, each));
  const where = id && (holder(id) ?? (named.length && named.every(holder) ? holder(named[0] ?? "") : undefined));
  if (where) return { statement, status: "VERIFIED", evidence: `${where}: '${id}'` };

  const isRemark = ABOUT_TOOLS.test(id.replaceAll("_", " ")) && !/\d{2}/.test(id);
  const isCall = /^(call|toolu|tooluse)_/.test(id) || seen.calls.some(({ tool }) => id.includes(tool));
  if (!inner.length && (isRemark || isCall || /^(setup_context|\W*)$/.test(id)))
    return unsure("this names no document");
  const pieces = (inner.length === 1 && !/(…|\.{3}|\*)./.test(id) ? (inner[0] ?? "") : id).split(/…|\.{3}|\*/, 3);
  const shortened = new RegExp(
    `(?<![\\p{L}\\p{N}])${pieces.map(escapeRegExp).join("\\S{0,80}")}(?![\\p{L}\\p{N}])`,
    "iu",
  );
  if (texts.some(({ text }) => shortened.test(text))) return unsure("this is only a part of an id that the agent saw");
  const evidence = seen.ids.length
    ? `the replies name ${seen.ids.slice(0, 5).join(", ")}`
    : "no reply names any document";
  return { statement, status: "REFUTED", evidence };
}
