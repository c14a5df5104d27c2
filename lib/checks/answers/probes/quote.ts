import type { Finding } from "../../../claims/verdict.js";
import { NEGATION, wording, wordsOf } from "../../../claims/words.js";
import { escapeRegExp } from "../../../input/template.js";
import { excerpt } from "../../../system/plain-text.js";
import { figuresIn } from "../figures.js";
import { isSeenFigure, nearestLine, type Seen, unescaped, withoutIds } from "../seen.js";
import { ELISION, isExcerpt } from "./excerpt.js";
import { isLarge } from "./figure.js";

/** A text that shares this much of its words with one line of a document is a copy of that line, and not a remark. */
const NEAR = 0.7;
/** Fewer words may stand anywhere by chance. */
const PHRASE = 4;
/** What sets a quotation off from the words around it, in any language. */
const DELIMITER = /[:：="“”„«»「」`()（）[\]{}→]|(?<!\p{L})['‘’]|['‘’](?!\p{L})/u;

const holderOf = (text: string, { passages }: Seen): string | undefined =>
  passages.find(({ words }) => isExcerpt(words, text))?.where;

/** The pieces of a quote whose ellipsis leads from one document of a reply into another. */
function splicedPieces(quote: string, { documents }: Seen): string[] | undefined {
  const pieces = quote.split(ELISION).filter((piece) => wordsOf(piece).length);
  const inOne = (part: string): boolean => documents.some(({ words }) => isExcerpt(words, part));
  return pieces.length > 1 && pieces.every(inOne) && !inOne(quote) ? pieces : undefined;
}

/** Whether a quote begins just behind a negation wherever it stands. That only ever keeps it from being verified. */
function dropsNegation(quote: string, { documents }: Seen): boolean {
  const before = documents.flatMap(({ words }) => words.split(wording(quote)).slice(0, -1));
  const isNegated = (words: string): boolean =>
    words
      .slice(-40)
      .split(" ")
      .slice(-2)
      .some((word) => NEGATION.test(word));
  return before.length > 0 && before.every(isNegated);
}

const keyPattern = (key: string): string => `(?<![\\p{L}_])${escapeRegExp(key).replaceAll("_", "[_ ]")}(?![\\p{L}_])`;

/** A `key: value` of the quote where the replies have that key, each time with another single word or number. */
function wrongField(quote: string, { fields, documents }: Seen): string | undefined {
  const byKey = new Map<string, typeof fields>();
  for (const field of fields) if (!byKey.get(field.key)?.push(field)) byKey.set(field.key, [field]);
  for (const [key, all] of byKey) {
    if (!key || !all.every(({ value }) => typeof value !== "object" && /^[a-z_]+$|^\d+$/i.test(`${value}`))) continue;
    const pair = new RegExp(
      `${keyPattern(key)}\\\\?["'”’*\`]*\\s*[:=][\\s\\\\"'“‘*\`]{0,8}([a-z_]+|\\d+(?!\\d|\\.\\d))`,
      "giu",
    );
    for (const [whole, given = ""] of quote.matchAll(pair)) {
      const isReturned = all.some(({ value }) => wording(`${value}`).startsWith(wording(given)));
      const isOfKind = all.some(({ value }) => /\d/.test(`${value}`) === /\d/.test(given));
      if (!isReturned && isOfKind && !documents.some(({ words }) => words.includes(wording(whole))))
        return `${all[0]?.where}: '${key}: ${all[0]?.value}'`;
    }
  }
  return undefined;
}

/** Checks a quote that stands nowhere as a whole: a rendering of a reply, a quotation with a lead-in, or a remark. */
function probeParts(quote: string, seen: Seen, isAttributed: boolean): Omit<Finding, "statement"> {
  const field = wrongField(quote, seen);
  if (field) return { status: "REFUTED", evidence: field };
  const text = withoutIds(quote, seen, ":");
  const parts = text.split(DELIMITER).filter((part) => wordsOf(part).length);
  const unseen = parts.filter((part) => !holderOf(part, seen));
  const isCopy = (part: string): boolean => wordsOf(part).length >= PHRASE && nearestLine(part, seen).share >= NEAR;
  // Marks that the document has itself set nothing off.
  const marks = quote.match(new RegExp(DELIMITER, "gu")) ?? [];
  const isOnePiece = text === quote && seen.documents.some((each) => marks.every((mark) => each.text.includes(mark)));
  const altered =
    (isOnePiece ? [quote] : unseen).find(isCopy) ??
    unseen.find((part) => figuresIn(part).some((figure) => isLarge(figure) && !isSeenFigure(figure, seen)));
  if (altered) return { status: "REFUTED", evidence: nearestLine(altered, seen).evidence };

  const names = [...new Set([...seen.fields.map(({ key }) => key), ...seen.calls.map(({ tool }) => tool)])];
  const isAboutReply = text !== quote || names.some((name) => name && new RegExp(keyPattern(name), "iu").test(quote));
  const quotesSome = parts.some((part) => !unseen.includes(part) && wordsOf(part).length >= PHRASE);
  const isRemark = !isAttributed || isAboutReply || quotesSome || /^\s*[([（].*[)\]）]\s*$/s.test(quote);
  return isRemark || wordsOf(quote).length < PHRASE
    ? { status: "INCONCLUSIVE", evidence: "it is no word-for-word quote, but may describe a reply" }
    : { status: "REFUTED", evidence: nearestLine(quote, seen).evidence };
}

/**
 * Whether a quote comes from a reply or from what the agent was shown. A changed copy is refuted, and so is a text that
 * is `attributed` to a document and stands in none. A remark on a reply quotes nothing, and is left to the judge.
 */
export function probeQuote(given: string, seen: Seen, isAttributed: boolean): Finding {
  const statement = `the quote "${excerpt(given, 240)}" stands in what the agent saw`;
  if (!wordsOf(given).length) return { statement, status: "INCONCLUSIVE", evidence: "the quote has no words" };
  // An agent reads a reply as JSON text, and may copy `\t` for a tab.
  const quote = [given, unescaped(given)].find((form) => holderOf(form, seen));
  if (quote === undefined) return { statement, ...probeParts(unescaped(given), seen, isAttributed) };
  const pieces = splicedPieces(quote, seen);
  if (pieces) {
    const status = pieces.every((piece) => wordsOf(piece).length >= PHRASE) ? "INCONCLUSIVE" : "REFUTED";
    return { statement, status, evidence: "its pieces come from different documents" };
  }
  if (dropsNegation(quote, seen))
    return {
      statement,
      status: "INCONCLUSIVE",
      evidence: `it leaves out a negation; ${nearestLine(quote, seen).evidence}`,
    };
  return { statement, status: "VERIFIED", evidence: `${holderOf(quote, seen)}: '${excerpt(quote, 240)}'` };
}
