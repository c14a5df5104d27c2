import { randomUUID } from "node:crypto";
import { type Context, Hono } from "hono";
import { html } from "hono/html";
import type { Case } from "../../cases/schema.js";
import { OUTCOMES } from "../../checks/rep-result.js";
import type { KnownFailure } from "../../config/gate.js";
import { messageOf, UsageError } from "../../input/errors.js";
import { openRun } from "../../results/run-document.js";
import { runIdSchema } from "../../store/records.js";
import type { Store } from "../../store/store.js";
import { draw } from "./draw.js";
import { documentOf, POLICY } from "./layout.js";
import { link } from "./parts.js";
import { fragmentOf, MissingPage, type Place, type Site } from "./site.js";
import { storeVersion, VERSION_HEADER } from "./version.js";

export interface PagesOptions {
  store: Store;
  /** The configured cases, which have a page before any run. */
  cases: Case[];
  known?: KnownFailure[];
  /** The configured score that a pass needs. */
  threshold?: number;
  /** What the commands on the pages need to find this store. */
  flags?: string[];
}

function pathOf(place: Place): string {
  const at = (segments: (string | number)[], query: Record<string, string | number | undefined> = {}): string => {
    const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
      value ? [[name, `${value}`]] : [],
    );
    return `/${segments.map(encodeURIComponent).join("/")}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
  };
  switch (place.page) {
    case "overview":
      return at([], { target: place.target, filter: place.filter });
    case "scorecard":
      return at(["scorecard"]);
    case "runs":
      return at(["runs"], { cursor: place.cursor });
    case "case":
      return at(["cases", place.test_id], { cursor: place.cursor });
    case "run":
      return at(["runs", place.run_id], { from: place.from });
    case "repetitions":
      return at(["runs", place.run_id, place.test_id], { outcome: place.outcome, cursor: place.cursor });
    case "repetition":
      return at(["runs", place.run_id, place.test_id, place.rep], { event: place.event }) + fragmentOf(place);
    case "comparison":
      return at(["compare"], { a: place.a, b: place.b });
  }
}

const HEADERS = {
  "content-security-policy": `${POLICY}; frame-ancestors 'none'`,
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-cache",
  vary: VERSION_HEADER,
};

const wholeNumber = (text = ""): number => (/^\d{1,9}$/.test(text) ? Number(text) : 0);

/** The pages, to be mounted at the root. Paths under /v1 are left to the API. */
export function createPages({ store, cases, known = [], threshold, flags = [] }: PagesOptions): Hono {
  const site: Site = { store, cases, known, threshold, flags, href: pathOf, open: (run) => openRun(store, run) };
  // Another server on the same port may have other cases and settings.
  const instance = randomUUID();
  async function serve(c: Context, place: Place): Promise<Response> {
    const held = c.req.header(VERSION_HEADER);
    const runId = runIdSchema.safeParse(c.req.param("run_id")).data;
    const stored = held !== undefined && (await storeVersion(store, runId));
    const version = stored ? `${instance} ${stored}` : "";
    if (version && version === held) return c.body(null, 204, HEADERS);
    return c.html(await draw(site, place), 200, { ...HEADERS, ...(version && { [VERSION_HEADER]: version }) });
  }
  const app = new Hono();

  app.get("/", (c) =>
    serve(c, { page: "overview", filter: c.req.query("filter"), target: c.req.query("target") || undefined }),
  );
  app.get("/cases", (c) => c.redirect("/"));
  app.get("/cases/:test_id", (c) => serve(c, { page: "case", ...c.req.param(), cursor: c.req.query("cursor") }));
  app.get("/scorecard", (c) => serve(c, { page: "scorecard" }));
  app.get("/runs", (c) => serve(c, { page: "runs", cursor: c.req.query("cursor") }));
  app.get("/runs/:run_id", (c) => serve(c, { page: "run", ...c.req.param(), from: wholeNumber(c.req.query("from")) }));
  app.get("/runs/:run_id/:test_id", (c) => {
    const outcome = OUTCOMES.find((each) => each === c.req.query("outcome"));
    return serve(c, { page: "repetitions", ...c.req.param(), outcome, cursor: c.req.query("cursor") });
  });
  app.get("/runs/:run_id/:test_id/:rep", (c) =>
    serve(c, {
      page: "repetition",
      ...c.req.param(),
      rep: wholeNumber(c.req.param("rep")),
      event: c.req.query("event"),
    }),
  );
  app.get("/compare", (c) =>
    serve(c, { page: "comparison", a: c.req.query("a") || undefined, b: c.req.query("b") || undefined }),
  );
  app.get("*", async (c, next) => {
    if (/^\/v1(\/|$)/.test(c.req.path)) return next();
    const trimmed = /^((?:\/[\w.-]+)+)\/$/.exec(c.req.path)?.[1];
    if (trimmed) return c.redirect(trimmed + new URL(c.req.url).search);
    throw new MissingPage("There is no page at this address.");
  });

  app.onError(async (error, c) => {
    const missing = error instanceof MissingPage;
    const title = missing ? "Not found" : "This page cannot be shown";
    const meant = missing ? error.meant : [];
    const body = html`<h1>${title}</h1><p>${messageOf(error)}</p>${missing && error.form}
${meant.length > 0 && html`<div class="card stack"><h2>Perhaps you meant</h2><ul>${meant.map(([label, place]) => html`<li>${link(site, place, label)}</li>`)}</ul></div>`}
<p>See ${link(site, { page: "overview" }, "all cases")} or ${link(site, { page: "runs" }, "all runs")}.</p>`;
    return c.html(
      await documentOf(site, { title, body, settled: true }),
      missing ? 404 : error instanceof UsageError ? 400 : 500,
      HEADERS,
    );
  });
  return app;
}
