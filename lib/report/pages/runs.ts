import { html } from "hono/html";
import { runHeader } from "../../results/run-document.js";
import type { Page } from "./layout.js";
import { action, notice } from "./parts.js";
import { runsTable } from "./run-parts.js";
import type { PlaceOf, Site } from "./site.js";

export async function runsPage(site: Site, { cursor }: PlaceOf<"runs">): Promise<Page> {
  const { items, next } = await site.store.listRuns({ cursor, limit: 50 });
  const runs = await Promise.all(items.map((run) => runHeader(site.store, run)));
  return {
    title: "Runs",
    body: html`<h1>Runs</h1>${runs.length ? runsTable(site, runs) : notice("No run is stored yet.", "pending")}
${next && html`<p>${action(site, { page: "runs", cursor: next }, "Older runs")}</p>`}`,
  };
}
