// Shows each finding of the real servers with the MCP SDK alone. Of a profile it uses only how the server starts.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { commandOf, offlineEnvironment } from "./install.mjs";

const sentence = (word) => `The windmill ${word} grinds four hundred sacks of barley in a good year.`;
const asJson = (text) => JSON.stringify(text).slice(1, -1);

/** Each check is given its server's calls, such as `store(id, text)` and `find(query)`, and says whether it was seen. */
const FINDINGS = {
  "stores a copy": async ({ store, find }) => {
    for (const id of ["first", "second"]) await store(id, sentence("quorvex"));
    const reply = await find("quorvex");
    return reply.split("grinds four hundred").length > 2;
  },
  "loses parallel writes": async ({ store, find }) => {
    const words = Array.from({ length: 12 }, (_, n) => `quorvex${n}z${"x".repeat(40 * (n % 3))}`);
    const replies = await Promise.all(words.map((word, n) => store(`note${n}`, sentence(word))));
    const kept = await find("quorvex");
    return words.some((word, n) => replies[n].includes(word) && !kept.includes(word));
  },
  "corrupts its store": async ({ store, find }) => {
    for (let round = 0; round < 100; round++) {
      await Promise.all([300, 10, 100, 1].map((size, n) => store(`note${round}x${n}`, "barley ".repeat(size))));
      if (/in JSON|after JSON|of JSON|valid JSON/.test(await find("quorvex"))) return true;
    }
    return false;
  },
  // A race, which shows in only some rounds.
  "finds a deleted note": async ({ storeNow, remove, find }) => {
    for (let round = 0; round < 40; round++) {
      const word = `quorvex${round}z`;
      await storeNow(word, sentence(word));
      const others = [1, 2, 3, 4].map((n) => `marlin${round}x${n}z`);
      const [reply] = await Promise.all([remove(word), ...others.map((each) => storeNow(each, sentence(each)))]);
      const isFound = async () => (await find(word)).includes(word);
      if (JSON.parse(reply).deleted && (await isFound()) && (await sleep(20_000).then(isFound))) return true;
    }
    return false;
  },
  "undoes a delete by a parallel write": async ({ store, remove, find }) => {
    for (let round = 0; round < 40; round++) {
      const word = `quorvex${round}z`;
      await store(word, sentence(word));
      const [, reply] = await Promise.all([store(`other${round}`, sentence("marlinspike")), remove(word)]);
      if (reply.includes("deleted successfully") && (await find(word)).includes(word)) return true;
    }
    return false;
  },
  "finds a note in a domain of another letter case": async ({ store, find }) => {
    await store("first", sentence("quorvex"), "project:NOTES");
    const [control, reply] = [await find("quorvex", "project:other"), await find("quorvex", "project:notes")];
    return !control.includes("barley") && reply.includes("barley");
  },
  "refuses a copy in a domain of another letter case": async ({ store }) => {
    const isRefused = async (domain, id) => (await store(id, sentence("quorvex"), domain)).includes("DUPLICATE_ERROR");
    await store("first", sentence("quorvex"), "project:NOTES");
    return !(await isRefused("project:other", "second")) && isRefused("project:notes", "third");
  },
  "keeps the old text under an id": async ({ store, find }) => {
    for (const word of ["quorvex", "marlinspike"]) await store("first", `${sentence(word)} ${sentence("barleycorn")}`);
    const kept = await find("barleycorn");
    return kept.includes("quorvex") && !kept.includes("marlinspike");
  },
  "mixes two parallel writes of an id": async ({ store, read }) => {
    for (let round = 0; round < 20; round++) {
      const texts = ["a".repeat(40), "b".repeat(20)];
      await Promise.all(texts.map((text) => store(`note${round}`, text)));
      if (!texts.includes(await read(`note${round}`))) return true;
    }
    return false;
  },
  "leaves an empty text when it is killed in a write": async ({ read }, withSecond) => {
    for (let round = 0; round < 60; round++) {
      const ids = Array.from({ length: 16 }, (_, n) => `note${round}x${n}`);
      await withSecond(async ({ store, kill }) => {
        await store(`first${round}`, sentence("quorvex"));
        await Promise.race([...ids.map((id) => store(id, sentence(id))), sleep(round % 10)]);
        kill();
      });
      if ((await Promise.all(ids.map(read))).includes("")) return true;
    }
    return false;
  },
  "loses the writes of a second process": async ({ store, find }, withSecond) =>
    withSecond(async (second) => {
      const words = Array.from({ length: 20 }, (_, n) => [`quorvex${n}a`, `quorvex${n}b`]);
      for (const [a, b] of words) await Promise.all([store(a, sentence(a)), second.store(b, sentence(b))]);
      const kept = await find("quorvex");
      return words.flat().some((word) => !kept.includes(word));
    }),
  "refuses a query that starts with *": async ({ store, ask }) => {
    await store("first", sentence("quorvex"));
    return (await ask("quorvex")).includes("barley") && (await ask("*quorvex")).includes("Search Failed");
  },
  "does not store a text again after an update": async ({ store, update, read }) => {
    const [first, second] = [await store(sentence("quorvex")), sentence("marlinspike")];
    await update(first.drawer_id, second);
    const again = await store(sentence("quorvex"));
    return again.drawer_id === first.drawer_id && (await read(again.drawer_id)).content === second;
  },
  "takes two spellings of an accent in an id as one": async ({ store, read }) => {
    await store("caf\u00e9", sentence("quorvex"));
    await store("cafe\u0301", sentence("marlinspike"));
    return (await read("caf\u00e9")).includes("marlinspike");
  },
  "trims an id": async ({ store, find }) => {
    await store(" first", sentence("quorvex"));
    return (await find("quorvex")).includes('"first"');
  },
  "takes two ids that differ by a space as one": async ({ store, find }) => {
    await store("first", sentence("quorvex"));
    await store("first ", sentence("marlinspike"));
    const kept = await find("barley");
    return kept.includes("marlinspike") && !kept.includes("quorvex");
  },
  "cannot delete an id that ends in a space": async ({ store, remove, find }) => {
    await store("first", sentence("quorvex"));
    await store("second ", sentence("marlinspike"));
    for (const id of ["first", "second "]) await remove(id);
    const kept = await find("barley");
    return kept.includes("marlinspike") && !kept.includes("quorvex");
  },
  "misses a word after a NUL": async ({ store, find }) => {
    await store("first", sentence("marlinspike \0 quorvex"));
    return (await find("marlinspike")).includes("barley") && !(await find("quorvex")).includes("barley");
  },
  "trims a text": changes(`  ${sentence("quorvex")}  `),
  "changes line breaks": changes(`${sentence("quorvex")}\r\nNext.\n\n\n\nLast.`),
  "drops invisible characters": changes(`${sentence("quorvex")} \u200fRight \u{1F469}\u200d\u{1F52C}.`),
  "drops private-use characters": changes(`${sentence("quorvex")} Left\ue000right.`),
  "misses accented capitals": misses("éçaüquorvex", "ÉÇAÜQUORVEX"),
  "misses a word in Chinese text": misses("这座名叫龙泉青岚的桥全长四百米。", "龙泉青岚"),
  "misses a phrase with a control character": misses("a\u0014 betaquor", "a\u0014 betaquor"),
  "reads NOT as an operator": misses("alphaquor NOT betaquor", "alphaquor NOT betaquor"),
};

