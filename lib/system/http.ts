import { EnvHttpProxyAgent, fetch, type RequestInit } from "undici";
import { UsageError } from "../input/errors.js";
import { LIMITS } from "../input/limits.js";

export type Fetch = typeof globalThis.fetch;

/** undici limits the bytes on the wire, and a packed reply can be a thousand times larger. */
function limitUnpacked(response: Response): Response {
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > LIMITS.replyBytes) throw new Error(`the reply is past the limit of ${LIMITS.replyBytes} bytes`);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
}

/**
 * A `fetch` for the servers and models that a user names. It honours `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`, and
 * a reply past the size limit is an error. It follows no redirect, since headers hold secrets.
 */
export function createFetch(): Fetch {
  for (const name of ["http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY"])
    if (!/^([a-z\d]+:\/\/|$)/i.test(process.env[name] ?? ""))
      throw new UsageError(`${name} is not an address; write it as in http://proxy:8080`);
  const dispatcher = new EnvHttpProxyAgent({
    // Many proxies allow a tunnel only to port 443.
    proxyTunnel: false,
    maxResponseSize: LIMITS.replyBytes,
    // Every caller sets a time limit of its own.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return async (input, init) => {
    // All requests of a connection share one signal, on which fetch would leave a listener for each.
    const signal = init?.signal && AbortSignal.any([init.signal]);
    const response = (await fetch(`${input}`, {
      ...(init as RequestInit),
      signal,
      redirect: "manual",
      dispatcher,
    })) as Response;
    return response.headers.has("content-encoding") ? limitUnpacked(response) : response;
  };
}
