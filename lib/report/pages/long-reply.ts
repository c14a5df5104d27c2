import { html } from "hono/html";
import type { CheckResult } from "../../checks/check-result.js";
import type { Document } from "../../contract/document.js";
import type { Event } from "../../contract/history.js";
import { figure } from "../../results/wording.js";
import type { Content } from "./parts.js";

/** How much is shown of a reply's start, and on either side of a place that matters. */
const MARGIN = 300;
const MOST_PLACES = 5;

/** A position in a reply that a failed check is about. */
export interface Spot {
  at: number;
  label: string;
}

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const inAsciiJson = (text: string): string =>
  inJson(text).replace(/[^ -~]/g, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** The ways in which a server may have written a text into its reply. */
const ENCODINGS = [(text: string): string => text, inJson, inAsciiJson];

/** Where `text[offset]` stands in the reply. */
function locate(reply: string, text: string, offset = 0): number | undefined {
  for (const encode of text ? ENCODINGS : []) {
    const start = reply.indexOf(encode(text));
    if (start >= 0) return start + encode(text.slice(0, offset)).length;
  }
  return undefined;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  // Never between the two halves of one character.
  return /[\ud800-\udbff]/.test(a[length - 1] ?? "") ? length - 1 : length;
}

/** Where each returned text first departs from its document. A part from the document's middle is no departure. */
function differences(reply: string, { result }: Event, documents: Document[]): Spot[] {
  return result.items.flatMap(({ id, text }) => {
    const versions = documents.filter((each) => each.source_id === id).map((each) => each.content);
    if (!text || !versions.length || versions.some((each) => each === text || each.indexOf(text) > 0)) return [];
    const same = Math.max(...versions.map((each) => sharedLength(text, each)));
    const at = locate(reply, text, same);
    return at === undefined ? [] : { at, label: same === text.length ? "the text ends early" : "differs from here" };
  });
}

/** Where the reply first has each of the texts. */
const mentions = (reply: string, texts: string[]): Spot[] =>
  texts.flatMap((text) => {
    const at = locate(reply, text);
    return at === undefined ? [] : { at, label: "named by the check" };
  });

/** The places that show a failure in a reply. None if the reply is short enough to be read whole. */
export function spotsIn(reply: string, event: Event, failed: CheckResult[], documents: Document[]): Spot[] {
  if (!failed.length || reply.length <= 5 * MARGIN) return [];
  const told = failed.map(({ expected, found }) => `${found} ${expected}`).join(" ");
  const quotes = [...told.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, quote = ""]) => quote.replace(/…$/, ""));
  const words = new Set(told.split(/[\s",]+/));
  const ids = documents.map((each) => each.source_id).filter((id) => words.has(id));
  // Only a check that quotes a text is about texts. Its quote may stand in many places, so a comparison comes first.
  const changed = quotes.length ? differences(reply, event, documents) : [];
  const all = [...changed, ...mentions(reply, changed.length ? ids : [...quotes, ...ids])].slice(0, MOST_PLACES);
  return [...new Map(all.map((spot) => [spot.at, spot])).values()].sort((a, b) => a.at - b.at);
}

/** A reply's start and what stands around each spot. The marks are drawn by the style sheet, and so are not copied. */
export function aroundSpots(reply: string, spots: Spot[]): Content {
  function stretch(text: string, isLast: boolean): Content {
    const omitted = text.length - (isLast ? 1 : 2) * MARGIN;
    if (omitted < MARGIN) return text;
    const gap = html`<span class="gap">… ${figure(omitted)} characters left out …</span>`;
    return [text.slice(0, MARGIN), gap, !isLast && text.slice(-MARGIN)];
  }
  const parts = spots.map(({ at, label }, index) => [
    stretch(reply.slice(spots[index - 1]?.at ?? 0, at), false),
    html`<mark class="fail" data-label="${label}"></mark>`,
  ]);
  return html`<pre>${"\n"}${parts}${stretch(reply.slice(spots.at(-1)?.at), true)}</pre>`;
}