/** The id of the finding that each check confirms, or a pattern for it. */
const IDS = {
  "stores a copy": "duplicate-missed",
  "loses parallel writes": /^(lost|not-found): overlap( and restart)?$/,
  "undoes a delete by a parallel write": "undeleted: overlap",
  "finds a note in a domain of another letter case": "crosses-domains",
  "refuses a copy in a domain of another letter case": "duplicate-false: other domain",
  "finds a deleted note": "undeleted: overlap",
  "keeps the old text under an id": "change-lost: promise 1",
  "mixes two parallel writes of an id": "text-changed: overlap",
  "leaves an empty text when it is killed in a write": "text-changed: nothing is left of it",
  "loses the writes of a second process": "lost: second process",
  "refuses a query that starts with *": /^refused: .*Search Failed/,
  "corrupts its store": /^(breakdown: )?refused: (Unexpected|Unterminated|Expected)/,
  "does not store a text again after an update": "duplicate-false: replacement",
  "takes two spellings of an accent in an id as one": "ids-merged",
  "trims an id": "id-changed",
  "takes two ids that differ by a space as one": "ids-merged",
  "cannot delete an id that ends in a space": "delete-declined",
  "misses a word after a NUL": "not-found",
  "trims a text": "text-changed: its ends are trimmed",
  "changes line breaks": "text-changed: white space",
  "drops invisible characters": "text-changed: invisible characters",
  "drops private-use characters": "text-changed: characters beyond ASCII",
  "misses accented capitals": "not-found: in another letter case",
  "misses a word in Chinese text": "not-found: by a word inside Chinese text",
  "misses a phrase with a control character": "not-found: by a phrase",
  "reads NOT as an operator": "not-found: by a phrase",
};

