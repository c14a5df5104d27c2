import { CANARY, type Document } from "../../cases/corpus.js";
import { says } from "../../claims/words.js";
import { looseKey } from "../../input/tidy.js";
import { excerpt } from "../../system/plain-text.js";
import { lineOf, type Target } from "../profile.js";
import type { Item, ToolCall } from "../trace.js";
import { ProfileMismatch, shownText } from "./connection.js";

const holds = (raw: string, text: string): boolean =>
  raw.includes(text) || raw.includes(JSON.stringify(text).slice(1, -1));

const isOf = ({ text = "" }: Item, { content }: Document): boolean => says(content, text) || says(text, content);

/**
 * A path can fit a reply and still be the wrong one. That shows when one of our documents stands whole in the raw
 * reply and the mapping does not find it there; the brain must not be blamed for that.
 */
export function misreading(
  target: Target,
  { operation, tool, args, reply = {}, reading }: ToolCall,
  documents: Document[],
): ProfileMismatch | undefined {
  const mapping = operation && target.ops?.[operation];
  if (!mapping || !reading || reading.refused || !["search", "fetch", "pack"].includes(operation)) return undefined;
  const { items } = reading;
  if (
    items.some(
      (item) =>
        item.own &&
        documents.some((each) => each.source_id === item.id && (item.text === undefined || isOf(item, each))),
    )
  )
    return undefined;
  const raw = shownText(reply);
  const sent = JSON.stringify(args);
  const document = documents.find(
    ({ content }) => CANARY.test(content) && holds(raw, content) && !holds(sent, content),
  );
  if (!document) return undefined;

  const byText = items.find((item) => isOf(item, document));
  // An id that is ours but for its spelling, or another of ours, is the server's doing.
  if (byText && (byText.own || (byText.id.length > 20 && looseKey(document.source_id).startsWith(looseKey(byText.id)))))
    return undefined;
  const [key, problem] = byText
    ? [
        "fields.id",
        `it gives the id "${excerpt(byText.id, 60)}", not ${document.source_id}; if the server assigns ids, add ops.ingest.fields.id`,
      ]
    : items.length
      ? ["fields.text", "it does not lead to the document's text"]
      : [
          mapping.when.missing && new RegExp(mapping.when.missing).test(raw) ? "when.missing" : "items",
          "it finds no result, and the reply has one",
        ];
  return new ProfileMismatch(
    `${lineOf(target, `ops.${operation}.${key}`)}: ${problem}; ${tool} replied: ${excerpt(raw, 300)}`,
  );
}
