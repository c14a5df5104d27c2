import { dirname, join } from "node:path";
import { field, fields, kindOf, type Node, partsOf, treeOf } from "../code/syntax-tree.js";
import { perSource, type Source } from "../project/source.js";
import type { Build } from "./build.js";
import { headerOf } from "./header.js";

/** A piece of syntax, with the file that gives its names their meaning. */
export interface Written {
  source: Source;
  node: Node;
}

export interface GoDeclaration extends Written {
  name: string;
  /** The type that a method belongs to. */
  receiver?: string;
}

/** The files of a package, under all build tags. */
export interface GoPackage {
  name: string;
  folder: string;
  files: Source[];
  /** Why it may declare more than its `files` do. */
  gap?: string;
}

/** The one predeclared type that has a method. */
export const BUILTIN: Source = {
  path: "builtin.go",
  name: "builtin",
  text: "package builtin; type error interface { Error() string }",
};

export const isType = ({ node }: Written): boolean => /^type_(spec|alias)$/.test(kindOf(node));
export const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);
const isTest = ({ path }: Source): boolean => path.endsWith("_test.go");

/** `T` of `*T`, `T[K]` and `pkg.T`. */
export const baseName = (type: Node | undefined): string =>
  /([^\s*.([]+)\s*(\[|\)|$)/.exec(type?.text() ?? "")?.[1] ?? "";

export const declarationsOf = perSource((source): GoDeclaration[] => {
  const specs = (node: Node): Node[] =>
    /^((type|var|const)_declaration|var_spec_list)$/.test(kindOf(node)) ? partsOf(node).flatMap(specs) : [node];
  return partsOf(treeOf(source))
    .flatMap(specs)
    .flatMap((node) => {
      const [self] = partsOf(field(node, "receiver"));
      const receiver = self && baseName(field(self, "type"));
      return fields(node, "name").map((name) => ({ source, node, name: name.text(), receiver }));
    });
});

function readFolder({ view }: Build, folder: string, withTests: boolean): Omit<GoPackage, "name"> {
  const names = view
    .list(folder)
    .filter((name) => /^[^._].*\.go$/.test(name) && (withTests || !/_test\.go$/.test(name)));
  // A folder outside the root is one of the module cache or the standard library.
  const inRoot = view.disk.isInside(folder);
  const read = names.map((name) => (inRoot ? view.own(join(folder, name)) : view.text(join(folder, name))));
  const unread = names.find((_, i) => !read[i] || !headerOf(read[i]).name);
  const files = read.flatMap((source) => (source && !headerOf(source).ignored ? source : []));
  return { folder, files, gap: unread && `${view.disk.nameOf(join(folder, unread))} is not read` };
}

function narrowed(build: Build, folder: string, name: string | undefined, withTests: boolean): GoPackage {
  const all = build.once(`folder ${withTests} ${folder}`, () => readFolder(build, folder, withTests));
  // A program beside a library is a generator under some build tag.
  const names = all.files.flatMap((source) => headerOf(source).name ?? []);
  const wanted = name ?? names.find((each) => each !== "main" && each !== "documentation") ?? "main";
  return { ...all, name: wanted, files: all.files.filter((source) => headerOf(source).name === wanted) };
}

/** What importing a folder gives. */
export const packageAt = (build: Build, folder: string): GoPackage => narrowed(build, folder, undefined, false);

/** The package as one of its files sees it, with that file first. */
export const packageOf = (build: Build, source: Source): GoPackage =>
  build.once(`package ${source.path}`, () => {
    if (source === BUILTIN) return { name: "builtin", folder: "", files: [source] };
    const found = narrowed(build, dirname(source.path), headerOf(source).name, isTest(source));
    return { ...found, files: [source, ...found.files.filter((each) => each !== source)] };
  });

/** The package's test files, in which it may declare more. */
export const testsOf = (build: Build, { folder, name }: GoPackage): Source[] =>
  [name, `${name}_test`].flatMap((each) => narrowed(build, folder, each, true).files.filter(isTest));

const wordsOf = perSource(({ text }) => new Set(text.match(/[\p{L}_][\p{L}\p{N}_]*/gu)));

/** Only the files in which the word occurs are parsed. */
export const declarationsWith = (files: Source[], word: string): GoDeclaration[] =>
  files.filter((source) => wordsOf(source).has(word)).flatMap(declarationsOf);

/** The declarations of a top-level name. There are several only under different build tags. */
export const declaredIn = ({ files }: Pick<GoPackage, "files">, name: string): GoDeclaration[] =>
  declarationsWith(files, name).filter((each) => each.name === name && !each.receiver);

/** The declarations that a name means in a file: its own, or else those of its package. */
export function lookUp(build: Build, source: Source, name: string): GoDeclaration[] {
  const own = declaredIn({ files: [source] }, name);
  return own.length ? own : declaredIn(packageOf(build, source), name);
}

/** A method's receiver may also be an alias of the type. */
export function methodsOf(build: Build, { source, name }: GoDeclaration): GoDeclaration[] {
  const { files } = packageOf(build, source);
  const naming = declarationsWith(files, name);
  const aliases = naming.filter(({ node }) => kindOf(node) === "type_alias" && field(node, "type")?.text() === name);
  return [
    ...naming.filter(({ receiver }) => receiver === name),
    ...aliases.flatMap((alias) =>
      declarationsWith(files, alias.name).filter(({ receiver }) => receiver === alias.name),
    ),
  ];
}
