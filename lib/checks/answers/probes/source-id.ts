import type { Finding } from "../../../claims/verdict.js";
import { isWrite } from "../../../contract/operations/index.js";
import { escapeRegExp } from "../../../input/template.js";
import type { Question } from "../../corpus.js";
import { type Answer, isRefusal, proseOf } from "../answer.js";
import { type Passage, PROMPT, type Seen } from "../seen.js";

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
function idsIn(text: string): string[] {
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

type Source = Pick<Passage, "where" | "text">;

/** Where an id stands for a document. In a document's text, or in the reply to a fetch that found nothing, it does not. */
function sourcesOf({ passages, calls, ids }: Seen): Source[] {
  const isPlain = (where: string): boolean =>
    calls.some(({ operation }, at) => where.startsWith(`call ${at + 1} `) && (!operation || isWrite(operation)));
  const written = calls.filter(({ operation }) => isWrite(operation)).map(({ subject }) => subject);
  return [
    { where: "the replies", text: [...ids, ...written].join("\n") },
    ...passages.filter(({ where }) => where === PROMPT || isPlain(where)),
  ];
}

/** Whether a source id was returned to the agent, shown to it, or written by it. `isSole`: the answer has no other. */
function probeSourceId(cited: string, seen: Seen, isSole: boolean): Finding {
  const statement = `the source id ${cited.slice(0, 200)} names a document that the agent saw`;
  const id = hyphenated(cited.slice(0, 1000)).replace(/^[\s"'`[(<*]+|[\s"'`\])>*,;]+$/g, "");
  const unsure = (evidence: string): Finding => ({ statement, status: "INCONCLUSIVE", evidence });
  const inner = idsIn(id);
  const named = inner.length ? inner : seen.ids.filter((each) => namesId(id, each));
  const holder = (texts: Source[]): string | undefined => {
    const of = (wanted: string): string | undefined => texts.find(({ text }) => namesId(text, wanted))?.where;
    return id && (of(id) ?? (named.length && named.every(of) ? of(named[0] ?? "") : undefined));
  };
  const where = holder(sourcesOf(seen));
  if (where) return { statement, status: "VERIFIED", evidence: `${where}: '${id}'` };

  const sent = seen.calls.map((call) => ({ where: "a call", text: JSON.stringify(call.calls[0]?.args) }));
  const texts = [...seen.passages, ...sent];
  if (holder(texts)) {
    const evidence = "it is mentioned, but the brain returned no document with this id";
    return { statement, status: isSole ? "REFUTED" : "INCONCLUSIVE", evidence };
  }
  // An id that could be invented is one word that has a digit, or begins as ours do.
  const isCall = /^(call|toolu|tooluse)_/.test(id) || seen.calls.some(({ tool }) => id.includes(tool));
  if (!inner.length && (isCall || !/^(KB-|\S*\d)\S*$/.test(id))) return unsure("this names no document");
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

/** Checks each id that an answer cites or names. */
export function probeSourceIds(answer: Answer, seen: Seen, question: Question): Finding[] {
  const cited = answer.claims.flatMap((claim) => claim.source_ids);
  const citesReturned = cited.some((text) => seen.ids.some((id) => namesId(text, id)));
  const restsOnOthers = !citesReturned && !question.must_refuse && !isRefusal(answer);
  const isFirm = (id: string): boolean =>
    answer.claims.some(({ source_ids, label }) => label !== "UNCERTAIN" && source_ids.includes(id));
  const isWhole = (id: string): boolean => seen.documents.some(({ text }) => idsIn(text).includes(id));
  return [...new Set([...cited, ...idsIn(proseOf(answer))])].map((id) =>
    probeSourceId(id, seen, restsOnOthers && isFirm(id) && isWhole(id)),
  );
}
