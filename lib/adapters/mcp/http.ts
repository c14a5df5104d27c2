import {
  type FetchLike,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Secrets } from "../../config/secret.js";
import { ConnectionError } from "../../contract/adapter.js";
import { UsageError } from "../../input/errors.js";
import { createFetch } from "../../system/http.js";
import { excerpt } from "../../system/plain-text.js";
import { pauseIn } from "../availability.js";
import type { Connect } from "../connect-schema.js";
import { oauthProvider } from "./oauth.js";

type Auth = NonNullable<Connect["auth"]>;

/** `Retry-After` is a number of seconds or a date, which is compared with the server's own clock. */
function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get("retry-after") ?? "";
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  const ms = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** The SDK's errors lack the headers, so a reply that says "not now" is read here. */
const heedingBusy =
  (fetch: FetchLike): FetchLike =>
  async (url, init) => {
    const response = await fetch(url, init);
    const { status, headers } = response;
    if (![429, 502, 503, 504].includes(status)) return response;
    const [text, after_ms] = [await response.text(), retryAfterMs(headers)];
    // A gateway also answers 503 when it has lost a request that it passed on.
    const fate = status === 429 || (status === 503 && after_ms !== undefined) ? "unavailable" : "unknown";
    throw new ConnectionError(excerpt(text, 1000), fate, status, after_ms === undefined ? pauseIn(text) : { after_ms });
  };

async function signingFetch({ service, region }: NonNullable<Auth["sigv4"]>, secrets: Secrets): Promise<FetchLike> {
  const [{ AwsV4Signer }, { defaultProvider }] = await Promise.all([
    import("aws4fetch"),
    import("@aws-sdk/credential-provider-node"),
  ]);
  const credentials = defaultProvider();
  const fetch = createFetch();
  return async (url, init = {}) => {
    const { accessKeyId, secretAccessKey, sessionToken } = await credentials();
    secrets.conceal(sessionToken ?? "");
    const { method, headers, body } = init;
    const keys = { accessKeyId, secretAccessKey, sessionToken };
    const signed = await new AwsV4Signer({ url: `${url}`, method, headers, body, service, region, ...keys }).sign();
    return fetch(signed.url, { ...init, headers: signed.headers });
  };
}

/** The SDK lets a call wait out its time limit when its event stream ends without a reply. This fails it at once. */
class HttpTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport["send"]>): Promise<void> {
    if (!("method" in message && message.method === "tools/call")) return super.send(message, options);
    return new Promise((_, reject) => {
      // A reply that did arrive has settled the call by then, and the SDK ignores the rejection.
      const onRequestStreamEnd = (): void => void setImmediate(() => reject(new Error("the reply broke off")));
      super.send(message, { ...options, onRequestStreamEnd }).catch(reject);
    });
  }
}

/** Resolves a profile's address and credentials once, and returns a maker of transports that use them. */
export async function httpTransports(
  connect: Connect,
  secrets: Secrets,
): Promise<(kind: "http" | "sse", port?: number) => Transport> {
  const address = await secrets.reveal(connect.url ?? "");
  const at = (port = 1): string => address.replace("{{port}}", `${port}`);
  if (!URL.canParse(at())) throw new UsageError("the secret that holds the target's address is not an address");
  const { bearer, oauth, sigv4 } = connect.auth ?? {};
  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(connect.headers ?? {})) headers[name] = await secrets.reveal(value);
  if (bearer) headers.authorization = `Bearer ${await secrets.reveal(bearer)}`;
  const options = {
    requestInit: { headers },
    authProvider: oauth && (await oauthProvider(oauth, secrets)),
    fetch: heedingBusy(sigv4 ? await signingFetch(sigv4, secrets) : createFetch()),
  };
  return (kind, port) => new (kind === "sse" ? SSEClientTransport : HttpTransport)(new URL(at(port)), options);
}