function changes(text) {
  return async ({ store, find }) => {
    await store("first", text);
    const reply = await find("quorvex");
    return reply.includes("barley") && !reply.includes(asJson(text));
  };
}

/** A plain word has to find the same document, or the miss would prove nothing. */
function misses(words, query) {
  return async ({ store, find }) => {
    await store("first", sentence(`marlinspike ${words}`));
    const [control, reply] = [await find("marlinspike"), await find(query)];
    return control.includes("barley") && !reply.includes("barley");
  };
}

const graph = (call) => ({
  store: (name, text) => call("create_entities", { entities: [{ name, entityType: "note", observations: [text] }] }),
  find: (query) => call("search_nodes", { query }),
  remove: (name) => call("delete_entities", { entityNames: [name] }),
});
const GRAPH_FINDINGS = [
  "stores a copy",
  "loses parallel writes",
  "undoes a delete by a parallel write",
  "loses the writes of a second process",
];

/** A server without a search is asked for both files. */
const readBoth = (read) => async () => `${await read("first")}${await read("second")}`;

/** For each profile: the server's own calls, and its findings. */
const SERVERS = {
  "ai-devkit-memory": [
    (call) => ({
      store: (id, content, scope) => call("memory_storeKnowledge", { title: `A note called ${id}`, content, scope }),
      find: (query, scope) => call("memory_searchKnowledge", { query, scope }),
    }),
    [
      "trims a text",
      "misses a word in Chinese text",
      "finds a note in a domain of another letter case",
      "refuses a copy in a domain of another letter case",
    ],
  ],
  "basic-memory": [
    (call) => ({
      store: (title, content) => call("write_note", { title, content, directory: "notes" }).then(() => sleep(3000)),
      storeNow: (title, content) => call("write_note", { title, content, directory: "notes" }),
      remove: (identifier) => call("delete_note", { identifier, output_format: "json" }),
      ask: (query) => call("search_notes", { query, search_type: "text", output_format: "json" }),
      find: async (query) => {
        const reply = await call("search_notes", { query, search_type: "text", output_format: "json" });
        return JSON.parse(reply)
          .results.map(({ content }) => content)
          .join("\n");
      },
    }),
    [
      "stores a copy",
      "reads NOT as an operator",
      "misses a phrase with a control character",
      "refuses a query that starts with *",
      "finds a deleted note",
    ],
  ],
  chroma: [
    (call) => ({
      store: (id, text) => call("chroma_add_documents", { collection_name: "notes", documents: [text], ids: [id] }),
      find: (query) => call("chroma_query_documents", { collection_name: "notes", query_texts: [query] }),
    }),
    ["stores a copy"],
  ],
  "knowledge-graph": [graph, [...GRAPH_FINDINGS, "corrupts its store"]],
  "memory-bank": [
    (call) => ({
      store: (fileName, content) => call("memory_bank_write", { projectName: "notes", fileName, content }),
      find: readBoth((fileName) => call("memory_bank_read", { projectName: "notes", fileName })),
      read: (fileName) => call("memory_bank_read", { projectName: "notes", fileName }),
    }),
    [
      "stores a copy",
      "keeps the old text under an id",
      "mixes two parallel writes of an id",
      "leaves an empty text when it is killed in a write",
    ],
  ],
  "memory-keeper": [
    (call) => ({
      store: (key, value) => call("context_save", { key, value }),
      find: (query) => call("context_search", { query, includeMetadata: true }),
    }),
    ["stores a copy", "misses accented capitals", "misses a word after a NUL"],
  ],
  "memory-libsql": [
    (call) => ({ ...graph(call), remove: (name) => call("delete_entity", { name }) }),
    [
      "stores a copy",
      "trims a text",
      "trims an id",
      "takes two ids that differ by a space as one",
      "cannot delete an id that ends in a space",
      "misses a phrase with a control character",
      "changes line breaks",
      "drops invisible characters",
      "drops private-use characters",
      "misses accented capitals",
    ],
  ],
  mempalace: [
    (call) => ({
      store: (content) => call("mempalace_add_drawer", { wing: "notes", room: "notes", content }).then(JSON.parse),
      update: (drawer_id, content) => call("mempalace_update_drawer", { drawer_id, content }),
      read: (drawer_id) => call("mempalace_get_drawer", { drawer_id }).then(JSON.parse),
    }),
    ["does not store a text again after an update"],
  ],
  qdrant: [
    (call) => ({
      store: (_, information) => call("qdrant-store", { information, collection_name: "notes" }),
      find: (query) => call("qdrant-find", { query, collection_name: "notes" }),
    }),
    ["stores a copy"],
  ],
  "server-filesystem": [
    (call) => ({
      store: (path, content) => call("write_file", { path, content }),
      find: readBoth((path) => call("read_text_file", { path })),
      read: (path) => call("read_text_file", { path }),
    }),
    ["stores a copy", "takes two spellings of an accent in an id as one"],
  ],
  "server-memory": [graph, GRAPH_FINDINGS],
};

