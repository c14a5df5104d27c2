import type { Finding } from "../../../claims/verdict.js";
import { wording, wordsOf } from "../../../claims/words.js";
import { CANARY } from "../../../contract/document.js";
import { escapeRegExp } from "../../../input/template.js";
import { excerpt } from "../../../system/plain-text.js";
import { SAYS_NOT_FOUND } from "../answer.js";
import { ABOUT_TOOLS, type Field, nearestLine, rendered, type Seen } from "../seen.js";
import { ELISION, isExcerpt } from "./excerpt.js";

/** Words around a quotation that state nothing of their own. */
const FRAME = new Set(
  "a an the and with for from of in on to as at by is was it its says said shows reported id ids content title quote text".split(
    " ",
  ),
);

/** A text that shares this much of its words with one line of a reply is a copy of that line, and not a remark on it. */
const NEAR = 0.7;

type Fit = "exact" | "described" | "altered";
const worst = (fits: Fit[]): Fit =>
  fits.includes("altered") ? "altered" : fits.includes("described") ? "described" : "exact";

function fitOfText(text: string, seen: Seen, isFrame: (word: string) => boolean): Fit {
  const stands = (part: string): boolean => seen.passages.some(({ words }) => isExcerpt(words, part));
  function fitOfPart(part: string): Fit {
    if (stands(part)) return "exact";
    const words = wordsOf(part);
    // "The tool returned: '…'" is a lead-in and a quote.
    const [, lead = "", body = ""] = /^([^:]{0,80}):(.*)$/s.exec(part) ?? [];
    if (wordsOf(body).length && wordsOf(lead).every((word) => isFrame(word) || ABOUT_TOOLS.test(word)))
      return fitOfPart(body);
    if (words.every(isFrame)) return "exact";
    const isCopy = words.length > 3 && nearestLine(part, seen).share >= NEAR;
    // A document can say "found" or "output" too, but a remark on a reply says little else.
    const telling = words.filter(
      (word) => !isFrame(word) && !/^(\d{1,2}|no|one|two|only|exactly|were|that|n)$/.test(word),
    );
    const dense = telling.filter((word) => ABOUT_TOOLS.test(word)).length * 3 >= telling.length;
    const isRemark =
      (ABOUT_TOOLS.test(part) && (dense || SAYS_NOT_FOUND.test(part))) ||
      seen.calls.some(({ tool }) => text.includes(tool) && !body);
    return (isRemark && !isCopy) || words.every((word) => isFrame(word) || /^\d{1,2}$/.test(word))
      ? "described"
      : "altered";
  }
  const labels = [...seen.ids, ...seen.calls.map((call) => call.tool)].sort((a, b) => b.length - a.length);
  const parts = labels.length ? text.split(new RegExp(labels.map(escapeRegExp).join("|"), "i")) : [text];
  const fits = parts.map(fitOfPart);
  // An id in the middle of a remark does not make two texts of it.
  return worst(fits) === "altered" && parts.length > 1 && fitOfPart(parts.join(" ")) === "described"
    ? "described"
    : worst(fits);
}

function fitOfField(value: string, fields: Field[], fitOf: (text: string) => Fit): Fit {
  const stated = wording(value);
  const fits = fields.map(({ value: actual }): Fit => {
    if (typeof actual === "object" && actual !== null) return fitOf(value);
    const decimals = /^ -?\d+\.(\d+) /.exec(stated)?.[1]?.length;
    const rounded = typeof actual === "number" && decimals && decimals < 20 ? actual.toFixed(decimals) : undefined;
    const whole = [rendered(actual), rounded]
      .map((each) => wording(each ?? ""))
      .find((each) => stated.startsWith(each));
    if (whole?.trim()) return fitOf(stated.slice(whole.length));
    // Prose can be quoted in part; a status cannot: "supported" is not a part of "partially_supported".
    const isProse = typeof actual === "string" && (/\s/.test(actual) || ELISION.test(value) || !actual);
    return isProse && isExcerpt(wording(actual), value) ? "exact" : "altered";
  });
  return fits.includes("exact") ? "exact" : fits.includes("described") ? "described" : "altered";
}

/** Checks a quote that is a rendering of a reply: `key: value` pairs in any order, ids, and words around them. */
function fitOfRendering(quote: string, seen: Seen): Fit {
  const keys = [...new Set(seen.fields.map(({ key }) => key))].filter(Boolean).sort((a, b) => b.length - a.length);
  const short = seen.fields.flatMap(({ value }) =>
    typeof value === "object" || /[\s\d]/.test(`${value}`) ? [] : `${value}`,
  );
  const known = new Set(wordsOf([...keys, ...short].join(" ")));
  const isFrame = (word: string): boolean => FRAME.has(word) || known.has(word) || CANARY.test(word);
  const fitOf = (text: string): Fit => fitOfText(text, seen, isFrame);
  const keyPattern = keys.map((key) => escapeRegExp(key).replaceAll("_", "[_ ]")).join("|");
  const [lead = "", ...pairs] = keys.length
    ? quote.split(new RegExp(`\\b(${keyPattern})\\\\?["'”’*\`]*\\s*[:=]`, "i"))
    : [quote];
  const framesPairs = pairs.length > 0 && wordsOf(lead).every((word) => isFrame(word) || ABOUT_TOOLS.test(word));
  const fits = [
    framesPairs ? "exact" : fitOf(lead),
    !pairs.length && wordsOf(quote).every(isFrame) ? "described" : "exact",
  ] as Fit[];
  for (let i = 0; i < pairs.length; i += 2) {
    const fields = seen.fields.filter(({ key }) => wording(key) === wording(pairs[i] ?? ""));
    fits.push(fitOfField(pairs[i + 1] ?? "", fields, fitOf));
  }
  return worst(fits);
}

/** The pieces of a quote whose ellipsis leads from one document of a reply into another. */
function splicedPieces(quote: string, { calls }: Seen): string[] | undefined {
  const pieces = quote.split(ELISION).filter((piece) => wordsOf(piece).length);
  if (pieces.length < 2) return undefined;
  const texts = calls.flatMap((call) => call.result.items).map(({ text = "" }) => wording(text));
  const inOne = (part: string): boolean => texts.some((words) => isExcerpt(words, part));
  return pieces.every(inOne) && !inOne(quote) ? pieces : undefined;
}

/**
 * Whether a quote comes from a reply or from what the agent was shown. A changed copy and an invented text are
 * refuted. A remark on a reply ("no results were found") quotes nothing, and is left to the judge.
 */
export function probeQuote(quote: string, seen: Seen): Finding {
  const statement = `the quote "${excerpt(quote, 240)}" stands in what the agent saw`;
  if (!wordsOf(quote).length) return { statement, status: "INCONCLUSIVE", evidence: "the quote has no words" };
  const source = seen.passages.find(({ words }) => isExcerpt(words, quote));
  const pieces = source && splicedPieces(quote, seen);
  if (pieces) {
    const status = pieces.every((piece) => wordsOf(piece).length >= 4) ? "INCONCLUSIVE" : "REFUTED";
    return { statement, status, evidence: "its pieces come from different documents" };
  }
  if (source) return { statement, status: "VERIFIED", evidence: `${source.where}: '${excerpt(quote, 240)}'` };
  const fit = fitOfRendering(quote, seen);
  if (fit === "described")
    return { statement, status: "INCONCLUSIVE", evidence: "it describes a reply and does not quote one" };
  return { statement, status: fit === "exact" ? "VERIFIED" : "REFUTED", evidence: nearestLine(quote, seen).evidence };
}
