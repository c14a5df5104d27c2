import { grammarOf, type Language } from "./language.js";

/** Loads the tools for a file's language; there are none for plain text. */
export async function languageOf(path: string): Promise<Language | undefined> {
  const grammar = grammarOf(path);
  if (grammar === "python") return (await import("../python/index.js")).python;
  if (grammar === "go") return (await import("../go/index.js")).go;
  return grammar && (await import("../typescript/index.js")).typescript;
}