/** Gives `work` the command and the environment that start a server on an empty folder. */
async function onEmptyStore(connect, work) {
  const folder = mkdtempSync(join(tmpdir(), "brainproof-confirm-"));
  const filled = JSON.parse(JSON.stringify(connect).replaceAll("{{tmp}}", asJson(folder)));
  const [command, ...args] = commandOf(filled);
  try {
    return await work({ command, args, env: { ...offlineEnvironment, ...filled.env }, cwd: folder });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function overMcp(start, calls, check) {
  const client = new Client({ name: "confirm", version: "1" });
  const transport = new StdioClientTransport({ ...start, stderr: "ignore" });
  await client.connect(transport);
  const kill = () => process.kill(transport.pid, "SIGKILL");
  const call = (name, args) =>
    client
      .callTool({ name, arguments: args })
      .then(({ content }) => content.map(({ text }) => text).join("\n"), String);
  return check({ ...calls(call), kill }, (second) => overMcp(start, calls, second)).finally(() => client.close());
}

/** mem0ai is a library, so its own methods are called, in Python. */
function mem0StoresCopy({ command, args, env, cwd }) {
  const add = { method: "add", args: { messages: sentence("quorvex"), user_id: "ann", infer: false } };
  const search = { method: "search", args: { query: "quorvex", filters: { user_id: "ann" } } };
  const input = [add, add, search].map((each) => `${JSON.stringify(each)}\n`).join("");
  const bridge = join(import.meta.dirname, "../../profiles/mem0/bridge.py");
  const lines = execFileSync(command, [...args, bridge, cwd], { env, input, encoding: "utf8", stdio: "pipe" });
  return JSON.parse(lines.trim().split("\n").at(-1)).result.results.length === 2;
}

/** Each of a profile's findings, or those with these ids, and whether it was seen. */
export async function confirm({ name, connect }, ids) {
  const [calls, findings = []] = name === "mem0" ? [undefined, ["stores a copy"]] : (SERVERS[name] ?? []);
  const results = [];
  for (const finding of findings) {
    const matching = ids?.filter((id) =>
      IDS[finding] instanceof RegExp ? IDS[finding].test(id) : IDS[finding] === id,
    );
    const check = (start) => (calls ? overMcp(start, calls, FINDINGS[finding]) : mem0StoresCopy(start));
    if (!matching || matching.length)
      results.push({ finding, ids: matching, isSeen: await onEmptyStore(connect, check) });
  }
  return results;
}
