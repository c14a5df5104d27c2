import { says } from "../claims/words.js";
import { UnreadableReply } from "../contract/adapter.js";
import { CANARY, type Document } from "../contract/document.js";
import type { Completed, Event } from "../contract/history.js";
import type { Item } from "../contract/operation.js";
import { OPERATIONS } from "../contract/operations/index.js";
import { shownText } from "../contract/reply.js";
import { looseKey } from "../input/tidy.js";
import { excerpt, standsIn, withoutEscapes } from "../system/plain-text.js";
import { ownWords } from "./availability.js";
import { fieldsOf } from "./mapping-schema.js";
import { lineOf, type Target } from "./profile.js";

const isOf = ({ text = "" }: Item, { content }: Document): boolean =>
  [text, withoutEscapes(text)].some((form) => says(content, form) || says(form, content));

/**
 * A path can fit a reply and still be the wrong one. That shows when one of our documents stands whole in the raw
 * reply and the mapping does not find it there; the brain must not be blamed for that.
 */
export function misreading(
  target: Target,
  { operation, outcome, result: { items }, calls }: Pick<Event, "operation" | keyof Completed>,
  documents: Document[],
): UnreadableReply | undefined {
  const mapping = operation && target.ops?.[operation];
  const { tool, args, reply = {} } = calls.at(-1) ?? {};
  if (!mapping || outcome !== "ok" || !("text" in OPERATIONS[operation].fields)) return undefined;
  const isRead = (item: Item): boolean =>
    documents.some((each) => each.source_id === item.id && (item.text === undefined || isOf(item, each)));
  if (items.some(isRead)) return undefined;

  const raw = shownText(reply);
  const [isShown, wasSent] = [standsIn(raw), standsIn(JSON.stringify(args ?? {}))];
  const document = documents.find(({ content }) => CANARY.test(content) && isShown(content) && !wasSent(content));
  if (!document) return undefined;
  const mistake = (key: string, problem: string): UnreadableReply =>
    new UnreadableReply(
      `${lineOf(target, `ops.${operation}.${key}`)}: ${problem}; ${tool} replied: ${excerpt(raw, 300)}`,
    );

  const byText = items.find((item) => isOf(item, document));
  if (!byText && items.length) return mistake("fields.text", "it does not lead to the document's text");
  const { missing } = mapping.when;
  if (!byText)
    return mistake(
      missing && new RegExp(missing).test(raw) ? "when.missing" : "items",
      "it finds no result, and the reply has one",
    );
  // An id that is ours but for its spelling, or another of ours, is the server's doing.
  if (byText.own || (byText.id.length > 20 && looseKey(document.source_id).startsWith(looseKey(byText.id))))
    return undefined;
  const given = `it gives the id "${excerpt(byText.id, 60)}", not ${document.source_id}`;
  const readsId = target.ops?.ingest && fieldsOf(target.ops.ingest).includes("id");
  const step = readsId
    ? "it has to be the id that ops.ingest reads"
    : "if the server assigns ids, add ops.ingest.fields.id";
  return mistake("fields.id", `${given}; ${step}`);
}

const TAKEN_FOR_A_COPY =
  /(?<!\b(no|not|not an?|possible|potential|likely)\W)\b(duplicate of|is a duplicate|merged (into|with)|already (exists|stored|saved|known))\b(?!"\s*:)/i;

/** The words by which the server says that it took a write for a copy, if the write was read as stored. */
export function unreadCopy({ operation, tool, outcome, result, calls }: Event): string | undefined {
  if (operation !== "ingest" || outcome !== "ok" || result.duplicate) return undefined;
  // A call before or after the main one, such as one that makes a folder, may well find that it exists.
  const call = calls.findLast((each) => each.tool === tool);
  return call && TAKEN_FOR_A_COPY.exec(ownWords(call))?.[0];
}
