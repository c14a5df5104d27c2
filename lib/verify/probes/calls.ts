import { UsageError } from "../../input/errors.js";
import { escapeRegExp } from "../../input/template.js";
import { type Answer, instead, no, strongest, unsure, yes } from "../answer.js";
import { grammarOf, type Import, type Use } from "../code/language.js";
import { languageOf } from "../code/load-language.js";
import { regionsOf } from "../code/regions.js";
import { searchForName } from "../code/subject.js";
import { cite, type Source } from "../project/source.js";
import type { Probe } from "./probe.js";
import { ofParsedFiles, searchRegions } from "./search-regions.js";

function calleeName(text: string): string {
  const name = text
    .replace(/^new\s+|\(\s*\)$/g, "")
    .replace(/\s*\??\.\s*/g, ".")
    .trim();
  if (/^[#\p{L}\p{N}\p{M}_$]+(\.[#\p{L}\p{N}\p{M}_$]+)*$/u.test(name)) return name;
  throw new UsageError('"calls" takes a name such as save or this.repo.save; for arguments use "matches"');
}

const lastOf = (name: string): string => name.slice(name.lastIndexOf(".") + 1).replace("#", "");

const GLOBAL_OBJECT = /^(JSON|Math|Object|Reflect|Number|Date)$/;

const moduleName = ({ module }: Import): string => module.replace(/^node:/, "");

/** The one import that gives a file the name. */
function importOf(imports: Import[], name: string): Import | undefined {
  const [only, another] = imports.filter(({ module, names }) => (names.length ? names : [module]).includes(name));
  return another ? undefined : only;
}

/** Whether a call by a bare name is one of `module.name`, as after `var resolve = require("path").resolve`. */
function isTakenFrom(source: Source, imports: Import[], names: string[], claimed: string): boolean {
  const [name = ""] = names;
  const taken = importOf(imports, name);
  if (!taken || claimed !== `${moduleName(taken)}.${name}` || names.some((each) => lastOf(each) !== name)) return false;
  // Go calls another package's function by its full name, and an import inside a function holds only there.
  const lineStart = source.text.lastIndexOf("\n", taken.offset) + 1;
  if (source.path.endsWith(".go") || /\s/.test(source.text.charAt(lineStart))) return false;
  const word = escapeRegExp(name);
  return !new RegExp(`(?<![\\w$.])${word}\\s*=(?![=>]|\\s*require\\([^)]*\\)\\.${word}\\s*[;,\\n])`).test(source.text);
}

/** Whether a call goes through another module than the one that `qualifier` names. */
function isOfOtherModule(source: Source, imports: Import[], names: string[], qualifier: string): boolean {
  const [first = "", second, third] = names[0]?.split(".") ?? [];
  if (third !== undefined) return false;
  // Go gives a second name only to what an imported package has.
  if (source.path.endsWith(".go")) return names.length > 1;
  const used = importOf(imports, first);
  const isPackage = used && /^[\w@]/.test(used.module) && !moduleName(used).split(/[./-]/).includes(qualifier);
  if (isPackage && GLOBAL_OBJECT.test(qualifier) && !/^(@\/|core-js)/.test(used.module)) return true;
  if (second === undefined || !/^[a-z]\w+$/.test(qualifier) || !/^(?!this|self)\w+$/.test(first)) return false;
  const named = importOf(imports, qualifier);
  return !source.text.includes(qualifier) || Boolean(isPackage && named && moduleName(named) === qualifier);
}

function judge(source: Source, imports: () => Import[], use: Use, claimed: string): Answer[] {
  const { offset, names, called, shadows } = use;
  const doubt = (why: string): Answer[] => [unsure(`${cite(source, offset)}; ${why}`)];
  if (names.length === 0) return doubt("what this calls is computed when it runs");
  if (!names.some((name) => lastOf(name) === lastOf(claimed))) return [];
  if (!called) return doubt("the name is not called here, but it is handed on and may be called through that");
  if (shadows) return doubt("this is a local name that hides another of the same spelling");
  // `s.log.Print` calls a field's method, and nothing of the package `log`.
  const isPackage =
    source.path.endsWith(".go") && imports().some(({ module }) => `/${module}`.endsWith(`/${claimed.split(".")[0]}`));
  if (isPackage && claimed.includes(".") && !names.includes(claimed) && names[0]?.endsWith(`.${claimed}`))
    return doubt(`this calls ${names[0]}, which is not in the imported package`);
  if (names.some((name) => `.${name}`.replace("#", "").endsWith(`.${claimed.replace("#", "")}`)))
    return [yes(cite(source, offset))];
  if (isTakenFrom(source, imports(), names, claimed)) return [yes(cite(source, offset))];
  const [qualifier = "", , deeper] = claimed.split(".");
  if (deeper === undefined && isOfOtherModule(source, imports(), names, qualifier)) return [];
  return doubt(`this calls ${names[0]}, which may or may not be ${claimed}`);
}

export const calls: Probe = {
  says: ["has a call to", "has no call to"],
  expects: "a function's name",
  normalise: calleeName,
  async run(inquiry) {
    const claimed = calleeName(inquiry.argument);
    const regions = await regionsOf(inquiry, grammarOf);
    const callees: string[] = [];
    let body: string | undefined;
    const found = await searchRegions(regions, async (region) => {
      const { source, start } = region;
      const language = await languageOf(source.path);
      if (!language) {
        const text = source.text.slice(0, start).replace(/./g, " ") + source.text.slice(start, region.end);
        return searchForName({ ...source, text }, lastOf(claimed));
      }
      const uses = language.uses(inquiry.view, region) ?? (inquiry.target.symbol.length ? undefined : []);
      if (!uses) return undefined;
      body ??= cite(source, start);
      for (const { called, names } of uses) if (called && names[0]) callees.push(names[0].replace(/^\./, ""));
      return strongest(uses.flatMap((use) => judge(source, () => language.imports(source), use, claimed)));
    });
    const otherwise = body
      ? no(`${body}; no call to ${claimed};  ${instead(claimed, callees)}`)
      : unsure(`${cite(regions[0].source, regions[0].start)}; this declaration has no body to read`);
    return ofParsedFiles(inquiry.place, found ?? otherwise);
  },
};
