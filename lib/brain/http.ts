import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { type LoopbackServer, serveLoopback } from "../system/loopback.js";

/** Answers Streamable HTTP without sessions: a new MCP server for each request, and the reply as JSON. */
export function statelessHandler(makeServer: () => Server): (request: Request) => Promise<Response> {
  return async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 405, headers: { allow: "POST" } });
    const server = makeServer();
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    return transport.handleRequest(request).finally(() => server.close());
  };
}

export async function serveOverHttp(makeServer: () => Server, port: number): Promise<LoopbackServer & { url: string }> {
  const server = await serveLoopback(statelessHandler(makeServer), port);
  return { ...server, url: `${server.origin}/mcp` };
}
