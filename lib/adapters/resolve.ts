import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import untildify from "untildify";
import type { Config } from "../config/load.js";
import { urlSchema } from "../config/secret.js";
import { UsageError } from "../input/errors.js";
import { suggest } from "../input/suggest.js";
import type { Path } from "../input/tidy.js";
import { locatedAt, readYaml, type YamlSource } from "../input/yaml-source.js";
import { packagePath } from "../system/package.js";
import { isStarted } from "./connect-schema.js";
import { profileSchema, type Target } from "./profile.js";

function keyPaths(value: unknown, path: Path = []): Path[] {
  if (typeof value !== "object" || value === null) return [path];
  return [path, ...Object.entries(value).flatMap(([key, item]) => keyPaths(item, [...path, key]))];
}

function fromSource(name: string, source: YamlSource, at: Path, dir: string): Target {
  const profile = source.parse(profileSchema, { at });
  const lines = Object.fromEntries(keyPaths(profile).map((path) => [path.join("."), source.locate([...at, ...path])]));
  if (profile.connect.module && profile.ops)
    throw new UsageError(`${lines.ops}: a module's methods are its operations; remove "ops"`);
  profile.connect.module &&= untildify(profile.connect.module);
  if (!profile.connect.url || isStarted(profile.connect))
    profile.connect.cwd = resolve(dir, untildify(profile.connect.cwd ?? "."));
  return { ...profile, name, lines };
}

export function loadProfile(path: string, name = basename(path).replace(/\.ya?ml$/i, "")): Target {
  return fromSource(name, readYaml(path), [], dirname(path));
}

/** A server at an address that speaks the brain contract. */
function urlTarget(url: string, name = url): Target {
  const problem = urlSchema.safeParse(url).error?.issues[0]?.message;
  if (problem) throw new UsageError(`the target's address cannot be used: ${problem}`);
  return { ...profileSchema.parse({ connect: { url } }), name, lines: {} };
}

/** The flags that keep the bundled brain's documents in a file that goes with the run. */
export const DURABLE = ["--db", "{{tmp}}/brain.db"];

/** The bundled brain, started with the run. `args` are flags of `brainproof brain`; with none it is in memory. */
export function referenceTarget(args: string[] = []): Target {
  const connect = { command: "brainproof", args: ["brain", ...args] };
  return { ...profileSchema.parse({ connect, index_wait_s: 0 }), name: "reference", lines: {} };
}

/** BM25 in a process of its own, which `bench` takes as `--target bm25`. */
export function baselineTarget(): Target {
  // It keeps nothing on disk. Naming `{{tmp}}` is how a profile says that a server is disposable.
  const connect = { module: packagePath("dist/lib/adapters/bm25/module.js"), env: { BM25_STORE: "{{tmp}}" } };
  const capabilities = { persistent: false, title: false, version: false };
  return { ...profileSchema.parse({ connect, capabilities, index_wait_s: 0 }), name: "bm25", lines: {} };
}

export const bundledNames = (): string[] =>
  readdirSync(packagePath("profiles"))
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => basename(file, ".yaml"));

function fromText(text: string, name: string | undefined, dir: string, configured: string[]): Target {
  if (/^[a-z][a-z\d+.-]*:\/\//i.test(text)) return urlTarget(text, name);
  if (text === "reference") return { ...referenceTarget(DURABLE), name: name ?? text };
  if (bundledNames().includes(text)) {
    const target = loadProfile(packagePath("profiles", `${text}.yaml`), name);
    // An installed copy of the server is looked for from the user's folder.
    return target.connect.module ? target : { ...target, connect: { ...target.connect, cwd: resolve(dir) } };
  }
  const path = relative(".", resolve(dir, untildify(text)));
  if (/\.(ya?ml|json)$/i.test(text) || existsSync(path)) return loadProfile(path, name);
  const hint = /^[\w.-]+:\d+/.test(text)
    ? `did you mean http://${text}?`
    : suggest(text, [...configured, "reference", ...bundledNames()]);
  throw new UsageError(`unknown target "${text}"; ${hint}`);
}

/** Finds the target that a flag or setting means: a configured name, a bundled one, a profile's file, or an address. `others` are only suggested. */
export function resolveTarget(text: string, config: Config, others: string[] = []): Target {
  const { targets } = config.settings;
  if (!Object.hasOwn(targets, text)) return fromText(text, undefined, ".", [...Object.keys(targets), ...others]);
  const entry = targets[text];
  if (typeof entry !== "string") return fromSource(text, config.source, ["targets", text], config.dir);
  return locatedAt(config.source, ["targets", text], () => fromText(entry, text, config.dir, []));
}
