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
import { httpFetch } from "../../system/http.js";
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
  return async (url, init = {}) => {
    const { accessKeyId, secretAccessKey, sessionToken } = await credentials();
    secrets.conceal(sessionToken ?? "");
    const { method, headers, body } = init;
    const keys = { accessKeyId, secretAccessKey, sessionToken };
    const signed = await new AwsV4Signer({ url: `${url}`, method, headers, body, service, region, ...keys }).sign();
    return httpFetch(signed.url, { ...init, headers: signed.headers });
  };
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
    fetch: sigv4 ? await signingFetch(sigv4, secrets) : httpFetch,
  };
  const url = new URL(address);
  return (kind) =>
    kind === "sse" ? new SSEClientTransport(url, options) : new StreamableHTTPClientTransport(url, options);
}
