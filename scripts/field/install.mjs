// Puts the bundled profiles' servers, and the one embedding model that they use, into a cache folder.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";

const TOOLS = join(import.meta.dirname, "../../.ci/tools");
export const cache = resolve(process.env.BRAINPROOF_FIELD ?? join(TOOLS, "field"));

const MODEL = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main";
const MODEL_FILES = [
  "onnx/model.onnx",
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "vocab.txt",
];
/** Where Chroma, mcp-memory-service and FastEmbed look for it, below the scratch HOME. */
const MODEL_PLACES = [
  ".cache/chroma/onnx_models/all-MiniLM-L6-v2/onnx",
  ".cache/mcp_memory/onnx_models/all-MiniLM-L6-v2/onnx",
  "fastembed/fast-all-MiniLM-L6-v2",
];
/** What profiles/mem0/adapter.mjs asks uvx for. */
const MEM0 = { pypi: "mem0ai==2.2.1", with: ["fastembed==0.9.1"] };

const uvSettings = {
  PATH: [process.env.PATH, join(TOOLS, "uv/bin")].join(delimiter),
  UV_PYTHON: process.env.UV_PYTHON ?? "3.12",
  UV_CACHE_DIR: join(cache, "uv"),
  UV_PYTHON_INSTALL_DIR: join(cache, "python"),
};

/** The environment of a run: a scratch HOME, and nothing more to download. */
export const offlineEnvironment = {
  ...process.env,
  ...uvSettings,
  ...{ HOME: join(cache, "home"), XDG_CACHE_HOME: undefined, FASTEMBED_CACHE_PATH: join(cache, "home/fastembed") },
  ...{ UV_OFFLINE: "1", HF_HUB_OFFLINE: "1", NO_COLOR: "1" },
};

const uvxArguments = ({ pypi, with: further = [] }) => ["--from", pypi, ...further.flatMap((each) => ["--with", each])];

/** The command that starts a profile's server from the cache. */
export function commandOf({ package: npm, pypi, bin, args = [], ...rest }) {
  if (rest.module) return ["uvx", ...uvxArguments(MEM0), "python"];
  if (pypi) return ["uvx", ...uvxArguments({ pypi, ...rest }), bin ?? pypi.replace(/[[=].*/, ""), ...args];
  const folder = join(cache, "node_modules", npm.slice(0, npm.lastIndexOf("@")));
  const binaries = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).bin;
  return [
    process.execPath,
    join(folder, typeof binaries === "string" ? binaries : Object.values(binaries)[0]),
    ...args,
  ];
}

async function installModel() {
  const folder = join(cache, "model");
  mkdirSync(folder, { recursive: true });
  for (const file of MODEL_FILES) {
    const path = join(folder, file.replace("onnx/", ""));
    if (existsSync(path)) continue;
    const response = await fetch(`${MODEL}/${file}`);
    if (!response.ok) throw new Error(`${response.url}: HTTP ${response.status}`);
    writeFileSync(`${path}.part`, Buffer.from(await response.arrayBuffer()));
    renameSync(`${path}.part`, path);
  }
  for (const place of MODEL_PLACES.map((each) => join(cache, "home", each)).filter((each) => !existsSync(each))) {
    mkdirSync(dirname(place), { recursive: true });
    symlinkSync(folder, place);
  }
}

export async function install(targets) {
  mkdirSync(join(cache, "home"), { recursive: true });
  const options = { cwd: cache, stdio: ["ignore", 2, 2], env: { ...process.env, ...uvSettings } };
  const packages = targets.flatMap(({ connect }) => connect.package ?? []);
  if (packages.length)
    execFileSync(
      "npm",
      ["install", "--prefix", cache, "--save-exact", "--no-audit", "--no-fund", ...packages],
      options,
    );
  for (const { connect } of targets.filter((each) => !each.connect.package))
    execFileSync("uvx", [...uvxArguments(connect.module ? MEM0 : connect), "python", "-c", ""], options);
  if (targets.some(({ capabilities }) => capabilities.semantic)) await installModel();
}
