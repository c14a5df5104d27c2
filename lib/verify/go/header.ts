import { perSource } from "../project/source.js";

export interface GoImport {
  path: string;
  /** The name that the import gives it, `.` or `_`. */
  alias: string | undefined;
  offset: number;
}

/** What stands before a file's declarations. */
export interface Header {
  name: string | undefined;
  /** Its build constraint keeps it out of every build, or it is the experimental rewrite of `encoding/json`. */
  ignored: boolean;
  imports: GoImport[];
}

const TOKEN = /\/\/.*|\/\*[\s\S]*?\*\/|"[^"\n]*"|`[^`]*`|[\p{L}\p{N}_]+|\./gu;

/** Read without the parser, since it is asked of every file of a project. */
export const headerOf = perSource(({ text }): Header => {
  const header: Header = { name: undefined, ignored: false, imports: [] };
  let previous = "";
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (/^(func|type|var|const)$/.test(token)) break;
    if (token.startsWith("/")) {
      header.ignored ||=
        !header.name && /^\/\/(go:build (ignore|goexperiment\.jsonv2)( &&.*)?|\s*\+build ignore)\s*$/.test(token);
      continue;
    }
    if (previous === "package") header.name = token;
    const alias = /^(import$|["`])/.test(previous) ? undefined : previous;
    if (/^["`]/.test(token)) header.imports.push({ path: token.slice(1, -1), alias, offset: index });
    previous = token;
  }
  return header;
});

export const withoutMajor = (path: string): string => path.replace(/[/.]v\d+$/, "");

/** The name that a package of this path has by custom: `yaml` for `gopkg.in/yaml.v3`, `isatty` for `…/go-isatty`. */
export const usualName = (path: string): string => withoutMajor(path).replace(/^(.*\/)?(go-)?|[-.]go$/g, "");
