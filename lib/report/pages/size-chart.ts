import { html } from "hono/html";
import { figure } from "../../results/wording.js";
import { at, height, legend, rule } from "./chart.js";
import type { Html } from "./parts.js";

export interface Series {
  name: string;
  points: { size: number; value: number; interval?: [number, number] }[];
}

/** The first of 1, 2, 4, 10, 20, 40 and so on that is not below a value, so that its quarters are round. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * ([1, 2, 4].find((factor) => factor * unit >= value) ?? 10);
}

/** Figures against the number of documents, which is on a logarithmic scale. */
export function sizeChart(title: string, series: Series[], show: (value: number) => string, most?: number): Html {
  const all = series.flatMap(({ points }) => points);
  const top = most ?? roundUp(Math.max(0, ...all.map(({ value }) => value)));
  const sizes = [...new Set(all.map(({ size }) => size))];
  const [low, high] = [Math.log(Math.min(...sizes)), Math.log(Math.max(...sizes))];
  const x = (size: number): string => at(high > low ? 0.1 + (0.8 * (Math.log(size) - low)) / (high - low) : 0.5);
  const y = (value: number): string => height(value / top);
  const line = ({ name, points }: Series, colour: number): Html =>
    html`<g style="--series:var(--s${colour})">${points.map(({ size, value, interval }, index) => {
      const next = points[index + 1];
      return html`${interval && html`<line class="spread" x1="${x(size)}" x2="${x(size)}" y1="${y(interval[0])}" y2="${y(interval[1])}"/>`}
${next && html`<line class="trend" x1="${x(size)}" y1="${y(value)}" x2="${x(next.size)}" y2="${y(next.value)}"/>`}
<circle cx="${x(size)}" cy="${y(value)}" r="4.5"><title>${name} at ${figure(size)} documents: ${show(value)}</title></circle>`;
    })}</g>`;
  const described = series.map(
    ({ name, points }) => `${name}: ${points.map(({ size, value }) => `${show(value)} at ${figure(size)}`).join(", ")}`,
  );
  return html`<figure class="card chart"><h3>${title}</h3><div class="plot"><svg role="img" aria-label="${title}. ${described.join(". ")}">
${[0, 0.25, 0.5, 0.75, 1].map((share) => rule(share, show(share * top)))}${series.map(line).reverse()}
${sizes.map((size) => html`<text x="${x(size)}" y="100%" dy="20" text-anchor="middle">${figure(size)}</text>`)}
</svg></div>${legend(series.map(({ name }) => name))}</figure>`;
}
