import { setMaxListeners } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { PassThrough, pipeline, Readable } from "node:stream";
import { LIMITS } from "../input/limits.js";

/** A reply that has arrived whole. Its web stream, which costs more than the request did, is made only on demand. */
function wholeResponse(bytes: Buffer, init: ResponseInit): Response {
  let body: ReadableStream | undefined;
  function start(controller: ReadableStreamDefaultController): void {
    controller.enqueue(bytes);
    controller.close();
  }
  const text = async (): Promise<string> => new TextDecoder().decode(bytes);
  return Object.defineProperties(new Response(null, init), {
    text: { value: text },
    json: { value: async (): Promise<unknown> => JSON.parse(await text()) },
    clone: { value: (): Response => wholeResponse(bytes, init) },
    body: { get: (): ReadableStream => (body ??= new ReadableStream({ start })) },
  });
}

function streamedResponse(message: IncomingMessage, arrived: Buffer, init: ResponseInit): Response {
  const stream = new PassThrough();
  stream.write(arrived);
  pipeline(message, stream, () => {});
  return new Response(Readable.toWeb(stream), init);
}

function readResponse(message: IncomingMessage, method: string): Promise<Response> {
  const headers = Object.entries(message.headers).map(([name, value]) => [name, `${value}`]);
  const status = Math.min(Math.max(message.statusCode ?? 0, 200), 599);
  const init = { status, headers };
  const isEvents = status === 200 && message.headers["content-type"]?.startsWith("text/event-stream");
  if (isEvents && method === "GET") return Promise.resolve(streamedResponse(message, Buffer.alloc(0), init));

  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let streaming = false;
    /** Events are held back until one has data, so that a connection dropped before that is an error at once. */
    function streamIfOpen(): void {
      if (streaming || message.complete || message.destroyed) return;
      streaming = true;
      resolve(streamedResponse(message, Buffer.concat(chunks), init));
    }
    message.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > LIMITS.replyBytes)
        message.destroy(new Error(`the reply is past the limit of ${LIMITS.replyBytes} bytes`));
      if (streaming) return;
      chunks.push(chunk);
      if (isEvents && chunk.includes("{")) setImmediate(streamIfOpen);
    });
    message.on("end", () => streaming || resolve(wholeResponse(Buffer.concat(chunks), init)));
    message.on("error", (error) => reject(new Error("the reply broke off", { cause: error })));
  });
}

/**
 * `fetch` for the servers and models that a user names, on `node:http`, which takes far less CPU. A reply
 * past the size limit is an error. It sends only text bodies, and follows no redirect.
 */
export function httpFetch(
  input: string | URL | Request,
  { method = "GET", headers, body, signal }: RequestInit = {},
): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const url = new URL(input instanceof Request ? input.url : input);
    const send = url.protocol === "https:" ? httpsRequest : httpRequest;
    const options = {
      method,
      headers: {
        "user-agent": "brainproof",
        ...Object.fromEntries(headers instanceof Headers ? headers : new Headers(headers)),
      },
    };
    const request = send(url, options, (message) => readResponse(message, method).then(resolve, reject));
    request.on("error", reject);
    if (signal) {
      const abort = (): void => void request.destroy(signal.reason);
      // All of a connection's requests share one signal.
      setMaxListeners(0, signal);
      signal.addEventListener("abort", abort);
      request.on("close", () => signal.removeEventListener("abort", abort));
    }
    request.end(body == null ? undefined : `${body}`);
  });
}
