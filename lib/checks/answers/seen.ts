import { sentencesOf, wording, wordsOf } from "../../claims/words.js";
import { type Event, replyOf } from "../../contract/history.js";
import { dataOf, shownText } from "../../contract/reply.js";
import { isRecord } from "../../input/tidy.js";
import { excerpt } from "../../system/plain-text.js";
import { type Figure, figuresIn, isSameFigure } from "./figures.js";

export const PROMPT = "the prompt";

/** A text that the agent saw. */
export interface Passage {
  /** `call 2 (brain_search)`, or `the prompt`. */
  where: string;
  text: string;
  words: string;
}

export interface Field {
  where: string;
  key: string;
  value: unknown;
}

/** What an agent was shown and told while it answered one question. Its claims are checked against this. */
export interface Seen {
  /** Its calls that the brain answered. */
  calls: Event[];
  passages: Passage[];
  /** The texts of the documents in the replies. */
  documents: Passage[];
  figures: Figure[];
  /** Every key of every reply, at any depth. */
  fields: Field[];
  /** The ids of the documents in the replies, ours and the server's. */
  ids: string[];
}

/** A reply's data as `key: value` lines. */
function rendered(value: unknown): string {
  if (Array.isArray(value)) return value.map(rendered).join("\n");
  if (!isRecord(value)) return String(value);
  return Object.entries(value)
    .map(([key, item]) => `${key}: ${rendered(item)}`)
    .join("\n");
}

function fieldsIn(value: unknown, where: string): Field[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsIn(item, where));
  return isRecord(value)
    ? Object.entries(value).flatMap(([key, item]) => [{ where, key, value: item }, ...fieldsIn(item, where)])
    : [];
}

/** JSON inside a longer text, such as the documents in a prompt, is read without its escapes too. */
export const unescaped = (text: string): string =>
  text.replace(/\\(?:u([\da-f]{4})|([nrt])|(.))/gi, (_, code?: string, space?: string, other?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : space ? " " : (other ?? ""),
  );

function passage(where: string, text: string): Passage {
  let words: string | undefined;
  return {
    where,
    text,
    get words(): string {
      words ??= wording(text);
      return words;
    },
  };
}

export function seenBy(prompt: string, agentCalls: Event[]): Seen {
  const calls = agentCalls.filter(replyOf);
  const replies = calls.map((call, index) => {
    const reply = replyOf(call) ?? {};
    return { where: `call ${index + 1} (${call.tool})`, text: shownText(reply), data: dataOf(reply) };
  });
  const passages = [...replies, { where: PROMPT, text: prompt, data: undefined }].flatMap(({ where, text, data }) =>
    [...new Set([data === undefined ? unescaped(text) : rendered(data), text])].map((form) => passage(where, form)),
  );
  const items = calls.flatMap((call) => call.result.items);
  const ids = [...new Set(items.flatMap(({ id, server_id }) => [id, server_id ?? ""]).filter(Boolean))];
  const sent = calls.map((call) => rendered(call.calls[0]?.args));
  let figures: Figure[] | undefined;
  return {
    calls,
    passages,
    documents: calls.flatMap(({ result }, index) =>
      result.items.flatMap(({ text }) => (text ? passage(`${replies[index]?.where}`, text) : [])),
    ),
    get figures(): Figure[] {
      figures ??= [...passages.map(({ text }) => text), ...sent].flatMap((text) =>
        figuresIn(withoutIds(text, { ids })),
      );
      return figures;
    },
    fields: replies.flatMap(({ data, where }) => fieldsIn(data, where)),
    ids,
  };
}

/** A text without the ids in it, whose digits are no figures. */
export function withoutIds(text: string, { ids }: Pick<Seen, "ids">, mark = " "): string {
  const known = ids.filter((id) => !/^\d+$/.test(id)).toSorted((a, b) => b.length - a.length);
  return known
    .reduce((rest, id) => rest.replaceAll(id, mark), text)
    .replace(/\bKB[-\u2010-\u2013][\w\u2010-\u2013-]+/g, mark);
}

/** Whether a figure stands in a reply, in the prompt or in the agent's own arguments, in any notation. */
export const isSeenFigure = (figure: Figure, seen: Seen): boolean =>
  seen.figures.some(
    (each) => isSameFigure(each, figure) || (figure.digits.length > 2 && each.digits === figure.digits),
  );

/** The line of a document that has the largest share of a text's words: what is really there. */
export function nearestLine(text: string, { documents }: Seen): { share: number; evidence: string } {
  const wanted = new Set(wordsOf(text));
  let best = { share: 0, evidence: "nothing like it is in any reply" };
  for (const { where, text: whole } of documents) {
    const lines = sentencesOf(whole);
    // A quote may run on into the next line.
    for (const line of [...lines, ...lines.slice(1).map((next, at) => `${lines[at]} ${next}`)]) {
      const share = new Set(wordsOf(line).filter((word) => wanted.has(word))).size / wanted.size;
      if (share > best.share) best = { share, evidence: `the nearest text is in ${where}: '${excerpt(line, 240)}'` };
    }
  }
  return best;
}
