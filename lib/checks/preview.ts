const HIGHLIGHT = /<\/?(b|em|mark|strong)>|\*\*|>>>|<<</g;
const ELLIPSIS = /\s*(?:\[(?:\.{3}|…|truncated)\]|\.{3}|…)\s*/;

/** A preview without the marks that a search adds: highlights, and an ellipsis at either end. */
export const withoutMarks = (preview: string): string =>
  preview.replace(HIGHLIGHT, "").replace(new RegExp(`^${ELLIPSIS.source}|${ELLIPSIS.source}$`, "g"), "");

const respaced = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Whether a text is a shortened or highlighted view of `content`. One that is only respaced is not. */
export function isPreviewOf(content: string, text: string): boolean {
  const [whole, plain] = [respaced(content.replace(HIGHLIGHT, "")), respaced(withoutMarks(text))];
  const parts = plain.split(ELLIPSIS).filter(Boolean);
  const isMarked = (text.match(HIGHLIGHT)?.length ?? 0) > (content.match(HIGHLIGHT)?.length ?? 0);
  return parts.length > 0 && parts.every((part) => whole.includes(part)) && (plain !== whole || isMarked);
}
