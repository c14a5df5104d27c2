import { join } from "node:path";
import type { Source } from "../project/source.js";
import type { View } from "../project/view.js";
import type { Ecosystem } from "./ecosystem.js";

interface Entry {
  manifest: RegExp;
  code: RegExp;
  load(): Promise<Ecosystem>;
}

const NPM: Entry = {
  manifest: /^package\.json$/,
  code: /\.[cm]?[jt]sx?$|^node_modules$/,
  load: async () => (await import("../typescript/ecosystem.js")).npm,
};
const ENTRIES: Entry[] = [
  NPM,
  {
    manifest: /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|METADATA|pyvenv\.cfg|.*requirements.*\.(txt|in))$/,
    code: /\.pyi?$/,
    load: async () => (await import("../python/ecosystem.js")).pythonPackages,
  },
  {
    manifest: /^go\.(mod|work)$/,
    code: /\.go$/,
    load: async () => (await import("../go/ecosystem.js")).goModules,
  },
];

/** The ecosystems that have a manifest or code in the root or just below it. `inRoot` have their manifest in the root. */
export function ecosystemsOf(view: View): Promise<{ ecosystem: Ecosystem; inRoot: boolean }[]> {
  const { root } = view.disk;
  const top = view.list(root);
  const below = top
    .filter((name) => !/^(\.(?!venv)|node_modules$|docs?$)/.test(name))
    .flatMap((name) => view.list(join(root, name)));
  const declared = ENTRIES.filter(({ manifest }) => [...top, ...below].some((name) => manifest.test(name)));
  const used = declared.length
    ? declared
    : ENTRIES.filter(({ code }) => [...top, ...below].some((name) => code.test(name)));
  // A project in any language may list the requirements of its documentation.
  const isForTools = (name: string, code: RegExp): boolean =>
    name.includes("requirements") && ![...top, ...below].some((each) => code.test(each));
  return Promise.all(
    (used.length ? used : [NPM]).map(async ({ load, manifest, code }) => ({
      ecosystem: await load(),
      inRoot: top.some((name) => manifest.test(name) && !isForTools(name, code)),
    })),
  );
}

export const npmEcosystem = NPM.load;

const entryFor = (name: string): Entry | undefined =>
  ENTRIES.find(({ manifest }) =>
    manifest.test(name.replace(/.*requirements\/(?=[^/]+$)/, "requirements-").replace(/.*\//, "")),
  );

export const isManifest = (name: string): boolean => entryFor(name) !== undefined;

export const ecosystemOf = async ({ name }: Source): Promise<Ecosystem | undefined> => entryFor(name)?.load();
