import { Hono } from "hono";
import { excerpt } from "../system/plain-text.js";
import { ApiError, asApiError } from "./errors.js";
import type { Services } from "./operation.js";
import { OPERATIONS } from "./routes.js";

export interface ApiOptions extends Services {
  /** Is told the cause of each reply with status 500, which the caller is not. Default: `console.error`. */
  onFault?(error: unknown): void;
}

const refusal = ({ status, message, field }: ApiError, headers?: Record<string, string>): Response =>
  Response.json({ error: message, field }, { status, headers });

/** The HTTP API, under /v1. It authenticates nobody: that is for API Gateway, or the loopback server, in front of it. */
export function createApi({ onFault = console.error, ...services }: ApiOptions): Hono {
  const app = new Hono();
  const pattern = (path: string): string => path.replace(/\{(\w+)\}/g, ":$1");

  app.use("/v1/*", async (c, next) => {
    await next();
    c.res.headers.set("cache-control", "no-store");
    c.res.headers.set("x-content-type-options", "nosniff");
  });
  for (const { method, path, respond } of OPERATIONS)
    app.on(method, pattern(path), (c) => respond(c.req.raw, c.req.param(), services));
  for (const path of new Set(OPERATIONS.map((each) => each.path))) {
    const allow = OPERATIONS.flatMap((each) => (each.path === path ? each.method : [])).join(", ");
    app.all(pattern(path), (c) => refusal(new ApiError(405, `${path} takes ${allow}, not ${c.req.method}`), { allow }));
  }
  app.all("/v1/*", (c) =>
    refusal(new ApiError(404, `there is no route ${excerpt(c.req.path)}; GET /v1/openapi.json lists them`)),
  );
  app.onError((error) => {
    const refused = asApiError(error);
    if (refused.status === 500) onFault(error);
    return refusal(refused);
  });
  return app;
}
