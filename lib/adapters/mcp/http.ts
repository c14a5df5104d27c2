import {
  ClientCredentialsProvider,
  type FetchLike,
  type OAuthTokens,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Secrets } from "../../config/secret.js";
import { UsageError } from "../../input/errors.js";
import { createFetch } from "../../system/http.js";
import type { Connect } from "../profile.js";

type Auth = NonNullable<Connect["auth"]>;

async function oauthProvider(oauth: NonNullable<Auth["oauth"]>, secrets: Secrets): Promise<ClientCredentialsProvider> {
  class Concealing extends ClientCredentialsProvider {
    override saveTokens(tokens: OAuthTokens): void {
      secrets.conceal(tokens.access_token);
      super.saveTokens(tokens);
    }
  }
  const clientId = await secrets.reveal(oauth.client_id);
  const clientSecret = await secrets.reveal(oauth.client_secret);
  secrets.conceal(Buffer.from(`${clientId}:${clientSecret}`).toString("base64"));
  return new Concealing({ clientId, clientSecret, scope: oauth.scope, expectedIssuer: oauth.issuer });
}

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
export async function httpTransports(connect: Connect, secrets: Secrets): Promise<(kind: "http" | "sse") => Transport> {
  const address = await secrets.reveal(connect.url ?? "");
  if (!URL.canParse(address)) throw new UsageError("the secret that holds the target's address is not an address");
  const { bearer, oauth, sigv4 } = connect.auth ?? {};
  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(connect.headers ?? {})) headers[name] = await secrets.reveal(value);
  if (bearer) headers.authorization = `Bearer ${await secrets.reveal(bearer)}`;
  const options = {
    requestInit: { headers },
    authProvider: oauth && (await oauthProvider(oauth, secrets)),
    fetch: sigv4 ? await signingFetch(sigv4, secrets) : createFetch(),
  };
  const url = new URL(address);
  return (kind) => (kind === "sse" ? new SSEClientTransport(url, options) : new HttpTransport(url, options));
}
