import { counted, excerpt, printable } from "../system/plain-text.js";

// Other people's text in Markdown, where no markup, link, mention or emoji of theirs may take effect.

/** The most characters of one list or table. Together they stay below the 65,536 of a GitHub comment. */
const ROOM = 6000;

const fenceFor = (text: string, least: number): string =>
  "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));

export function code(text: string, length = 400): string {
  const line = excerpt(text, length);
  const fence = fenceFor(line, 1);
  return /^`|`$|^$/.test(line) ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export const codeBlock = (text: string): string => [fenceFor(text, 3), text, fenceFor(text, 3)].join("\n");

/** A name or one of our sentences, where a code span would not do. The joiner keeps it from becoming a link or mention. */
export const plain = (text: string): string =>
  excerpt(text, 600)
    .replace(/[\\`*_[\]<>|~&!#$]/g, "\\$&")
    .replace(/@|#|:(?=\/\/|[\w+-]+:)|(?<=www)\./gi, "$&&#8288;");

/** As many of the lines as there is room for. */
export function fitted(lines: string[], noun: string, most = ROOM): string {
  let room = most;
  const kept = lines.filter((line) => {
    room -= printable(line).length + 1;
    return room >= 0;
  });
  return (
    kept.join("\n") +
    (kept.length < lines.length ? `\n\n… and ${counted(lines.length - kept.length, `more ${noun}`)}.` : "")
  );
}

/** Its cells are Markdown already. */
export function rawTable([heads, ...rows]: string[][], most?: number): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  return heads && rows.length
    ? fitted([line(heads), line(heads.map(() => "---")), ...rows.map(line)], "row", most)
    : "";
}

export const table = (rows: string[][]): string => rawTable(rows.map((cells) => cells.map(plain)));

export const folded = (summary: string, body: string): string =>
  body && `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
