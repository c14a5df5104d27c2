import { createHash } from "node:crypto";
import { html, raw } from "hono/html";
import { printable } from "../../system/plain-text.js";
import { type Content, link } from "./parts.js";
import { SCRIPT } from "./script.js";
import type { Place, Site } from "./site.js";
import { STYLE } from "./style.js";

export interface Page {
  title: string;
  /** The pages above this one, outermost first. */
  trail?: [label: string, place: Place][];
  body: Content;
  /** Nothing on it can change. Every other page that is served keeps itself up to date. */
  settled?: boolean;
}

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** Nothing is loaded from elsewhere and no script but ours runs, even if a text were ever to escape. */
export const POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(SCRIPT)}`,
  "style-src 'unsafe-inline'",
  "img-src data:",
  "connect-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
].join("; ");

/** Marks a file as one of ours. */
export const GENERATOR = '<meta name="generator" content="brainproof">';

const MENU: [string, Place][] = [
  ["Overview", { page: "overview" }],
  ["Scorecard", { page: "scorecard" }],
  ["Runs", { page: "runs" }],
  ["Compare", { page: "comparison" }],
];

export async function documentOf(site: Site, page: Page, at?: Place["page"]): Promise<string> {
  const own: typeof MENU = site.written ? [["Run", { page: "run", run_id: site.written.run.run_id }]] : [];
  const menu = MENU.toSpliced(1, 0, ...own).map(([label, place]) => {
    const href = site.href(place);
    return href && html`<a href="${href}" ${place.page === at && raw('aria-current="page"')}>${label}</a>`;
  });
  const trail = page.trail?.map(([label, place]) => html`<li>${link(site, place, label)}</li>`);
  const isLive = !page.settled && !site.written;
  const document = await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${raw(GENERATOR)}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${page.title} · brainproof</title>
<link rel="icon" href="data:,">
<style>${raw(STYLE)}</style>
</head>
<body>
<header><a class="skip" href="#main">Skip to the content</a><div><b>brain<span>proof</span></b><nav aria-label="Site">${menu}</nav></div></header>
${isLive && html`<noscript><p class="quiet">Updates are paused without JavaScript. Reload the page to see what is new.</p></noscript>`}
<main id="main" ${isLive && "data-live"}>
${trail && html`<nav aria-label="Breadcrumb"><ol class="trail">${trail}</ol></nav>`}
${page.body}
</main>
${isLive && html`<p id="paused" class="notice error" role="status"></p>`}
<footer>Times are in UTC. A pass rate is passed / (passed + failed); errors and skips stand beside it.</footer>
<script>${raw(SCRIPT)}</script>
</body>
</html>
`;
  // Control codes and direction overrides in anybody's text are shown, not obeyed.
  return printable(document.toString());
}
