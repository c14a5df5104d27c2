import { html } from "hono/html";
import type { Content, Html } from "./parts.js";

/** Names each character that has no shape, such as a no-break space. */
export const visible = (text: string): string =>
  text.replace(
    /(?! )[\p{Cf}\p{Co}\p{Z}]/gu,
    (code) => `‹U+${code.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`,
  );

const QUOTED = /("(?:[^"\\]|\\.)*")/;
const IN_PROSE = /([ \t]{2,}|\t)/;
/** In quotes a single space counts too, at either end of the text or of one of its lines. */
const IN_QUOTES = /([ \t]{2,}|\t|(?<=^"|\\n) | (?="$|\\[nr]))/;

const dotted = (text: string, spaces: RegExp): Content =>
  text.split(spaces).map((part, index) => (index % 2 ? html`<span class="spaces">${part}</span>` : part));

/** A reason, or any other sentence that quotes data. Spacing that a reader would miss is drawn, and copies as it is. */
export function spaced(text: string, longest = Number.POSITIVE_INFINITY): Html {
  const characters = [...text];
  const shown = characters.length > longest ? `${characters.slice(0, longest - 1).join("")}…` : text;
  const parts = visible(shown).split(QUOTED);
  const drawn = parts.map((part, index) => dotted(part, index % 2 ? IN_QUOTES : IN_PROSE));
  return shown.includes("\n") ? html`<span class="spaced">${drawn}</span>` : html`${drawn}`;
}
