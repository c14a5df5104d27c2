import { html } from "hono/html";
import type { RunHeader } from "../../results/run-document.js";
import { measuredOf, rateOf, wilsonInterval } from "../../results/statistics/rates.js";
import { passRate, rateLine } from "../../results/wording.js";
import { excerpt } from "../../system/plain-text.js";
import type { Content, Html } from "./parts.js";

/** As many as the style sheet has colours. */
const MOST_SERIES = 6;

const seriesOf = (run: RunHeader): string => `${excerpt(run.target, 40)}, ${run.mode}`;

/** Coordinates are percentages, so the chart fits any width while its text keeps its size. */
export const at = (fraction: number): string => `${(100 * fraction).toFixed(2)}%`;
export const height = (rate: number | null): string => at(1 - (rate ?? 0));

/** A line across the plot at a share of its height. */
export const rule = (share: number, label: string): Html =>
  html`<line x1="0" x2="100%" y1="${height(share)}" y2="${height(share)}"/><text x="-8" y="${height(share)}" dy="4" text-anchor="end">${label}</text>`;

export const legend = (names: string[]): Html =>
  html`<figcaption class="row">${names.map((name, colour) => html`<span><i class="key" style="--series:var(--s${colour})"></i>${name}</span>`)}</figcaption>`;

function line(points: { run: RunHeader; x: string }[], colour: number): Html {
  const marks = points.map(({ run, x }, index) => {
    const [low, high] = wilsonInterval(run.totals) ?? [0, 0];
    const y = height(rateOf(run.totals));
    const next = points[index + 1];
    return html`<line class="spread" x1="${x}" x2="${x}" y1="${height(low)}" y2="${height(high)}"/>
${next && html`<line class="trend" x1="${x}" y1="${y}" x2="${next.x}" y2="${height(rateOf(next.run.totals))}"/>`}
<circle cx="${x}" cy="${y}" r="4.5"><title>${run.run_id}: ${rateLine(run.totals)}</title></circle>`;
  });
  return html`<g style="--series:var(--s${colour})">${marks}</g>`;
}

/** The pass rate of runs, given newest first. Each target and mode has its own line: they are never pooled. */
export function passRateChart(newestFirst: RunHeader[]): Content {
  const measured = newestFirst.filter((run) => run.status === "finished" && !run.derived && measuredOf(run.totals));
  const names = [...new Set(measured.map(seriesOf))].slice(0, MOST_SERIES);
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
${rules}${names.map((name, colour) => line(own(name), colour)).reverse()}
${first !== last && html`<text x="0" y="100%" dy="20">${moment(first)}</text>`}
<text x="${first === last ? "50%" : "100%"}" y="100%" dy="20" text-anchor="${first === last ? "middle" : "end"}">${moment(last)}</text>
</svg></div>
${legend(names)}</figure>`;
}
