import {
  type AuthProvider,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Secrets } from "../../config/secret.js";
import { ConnectionError } from "../../contract/adapter.js";
import { messageOf } from "../../input/errors.js";
import { createFetch, type Fetch } from "../../system/http.js";
import { excerpt } from "../../system/plain-text.js";
import type { Connect } from "../connect-schema.js";

type OAuth = NonNullable<NonNullable<Connect["auth"]>["oauth"]>;

const TIMEOUT_MS = 15_000;

const tokenReply = z.object({ access_token: z.string() });

/** Where the secret goes, and whether in the body. Only the profile decides where: a server could name any place. */
async function tokenEndpoint({ issuer = "", token_url }: OAuth, fetchFn: Fetch): Promise<[string, boolean]> {
  if (token_url) return [token_url, false];
  const metadata = await discoverAuthorizationServerMetadata(issuer, { fetchFn });
  if (!metadata) throw new Error(`${issuer} publishes no metadata; set token_url`);
  const methods = metadata.token_endpoint_auth_methods_supported ?? [];
  return [metadata.token_endpoint, methods.includes("client_secret_post") && !methods.includes("client_secret_basic")];
}

/** The client credentials grant. A token is fetched whenever the server answers 401. */
export async function oauthProvider(oauth: OAuth, secrets: Secrets): Promise<AuthProvider> {
  const client_id = await secrets.reveal(oauth.client_id);
  const client_secret = await secrets.reveal(oauth.client_secret);
  const basic = Buffer.from(`${client_id}:${client_secret}`).toString("base64");
  secrets.conceal(basic);
  const send = createFetch();
  const fetchFn: Fetch = (url, init) => send(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) });
  let token: string | undefined;
  let fetching: Promise<void> | undefined;

  async function fetchToken(response: Response, serverUrl: URL): Promise<void> {
    const challenge = extractWWWAuthenticateParams(response);
    // A server behind a gateway often has none.
    const described = await discoverOAuthProtectedResourceMetadata(serverUrl, challenge, fetchFn).catch(
      () => undefined,
    );
    const resource = described && new URL(described.resource).origin === serverUrl.origin ? described.resource : "";
    const [url, inBody] = await tokenEndpoint(oauth, fetchFn);
    const scope = oauth.scope ?? challenge.scope ?? described?.scopes_supported?.join(" ");
    const fields = { grant_type: "client_credentials", scope, resource, audience: oauth.audience };
    const given = Object.entries({ ...fields, ...(inBody && { client_id, client_secret }) });
    const reply = await fetchFn(url, {
      method: "POST",
      headers: { accept: "application/json", ...(!inBody && { authorization: `Basic ${basic}` }) },
      body: new URLSearchParams(given.flatMap(([name, value]): [string, string][] => (value ? [[name, value]] : []))),
    });
    if (!reply.ok) throw new Error(`HTTP ${reply.status}: ${excerpt(secrets.redact(await reply.text()), 200)}`);
    token = tokenReply.parse(await reply.json()).access_token;
    secrets.conceal(token);
  }

  return {
    token: async () => token,
    onUnauthorized({ response, serverUrl }) {
      fetching ??= fetchToken(response, serverUrl)
        .catch((error: unknown) => {
          throw new ConnectionError(`no token was issued: ${messageOf(error)}`, "unavailable", 401);
        })
        .finally(() => (fetching = undefined));
      return fetching;
    },
  };
}
