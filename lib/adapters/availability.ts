import { type Busy, type Call, type Completed, notOk } from "../contract/history.js";
import { dataOf, textOf } from "../contract/reply.js";
import { isRecord } from "../input/tidy.js";
import { excerpt } from "../system/plain-text.js";

// Tells "not now" from "no" in a server's words. A match never blames: it only keeps a reply from being judged.

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "i");
const status = (codes: string): RegExp => new RegExp(`(^\\W*|(http|status|code|error)\\W{1,4})(${codes})\\b`);

const BUSY = anyOf(
  /rate.?limit|too.?many.?(\w+ )?(requests|calls|connections)|throttl|slow.?down|resource.?exhausted/,
  /(requests|calls) (per|a|each) (second|minute|hour|day)|overloaded|(at|over) capacity|\be?busy\b/,
  /\b(is|are|database|table) locked|sqlite_(busy|locked)|(acquir|obtain)\w* .{0,20}lock|lock (timeout|wait)|deadlock/,
  /temporar|unavailable|not ready|(still|is) (starting|loading|initiali[sz]ing)|warming up|maintenance/,
  /(try|come back)( again)? (later|shortly|soon|(in|after) (\d|a ))|retry.?after|please wait/,
  /econnrefused|connection refused|enotfound|eai_again|unreachable|(not|failed to|unable to) connect/,
  status("429|503"),
);

const DENIED = anyOf(
  /unauthori[sz]ed|unauthenticated|not authenticated|authenticat\w+ (failed|required|error)|forbidden/,
  /(access|permission) denied|payment required|(log|sign).?in (again|required)|re-?authenticate/,
  /(token|session|credentials?|key|jwt|signature)\W?(has |is |was )?(expired|revoked)|(expired|revoked).?(\w+ )?token/,
  /(invalid|missing|incorrect).?((api|access|bearer|auth).?(token|key)|credentials)/,
  status("401|402|403"),
);

/** After these, a write may or may not have happened. */
const INTERRUPTED = anyOf(
  /timed?.?out|deadline.?exceeded|econnreset|connection (reset|closed|lost|error)|socket hang up|fetch failed/,
  /bad gateway|(try again|retry)\W*$/,
  status("502|504"),
);

/** A reply that is not marked as an error counts only if it begins so. An acknowledgement may well mention a limit. */
const UNMARKED =
  /^\W*((sorry|warning)\W+)?(rate.?limit(ed|\W?(exceeded|reached|hit))|too.?many.?requests|throttled|slow.?down|((the )?(server|service) (is )?)?(busy|overloaded|(temporarily )?unavailable)|unauthori[sz]ed|token expired)\b/i;

/** JSON-RPC errors that ask for a person in a browser, and for a feature that this client lacks. */
const NEEDS_MORE = [-32042, -32021];

const UNITS_MS = { ms: 1, mi: 60_000, h: 3_600_000 };

/** The pause that a reply names, as in "retry after 2s" or `"retryAfterMs": 250`. */
export function pauseIn(text: string): Busy {
  const [, key = "", amount, word = ""] =
    /((?:retry|try again|wait|resets?|back)[\w ]{0,16}?)\W{0,4}(\d+(?:\.\d+)?)\s*([a-z]*)/i.exec(text) ?? [];
  const unit = /(ms|millis\w*)$/i.test(key) || /^(ms|milli)/i.test(word) ? "ms" : /^m/i.test(word) ? "mi" : word[0];
  // A number as large as a date is a moment, whose clock may not be ours.
  const isPause = amount !== undefined && Number(amount) < 1e8 && !/\bat\b/i.test(key);
  return isPause ? { after_ms: Number(amount) * (UNITS_MS[unit as keyof typeof UNITS_MS] ?? 1000) } : {};
}

const leavesOf = (value: unknown): unknown[] =>
  typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [value];

/** A reply's text without the texts that were sent, since an error may quote a document that says anything. */
export const ownWords = ({ reply = {}, args }: Call): string =>
  leavesOf(args)
    .flatMap((value) =>
      typeof value === "string" && value.length > 3 ? [value, JSON.stringify(value).slice(1, -1)] : [],
    )
    // The longest first, since one may hold another.
    .sort((a, b) => b.length - a.length)
    .reduce((text, sent) => text.replaceAll(sent, "…"), textOf(reply))
    .slice(0, 2000);

export const saysBusy = (text: string): Busy | undefined => (BUSY.test(text) ? pauseIn(text) : undefined);

const said = ({ tool, reply = {} }: Call, what: string): string => `${tool} ${what}: ${excerpt(textOf(reply), 300)}`;

export const busyOutcome = (call: Call): Completed => ({
  ...notOk("unavailable", said(call, "is unavailable"), [call]),
  busy: pauseIn(ownWords(call)),
});

function beginsAsRefusal({ reply = {} }: Call): boolean {
  const data = dataOf(reply);
  const leads = isRecord(data) ? [data.status, data.code, data.message, data.detail] : [textOf(reply).slice(0, 100)];
  return leads.some((lead) =>
    typeof lead === "string" ? UNMARKED.test(lead) : [401, 429, 503].includes(lead as number),
  );
}

/** The outcome of a call whose reply means "not now". `failed` says whether the reply is marked as an error. */
export function unavailability(call: Call, failed: boolean): Completed | undefined {
  if (!failed && !beginsAsRefusal(call)) return undefined;
  const words = ownWords(call);
  if (NEEDS_MORE.includes(call.reply?.code ?? 0) || (DENIED.test(words) && !/rate.?limit|quota/i.test(words)))
    return notOk("unavailable", `${said(call, "was not allowed")} (check the server's credentials)`, [call]);
  if (BUSY.test(words) || call.reply?.code === 429) return busyOutcome(call);
  // A quota that names no pause does not come back within a run.
  if (/quota|insufficient (credit|funds|balance)/i.test(words))
    return pauseIn(words).after_ms ? busyOutcome(call) : notOk("unavailable", said(call, "is unavailable"), [call]);
  return INTERRUPTED.test(words) ? notOk("unknown", said(call, "was interrupted"), [call]) : undefined;
}
