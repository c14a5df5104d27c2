import { Unknowable } from "../answer.js";
import { languageOf } from "../code/load-language.js";
import { codeFiles } from "../project/code-files.js";
import { perSource, type Source } from "../project/source.js";
import type { View } from "../project/view.js";

export interface Declared {
  source: Source;
  symbol: string[];
  /** The file declares the whole of it, and not only its first name. */
  exact: boolean;
}

const NOT_THE_PRODUCT =
  /(^|\/)(tests?|__tests__|spec|examples?|samples?|docs?|benchmarks?|fixtures|testdata|dist|build)\/|[._](test|spec|test-d|tst)\.\w+$|(^|\/)test_/;
/** `global.Q = Q` passes a name on, and declares none. */
const GLOBAL_OBJECT = /^(global|globalThis|window|self)$/;
const DECLARATION_FILE = /\.d\.[cm]?ts$|\.pyi$/;

const wordsOf = perSource(({ text }) => new Set(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu)));

const sourcesWith = (view: View, word: string): Source[] =>
  codeFiles(view).filter((source) => wordsOf(source).has(word.replace("#", "")));

/** Whether any code of the project has the word, in whatever role. */
export const isUsed = (view: View, word: string): boolean => sourcesWith(view, word).length > 0;

/** Those that pass the test, if any do; else all. */
function preferring<T>(all: T[], isBetter: (each: T) => boolean): T[] {
  const better = all.filter(isBetter);
  return better.length ? better : all;
}

async function declarationsOf(source: Source, [first = "", ...rest]: string[]): Promise<Declared[]> {
  try {
    const outline = (await languageOf(source.path))?.outline(source) ?? [];
    const paths = new Set(
      outline
        .filter(({ local, path }) => !local && !GLOBAL_OBJECT.test(path[0] ?? ""))
        .map(({ path }) => path.join(".")),
    );
    // Go declares a method apart from its type.
    const starts = new Set(
      [...paths].flatMap((path) =>
        path === [first, ...rest].join(".")
          ? [first]
          : `.${path}`.endsWith(`.${first}`) && path.split(".").length <= 2
            ? [path]
            : [],
      ),
    );
    return [...starts].map((start) => ({
      source,
      symbol: [...start.split("."), ...rest],
      exact: paths.has([start, ...rest].join(".")),
    }));
  } catch (error) {
    if (!(error instanceof Unknowable)) throw error;
    // A file that does not parse may be the one that is meant, and its probe will say so.
    return [{ source, symbol: [first, ...rest], exact: false }];
  }
}

/** A JavaScript function that is declared inside another. */
async function innerFunctionsOf(source: Source, symbol: string[]): Promise<Declared[]> {
  const outline = (await languageOf(source.path))?.outline(source) ?? [];
  const isThere = outline.some(
    ({ path, offset }) =>
      path.at(-1) === symbol[0] &&
      (/\bfunction[\s*]+$/.test(source.text.slice(Math.max(0, offset - 20), offset)) ||
        /^[\w$]+ = (async )?(function\b|(\(.*\)(:.*)?|[\w$]+) =>)/.test(source.text.slice(offset, offset + 200))),
  );
  return isThere ? [{ source, symbol, exact: false }] : [];
}

/**
 * The declarations that a dotted name with no path may mean. The product's own code goes before tests and examples,
 * code before its declaration files, and a top-level name before a member or an inner function.
 */
export async function findSymbol(view: View, symbol: string[]): Promise<Declared[]> {
  const sources = sourcesWith(view, symbol[0] ?? "");
  const [product, others] = [false, true].map((aside) =>
    sources.filter(({ name }) => NOT_THE_PRODUCT.test(name) === aside),
  );
  const declaredIn = async (files: Source[] = [], find = declarationsOf): Promise<Declared[]> =>
    (await Promise.all(files.map((source) => find(source, symbol)))).flat();
  const outer = await declaredIn(product);
  const inProduct = outer.length ? outer : await declaredIn(product, innerFunctionsOf);
  const found = preferring(inProduct.length ? inProduct : await declaredIn(others), ({ exact }) => exact);
  // A declaration file may leave out a member that the script beside it has.
  const isLeftOut = ({ source, exact }: Declared): boolean =>
    !exact &&
    DECLARATION_FILE.test(source.name) &&
    sources.some(
      (script) =>
        script.name === source.name.replace(/\.d\.([cm]?)ts$/, ".$1js") && wordsOf(script).has(symbol.at(-1) ?? ""),
    );
  const outermost = preferring(
    found.filter((each) => !isLeftOut(each)),
    (each) => each.symbol.length === symbol.length,
  );
  return preferring(outermost, ({ source }) => !DECLARATION_FILE.test(source.name));
}
