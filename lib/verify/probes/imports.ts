import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { UsageError } from "../../input/errors.js";
import { type Answer, instead, isAnswer, no, strongest, Unknowable, unsure, yes } from "../answer.js";
import { grammarOf, type Import } from "../code/language.js";
import { languageOf } from "../code/load-language.js";
import { regionsOf } from "../code/regions.js";
import { cite, type Region, type Source } from "../project/source.js";
import type { Probe } from "./probe.js";
import { ofParsedFiles, searchRegions } from "./search-regions.js";

/** Asks whether there is any import. `*` cannot, since it asks for a wildcard import. */
const ANY_MODULE = "any module";

function parseImport(text: string): { name: string | undefined; module: string } {
  if (text === ANY_MODULE) return { name: undefined, module: text };
  const [, name, module] = /^(?:([\p{L}\p{N}_$]+|\*)\s+from\s+)?["'`]?([^\s"'`,]+)["'`]?$/u.exec(text) ?? [];
  if (module) return { name, module };
  throw new UsageError('"imports" takes a module, a name, or: name from module');
}

/** Each of these is a whole import path, so `errors` need not mean `github.com/pkg/errors`. */
const GO_STANDARD =
  /^(bufio|bytes|cmp|context|crypto|embed|encoding|errors|expvar|flag|fmt|hash|html|image|io|iter|log|maps|math|mime|net|os|path|plugin|reflect|regexp|runtime|slices|sort|strconv|strings|structs|sync|syscall|testing|time|unicode|unique|unsafe|weak)$/;

const partsOf = (module: string): string[] =>
  module
    .replace(/^node:|(\/index)?(\.[cm]?[jt]sx?|\.py|\.json)?$/g, "")
    .split(/[./]/)
    .filter(Boolean);

/** Whether an import is of that module or of a part of it. It may be written from the root, or as the file writes it. */
function isOf(source: Source, written: string, claimed: string): boolean | undefined {
  const fromRoot = written.startsWith(".")
    ? posix.join(
        posix.dirname(source.name),
        written.includes("/") ? written : written.replace(/^\.(\.*)/, (_, up) => "../".repeat(up.length)),
      )
    : written;
  const said = `/${partsOf(claimed).join("/")}/`;
  const [own = "", full = ""] = [written, fromRoot].map((each) => `/${partsOf(each).join("/")}/`);
  const isLocal = written.startsWith(".");
  // A Go package is no part of the one whose folder holds it.
  if (source.name.endsWith(".go") && own !== said && own.startsWith(said)) return undefined;
  if (isLocal ? full.endsWith(said) && (/[./]/.test(claimed) || undefined) : own.startsWith(said)) return true;
  if (isLocal && claimed.startsWith(".") && own === said) return true;
  // Go code knows a package by the last part of its path.
  if (source.name.endsWith(".go") && own.replace(/v\d+\/$/, "").endsWith(said))
    return !GO_STANDARD.test(claimed) || undefined;
  // A whole path names one package, and not another that is called like its last part.
  const isWhole =
    !isLocal &&
    (source.name.endsWith(".go")
      ? /^[\w-]+\.[\w.-]+\//.test(claimed) && !written.includes(".")
      : /^@[\w-]+\//.test(claimed) && isBuiltin(written));
  return full.includes(said) || (said.endsWith(own) && !isWhole) ? undefined : false;
}

function judge(source: Source, { offset, module, names }: Import, name: string | undefined, claimed: string): Answer[] {
  const evidence = cite(source, offset);
  if (claimed === ANY_MODULE) return [yes(evidence)];
  const doubt = [unsure(`${evidence}; this may be the import that is meant`)];
  const from = isOf(source, module, claimed);
  const isPart = !module.startsWith(".") && partsOf(module).length > partsOf(claimed).length;
  const statement =
    source.text.slice(source.text.lastIndexOf("\n", offset) + 1, offset + 2_000).split(module, 1)[0] ?? "";
  // `bcrypt` in `const bcrypt = require("bcryptjs")` is the importer's own word for another module.
  const isTakenByName = source.name.endsWith(".py") ? /\bfrom\b/.test(statement) : /[{*]/.test(statement);
  if (name === undefined) {
    const asMember =
      source.name.endsWith(".py") && names.some((each) => isOf(source, `${module}.${each}`, claimed) === true);
    if (from || asMember || (names.includes(claimed) && (isTakenByName || /[A-Z]/.test(claimed))))
      return [yes(evidence)];
    return from === undefined || names.includes(claimed) || claimed.startsWith(`${module}.`) ? doubt : [];
  }
  if (from === false) return [];
  if (from && (!isPart || source.name.endsWith(".go")) && names.includes(name)) return [yes(evidence)];
  return names.includes(name) || names.includes("*") || !isTakenByName || source.text.includes(`.${name}`) ? doubt : [];
}

export const imports: Probe = {
  says: ["imports", "does not import"],
  expects: "a module or a name",
  normalise: (text) => JSON.stringify(parseImport(text)),
  async run(inquiry) {
    const { name, module } = parseImport(inquiry.argument);
    const regions = await regionsOf(inquiry, grammarOf);
    const modules: string[] = [];
    const found = await searchRegions(regions, async ({ source }) => {
      const language = await languageOf(source.path);
      if (!language) throw new Unknowable(`no parser reads ${source.name}; use "mentions" for a plain text search`);
      const all = language.imports(source);
      modules.push(...all.map((each) => each.module));
      const answer = strongest(all.flatMap((each) => judge(source, each, name, module)));
      const star = all.find((each) => each.names.includes("*") && isOf(source, each.module, module));
      if (!star || !name || answer?.holds || !/\.[cm]?[jt]sx?$/.test(source.name)) return answer;
      // `export * from` takes the name if that module is where it is declared.
      const symbol = language.module(inquiry.view, source).symbol(name);
      const isFrom = ({ source: home }: Region): boolean =>
        isOf(source, `./${posix.relative(posix.dirname(source.name), home.name)}`, module) === true;
      return !isAnswer(symbol) && symbol.regions().some(isFrom) ? yes(cite(source, star.offset)) : answer;
    });
    const [{ source }] = regions;
    // A default import may go by any name, so a class that is not named may still be imported.
    if (!found && name === undefined && /^[A-Z][a-z]/.test(module) && /\.[cm]?js$/.test(source.name))
      return unsure(`${cite(source, 0)}; no import is called ${module}; name its module`);
    return ofParsedFiles(inquiry.place, found ?? no(`${cite(source, 0)}; no such import; ${instead(module, modules)}`));
  },
};
