import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { modelSchema } from "../../../lib/config/model.js";
import { createSecrets } from "../../../lib/config/secret.js";
import { connectModel } from "../../../lib/models/connect.js";
import { anthropic, bedrock } from "./claude.js";
import { gemini } from "./gemini.js";
import { chat, responses } from "./openai.js";

const APIS = { messages: anthropic, converse: bedrock, generateContent: gemini, completions: chat, responses };
const KEYS = { ANTHROPIC_API_KEY: "test-key", OPENAI_API_KEY: "test-key", GEMINI_API_KEY: "test-key" };

/**
 * Each provider's API on loopback, refusing what the real one is known to refuse. Its model calls the first tool, and
 * then repeats the result. `troubles` are sent first, each a `{ status, body }`.
 */
export async function strictServer(troubles = []) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const path = decodeURIComponent(incoming.url);
    const request = { path, api: path.split(/[/:]/).at(-1), headers: incoming.headers, body: await json(incoming) };
    requests.push(request);
    const send = ({ status, body }) =>
      response.writeHead(status, "").end(typeof body === "string" ? body : JSON.stringify(body));
    try {
      send(troubles.shift() ?? { status: 200, body: APIS[request.api](request) });
    } catch ({ status = 400, message }) {
      send({ status, body: { error: { message } } });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}

/** The model `PROVIDER:ID`, connected to a strict server of its own. */
export async function strictModel(name, { troubles, env = KEYS, ...settings } = {}) {
  const { url, requests } = await strictServer(troubles);
  const [provider, ...id] = name.split(":");
  const spec = modelSchema.parse({ provider, id: id.join(":"), url, ...settings });
  return { model: await connectModel(spec, createSecrets({ env })), requests };
}
