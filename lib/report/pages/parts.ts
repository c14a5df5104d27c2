import { html } from "hono/html";
import { OUTCOMES, type Outcome } from "../../checks/rep-result.js";
import type { SpendingByRole } from "../../models/usage.js";
import { figure, SPENDING_HEADS, spendingRows } from "../../results/wording.js";
import { DamagedError } from "../../store/format.js";
import { type RunRecord, sumOf, type Totals } from "../../store/records.js";
import { counted } from "../../system/plain-text.js";
import { commandLine } from "../../system/shell.js";
import type { Place, Site } from "./site.js";

export type Html = ReturnType<typeof html>;

/** What can stand in a template. Strings are escaped there, and `false`, `null` and `undefined` vanish. */
export type Content = Html | string | number | false | null | undefined | Content[];

export type Tone = Outcome | "pending";

/** Each outcome has a sign, so that none is told by its colour alone. */
export const SIGNS: Record<Tone, string> = { pass: "✓", fail: "✕", error: "!", skipped: "–", pending: "·" };

export const badge = (tone: Tone, label: string = tone): Html =>
  html`<span class="badge ${tone}"><span aria-hidden="true">${SIGNS[tone]}</span> ${label}</span>`;

export const tag = (label: string): Html => html`<span class="tag">${label}</span>`;

/** `needle_haystack` as `needle haystack` */
export const spoken = (name: string): string => name.replaceAll("_", " ");

export function link(site: Site, place: Place, label: Content): Html {
  const href = site.href(place);
  return href ? html`<a href="${href}">${label}</a>` : html`${label}`;
}

/** A link that is worth nothing as plain text, and so is left out where its page does not exist. */
export const action = (site: Site, place: Place, label: Content): Content =>
  site.href(place) !== undefined && link(site, place, label);

export const runLink = (site: Site, run_id: string): Html =>
  link(site, { page: "run", run_id }, html`<span class="id">${run_id}</span>`);

/** A command that finds this site's runs when it is copied. One click selects all of it. */
export function command({ flags, written }: Site, words: string[]): Html {
  const withheld = written?.withheld.join(" and ");
  return html`<code class="command">${commandLine(["brainproof", ...words, ...flags])}</code>${withheld && html` <small>(add your ${withheld}; a written report leaves out paths of the machine that wrote it)</small>`}`;
}

export const when = (iso: string): Html =>
  html`<time datetime="${iso}">${iso.slice(0, 10)} ${iso.slice(11, 16)}</time>`;

export const notice = (content: Content, tone: Tone = "error"): Html => html`<p class="notice ${tone}">${content}</p>`;

export const section = (title: Content, body: Content, aside?: Content): Html =>
  html`<section><div class="heading"><h2>${title}</h2>${aside ? html`<p>${aside}</p>` : ""}</div>${body}</section>`;

const LONGEST_TEXT = 20_000;

/** Other people's text, with its spacing kept. */
export function verbatim(text: string, longest = LONGEST_TEXT): Html {
  const more = text.length - longest;
  // A parser drops a line break that follows the tag, so the text gets one to spare.
  return html`<pre>${"\n"}${text.slice(0, longest)}</pre>${more > 0 && html`<p class="quiet">${counted(more, "more character")} are in the stored artifact.</p>`}`;
}

export const fold = (summary: Content, body: Content, open = false): Html =>
  html`<details ${open && "open"}><summary>${summary}</summary><div class="folded">${body}</div></details>`;

/** Names with their values. One without a value is left out. */
export const facts = (entries: [name: string, value: Content][]): Html =>
  html`<dl class="facts">${entries.map(([name, value]) => (value || value === 0) && html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;

export type Tile = [name: string, value: Content, note?: Content];

export const tiles = (entries: (Tile | false | undefined)[]): Html =>
  html`<dl class="tiles">${entries.map((tile) => tile && html`<div><dt>${tile[0]}</dt><dd><b>${tile[1]}</b>${tile[2] ? html`<small>${tile[2]}</small>` : ""}</dd></div>`)}</dl>`;

/** `number` aligns right. With a `wide` column, a narrow screen shows each row as a block of labelled values. */
export type Column<Row> = [head: string, cell: (row: Row) => Content, classes?: string];

export function dataTable<Row>(label: string, rows: Row[], columns: Column<Row>[]): Html {
  const isWide = columns.some(([, , classes]) => classes?.includes("wide"));
  return html`<div class="card table${isWide && " stacking"}" role="group" aria-label="${label}" tabindex="0"><table>
<thead><tr>${columns.map(([head, , classes]) => html`<th scope="col" class="${classes}">${head}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${columns.map(([head, cell, classes]) => html`<td class="${classes}" data-head="${head}">${cell(row)}</td>`)}</tr>`)}</tbody>
</table></div>`;
}

/** Rows of plain text under their heads. A row whose name begins with a space belongs to the one above. */
export const textTable = (label: string, [heads = [], ...rows]: string[][], firstHead?: string): Html =>
  dataTable(
    label,
    rows,
    heads.map((head, index): Column<string[]> => {
      if (index) return [head || "question", (row) => row[index], head ? "number" : "text"];
      return [
        head || `${firstHead}`,
        ([name = ""]) => (name.startsWith(" ") ? html`&emsp;${name}` : html`<b>${name}</b>`),
        "whole",
      ];
    }),
  );

/** The outcomes as shares of a bar. What `planned` has beyond them stays empty. */
export function outcomeBar(totals: Totals, planned = sumOf(totals)): Html {
  const shares = [
    ...OUTCOMES.map((each) => [each, totals[each]] as const),
    ["pending", planned - sumOf(totals)] as const,
  ];
  return html`<span class="bar" aria-hidden="true">${shares.map(([tone, count]) => count > 0 && html`<i class="${tone}" style="flex-grow:${count}"></i>`)}</span>`;
}

/** The errors and skips that stand beside a pass rate. */
export const unmeasuredNote = ({ error, skipped }: Totals): string =>
  [error && counted(error, "error"), skipped && `${figure(skipped)} skipped`].filter(Boolean).join(", ");

export function spendingSection(usage: SpendingByRole, models: RunRecord["models"]): Content {
  const rows = spendingRows(usage, models);
  const columns = SPENDING_HEADS.map(
    (head, index): Column<string[]> => [head, (row) => row[index], ["", "wide"][index] ?? "number"],
  );
  const unknown = Object.values(usage).some((each) => each.cost === null);
  return (
    rows.length > 0 &&
    section(
      "Tokens and cost",
      dataTable("Tokens and cost", rows, columns),
      unknown && "A cost is unknown when the model has no entry in prices, or reports no usage.",
    )
  );
}

/** Draws one part of a page. If what it reads is damaged, it says so in its place, and the rest of the page stands. */
export async function guarded(what: string, draw: () => Content | Promise<Content>): Promise<Html> {
  try {
    return html`${await draw()}`;
  } catch (error) {
    const damaged = error instanceof TypeError || error instanceof DamagedError;
    return notice(
      `${what} cannot be shown: ${damaged ? "a stored artifact is damaged" : "the store could not read it"}.`,
    );
  }
}
