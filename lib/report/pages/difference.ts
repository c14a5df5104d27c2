import { type ArrayChange, diffArrays } from "diff";
import { html } from "hono/html";
import type { Content, Html } from "./parts.js";
import { visible } from "./spacing.js";

/** Beyond this many edits two texts are simply different, and finding out how would take long. */
const MOST_EDITS = 200;

const inkOf = (text: string): number => text.replace(/\s/g, "").length;

/** `the text "a b"` as our words and the quoted text, which alone is worth comparing. */
function split(text: string): [lead: string, rest: string] {
  const lead = /^[a-z ]+ (?=".*"$)/s.exec(text)?.[0] ?? "";
  return [lead, text.slice(lead.length)];
}

/** Words and signs, each with the space after it. Spaces on their own would match in place of the words between them. */
const tokensOf = (text: string): string[] => text.match(/(?:[\p{L}\p{N}\p{M}]+|.) ?/gsu) ?? [];

function changesOf(ours: string[], theirs: string[]): ArrayChange<string>[] {
  const bare = (tokens: string[]): string[] => tokens.map((token) => token.replace(/ $/, ""));
  const [a, b] = [bare(ours), bare(theirs)];
  const onlySpacing = a.length === b.length && a.every((token, index) => token === b[index]);
  return diffArrays(onlySpacing ? ours : a, onlySpacing ? theirs : b, { maxEditLength: MOST_EDITS }) ?? [];
}

/** One text's tokens, with those that `changes` has as added or removed marked. */
function marked(tokens: string[], changes: ArrayChange<string>[], mark: (text: string) => Html): Content {
  let at = 0;
  return changes.map(({ added, removed, count }) => {
    const text = tokens.slice(at, at + count).join("");
    at += count;
    return added || removed ? mark(visible(text)) : text;
  });
}

/** Expected above found. If the two are versions of one text, the words that only one of them has are marked. */
export function difference(expected: string, found: string): Html {
  const [[ourLead, ours], [theirLead, theirs]] = [split(expected), split(found)];
  const [before, after] = [tokensOf(ours), tokensOf(theirs)];
  const changes = changesOf(before, after);
  const shared = inkOf(changes.flatMap(({ added, removed, value }) => (added || removed ? [] : value)).join(""));
  const related = changes.length > 0 && shared >= 0.4 * Math.min(inkOf(ours), inkOf(theirs));
  const [kept, made] = [changes.filter((each) => !each.added), changes.filter((each) => !each.removed)];
  const wanted = related ? marked(before, kept, (text) => html`<del class="pass">${text}</del>`) : visible(ours);
  const given = related ? marked(after, made, (text) => html`<ins class="fail">${text}</ins>`) : visible(theirs);
  return html`<dl class="difference"><dt>Expected</dt><dd><pre>${ourLead}${wanted}</pre></dd><dt>Found</dt><dd><pre>${theirLead}${given}</pre></dd></dl>`;
}
