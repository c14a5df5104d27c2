import { Hono } from "hono";
import { expect } from "vitest";
import { createPages } from "../../lib/report/pages/app.js";

/** Gets pages as `serve` mounts them. `text` is what a reader sees. */
export function visitor(store, cases = [], flags = []) {
  const app = new Hono().route("/", createPages({ store, cases, flags })).get("/v1/runs", (c) => c.text("the API"));
  return async (path, headers = {}) => {
    const response = await app.request(path, { headers });
    const html = await response.text();
    const text = html
      .replace(/<(style|script)>.*?<\/\1>/gs, "")
      .replace(/<[^>]*>/g, " ")
      .replace(/\s+/g, " ");
    const linkTo = (label) => new RegExp(`href="([^"]*)">${label}<`).exec(html)?.[1].replaceAll("&amp;", "&");
    return { status: response.status, headers: response.headers, html, text, linkTo };
  };
}

export const expectAll = (text, parts) => expect(parts.filter((part) => !text.includes(part))).toEqual([]);
