/** Text from a document, server or model, made safe for a terminal: control codes are shown, not obeyed. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** At most `length` characters of `text`, on one line. */
export function excerpt(text: string, length = 160): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, " ")
    .trim();
  const characters = [...line];
  return characters.length > length || text.length > length * 4 ? `${characters.slice(0, length - 1).join("")}…` : line;
}

/** `1 document`, `26 documents` */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Control characters, odd spaces and combining marks as escapes, in JSON or in YAML's double quotes. */
export const withEscapes = (text: string): string =>
  text.replace(/(?![ \n])[\p{C}\p{Z}]|[\u0300-\u036f]/gu, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );

const CONTROLS: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** Undoes the backslash escapes of a string literal in JSON, JavaScript or Python. */
export const withoutEscapes = (text: string): string =>
  text.replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (CONTROLS[code] ?? code),
  );

/** A test of whether a text stands in `raw`, as it is or with escapes. */
export function standsIn(raw: string): (text: string) => boolean {
  const plain = withoutEscapes(raw);
  return (text) => raw.includes(text) || plain.includes(text);
}
