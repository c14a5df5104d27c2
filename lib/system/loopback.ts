import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { codeOf, UsageError } from "../input/errors.js";

export interface LoopbackServer {
  /** `http://127.0.0.1:PORT` */
  origin: string;
  close(): Promise<void>;
}

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

/**
 * Serves on 127.0.0.1; port 0 picks a free one. A foreign Host or Origin is refused, because any web page can
 * make a browser send requests here.
 */
export async function serveLoopback(
  handle: (request: Request) => Response | Promise<Response>,
  port: number,
): Promise<LoopbackServer> {
  const listener = getRequestListener(handle, { overrideGlobalObjects: false });
  const server = createServer((request, response) => {
    const { host = "", origin } = request.headers;
    const foreign = !LOOPBACK_HOST.test(host)
      ? "Host"
      : origin !== undefined && origin !== `http://${host}` && "Origin";
    if (foreign)
      response
        .writeHead(403, { "content-type": "application/json" })
        .end(JSON.stringify({ error: `a foreign ${foreign} header is refused` }));
    else void listener(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw codeOf(error) === "EADDRINUSE" ? new UsageError(`port ${port} is in use; choose another with --port`) : error;
  });
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      if (!server.listening) return;
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
