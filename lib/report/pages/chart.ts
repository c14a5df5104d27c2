import { html } from "hono/html";
import type { RunHeader } from "../../results/run-document.js";
import { measuredOf, rateOf, wilsonInterval } from "../../results/statistics/rates.js";
import { passRate, rateLine } from "../../results/wording.js";
import { eachRun } from "../../store/access.js";
import type { RunRecord } from "../../store/records.js";
import type { Store } from "../../store/store.js";
import { counted } from "../../system/plain-text.js";
import type { Content, Html } from "./parts.js";

/** As many as the style sheet has. It is also the most lines that are drawn. */
const COLOURS = 12;
/** How far back a line's first run is looked for. */
const SEARCHED = 1000;

type Charted = Pick<RunRecord, "target" | "mode" | "workload" | "derived">;

const seriesOf = ({ target, mode }: Charted): string => `${target}, ${mode}`;
const hasLine = ({ workload = "cases", derived }: Charted): boolean => workload === "cases" && !derived;

/** The store's targets and modes in the order of their first runs. A new run leaves that order, and so the colours, alone. */
export async function seriesOrder(store: Store): Promise<string[]> {
  const names: string[] = [];
  let seen = 0;
  for await (const run of eachRun(store)) {
    if (hasLine(run)) names.push(seriesOf(run));
    if (++seen === SEARCHED) break;
  }
  return [...new Set(names.reverse())];
}

/** Once the colours are used up, they come again with dashes and hollow points. */
const look = (index: number): Html =>
  html`style="--series:var(--s${index % COLOURS})" ${Math.floor(index / COLOURS) % 2 === 1 && "data-hollow"}`;

/** Coordinates are percentages, so the chart fits any width while its text keeps its size. */
export const at = (fraction: number): string => `${(100 * fraction).toFixed(2)}%`;
export const height = (rate: number | null): string => at(1 - (rate ?? 0));

/** A line across the plot at a share of its height. */
export const rule = (share: number, label: string): Html =>
  html`<line x1="0" x2="100%" y1="${height(share)}" y2="${height(share)}"/><text x="-8" y="${height(share)}" dy="4" text-anchor="end">${label}</text>`;

export const legend = (names: string[], order = names, note?: Content): Html =>
  html`<figcaption class="row">${names.map((name) => html`<span><i class="key" ${look(order.indexOf(name))}></i>${name}</span>`)}${note}</figcaption>`;

function line(points: { run: RunHeader; x: string }[], series: number): Html {
  const marks = points.map(({ run, x }, index) => {
    const [low, high] = wilsonInterval(run.totals) ?? [0, 0];
    const y = height(rateOf(run.totals));
    const next = points[index + 1];
    return html`<line class="spread" x1="${x}" x2="${x}" y1="${height(low)}" y2="${height(high)}"/>
${next && html`<line class="trend" x1="${x}" y1="${y}" x2="${next.x}" y2="${height(rateOf(next.run.totals))}"/>`}
<circle cx="${x}" cy="${y}" r="4.5"><title>${run.run_id}: ${rateLine(run.totals)}</title></circle>`;
  });
  return html`<g ${look(series)}>${marks}</g>`;
}

/** The pass rate of runs, given newest first. Each target and mode has its own line: they are never pooled. */
export function passRateChart(newestFirst: RunHeader[], order: string[]): Content {
  const measured = newestFirst.filter((run) => run.status === "finished" && hasLine(run) && measuredOf(run.totals));
  const all = [...new Set(measured.map(seriesOf))];
  const [names, omitted] = [all.slice(0, COLOURS), all.slice(COLOURS)];
  const unmeasured = newestFirst.length - measured.length;
  const notes = [
    omitted.length > 0 && `Not drawn, to keep to ${COLOURS} lines: ${omitted.join("; ")}.`,
    unmeasured > 0 &&
      `Not drawn: ${counted(unmeasured, "run")} (unfinished, replayed, judged again, without a pass rate, or not of cases).`,
  ].map((note) => note && html`<p class="quiet">${note}</p>`);
  const runs = measured.filter((run) => names.includes(seriesOf(run))).reverse();
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last) return false;
  const points = runs.map((run, index) => ({ run, x: at((index + 0.5) / runs.length) }));
  const rules = [0, 0.25, 0.5, 0.75, 1].map((rate) => rule(rate, `${100 * rate}%`));
  const moment = ({ started_at }: RunHeader): string => started_at.slice(0, 16).replace("T", " ");
  const own = (name: string): typeof points => points.filter(({ run }) => seriesOf(run) === name);
  const described = `Pass rate by run, oldest first. ${names
    .map(
      (name) =>
        `${name}: ${own(name)
          .map(({ run }) => passRate(run.totals))
          .join(", ")}`,
    )
    .join(". ")}`;
  return html`<figure class="card chart"><div class="plot"><svg role="img" aria-label="${described}">
${rules}${names.map((name) => line(own(name), order.indexOf(name))).reverse()}
${first !== last && html`<text x="0" y="100%" dy="20">${moment(first)}</text>`}
<text x="${first === last ? "50%" : "100%"}" y="100%" dy="20" text-anchor="${first === last ? "middle" : "end"}">${moment(last)}</text>
</svg></div>
${legend(names, order, notes)}</figure>`;
}
