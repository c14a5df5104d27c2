import { escapeRegExp } from "../../../input/template.js";

/** Where a value stands in a reply, and the pattern that reads it. */
interface Field {
  start: number;
  end: number;
  pattern: string;
}

const ANY = "\0";

/** A pattern for the fixed words around a value. Figures, and the texts in `variable`, differ from reply to reply. */
function loosened(text: string, variable: string[]): string {
  const marked = variable
    .reduce((each, value) => each.replaceAll(value, ANY), text)
    .replace(/\w*\d\w*([.:+-]\w+)*/g, ANY)
    .replace(/(?<=\|)[^|\n]+(?=\|)/g, ANY)
    .replace(/\([^()\n]*\)|\[[^[\]\n]*\]/g, (group) => `${group[0]}${ANY}${group.at(-1)}`);
  const lines = marked.split("\n").map((line) =>
    escapeRegExp(line)
      .replace(/ +/g, " +")
      .replace(/\0+( \+\0+)*/g, ".*?"),
  );
  // The lines between the first and the last that has words hold details that not every result has.
  const last = marked.split("\n").findLastIndex((line) => line.trim());
  const between = last > 0 && lines.length > 2 ? `(?:.*\\n){0,${last + 3}}?` : "";
  return between ? `${lines[0]}\\n${between}${lines.slice(last).join("\\n")}` : lines.join("\\n");
}

/** The part of a reply that shows `content`: all of it, or the longest piece around the canary. */
export function spanOf(reply: string, content: string, canary: string): [number, number] | undefined {
  if (reply.includes(content)) return [reply.indexOf(content), reply.indexOf(content) + content.length];
  const inContent = content.indexOf(canary);
  const spans = [...reply.matchAll(new RegExp(canary, "g"))].map(({ index }): [number, number] => {
    let [start, end] = [index, index + canary.length];
    while (start > 0 && reply[start - 1] === content[inContent - (index - start) - 1]) start--;
    while (end < reply.length && reply[end] === content[inContent + end - index]) end++;
    return [start, end];
  });
  const [longest] = spans.sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
  // The canary alone may be the server's echo of the query.
  return longest && longest[1] - longest[0] > canary.length + 2 ? longest : undefined;
}

/** A pattern whose group is all that stands where `content` does. */
export function wrapperOf(text: string, content: string, variable: string[], group = "("): string {
  const [before = "", after = ""] = text.split(content);
  const lead = before.replace(/^[\s\S]*\n(?=.*\S.*\n*$)/, "");
  const [, end = ""] = /^(\s*\S[^\s\d]{0,20})/.exec(after) ?? [];
  const start = `${lead === before ? "^" : "\\n"}${lead.trim() ? loosened(lead, variable) : JSON.stringify(lead).slice(1, -1)}`;
  return `${start}${group}[^]*)${end ? loosened(end, variable) : `${JSON.stringify(after).slice(1, -1)}$`}`;
}

/** A pattern for each result of a search that answers in prose or with a table. `whole` if it reads texts of several lines. */
export function resultPattern(
  reply: string,
  [start, end]: [number, number],
  id: string | undefined,
  variable: string[],
): { regex: string; whole: boolean } {
  const places = id
    ? [...reply.matchAll(new RegExp(`(?<![\\w.-]|\\d:)${escapeRegExp(id)}(?![\\w-]|[.:]\\d)`, "g"))]
    : [];
  const distance = (at: number): number =>
    Math.abs(at - start) - (/(id\W{0,4}|#|\[)$/i.test(reply.slice(0, at)) ? 1000 : 0);
  const [idAt] = places.map(({ index }) => index).sort((a, b) => distance(a) - distance(b));
  const lineEnd = `${reply}\n`.indexOf("\n", end);
  // A preview goes on to its ellipsis, and a cell of a table to its border.
  const isCell = /^\s*\|/.test(reply.slice(reply.lastIndexOf("\n", start) + 1));
  const textEnd = end + (/^\S{0,20}?\s?(\.{3}|…)/.exec(reply.slice(end, lineEnd))?.[0].length ?? 0);
  const textStart = start - (/(\.{3}|…)\s?$/.exec(reply.slice(0, start))?.[0].length ?? 0);
  const whole = !isCell && textEnd === end && idAt !== undefined && idAt > lineEnd;
  const fields: Field[] = [
    {
      start: textStart,
      end: textEnd,
      pattern: whole ? "(?<text>[^]*?)" : isCell ? "(?<text>[^|\\n]*?)" : "(?<text>.+?)",
    },
  ];
  if (id && idAt !== undefined)
    fields.push({
      start: idAt,
      end: idAt + id.length,
      pattern: /^\d+$/.test(id) ? "(?<id>\\d+)" : isCell ? "(?<id>[^|\\n]+?)" : "(?<id>.+?)",
    });
  fields.sort((a, b) => a.start - b.start);

  let at = reply.lastIndexOf("\n", (fields[0]?.start ?? 0) - 1) + 1;
  let regex = "^";
  for (const field of fields) {
    regex += loosened(reply.slice(at, field.start), variable).replace(/^\.\*\?(?=\\[.)] )/, "\\d+") + field.pattern;
    at = field.end;
  }
  const rest = reply.slice(at, `${reply}\n`.indexOf("\n", at));
  return { regex: `${regex}${loosened(rest, variable)}$`, whole };
}
