import { openIndex } from "../../lib/brain/document-index.js";
import { serveOverHttp } from "../../lib/brain/http.js";
import { referenceBrain } from "../../lib/brain/reference.js";
import { brainServer } from "../../lib/brain/server.js";

/**
 * The reference brain over HTTP in this process. `change(healthy)` returns the methods to replace; `undefined` removes one.
 * `calls` lists every `[operation, args]`; `held()` lists the source ids that are stored.
 */
export async function startBrain(change = () => ({})) {
  const index = openIndex();
  const places = new Map();
  const healthy = referenceBrain({
    ...index,
    put(domain, document) {
      places.set(`${domain} ${document.source_id}`, [domain, document.source_id]);
      index.put(domain, document);
    },
  });
  const calls = [];
  const brain = Object.fromEntries(
    Object.entries({ ...healthy, ...change(healthy) })
      .filter(([, act]) => act)
      .map(([operation, act]) => [
        operation,
        (args) => {
          calls.push([operation, args]);
          return act(args);
        },
      ]),
  );
  const { url, close } = await serveOverHttp(() => brainServer(brain), 0);
  const held = () => [...places.values()].filter((place) => index.get(...place)).map(([, id]) => id);
  return { url, close, calls, held, healthy, brain };
}
