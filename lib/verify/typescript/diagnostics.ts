import { counted } from "../../system/plain-text.js";
import { type Answer, no, unsure, yes } from "../answer.js";
import { cite } from "../project/source.js";
import type { View } from "../project/view.js";
import { checkDirectiveOf, isJavaScript, ts } from "./compiler.js";
import { compileFile, governingTsconfig, sourceOf, tsconfigAt } from "./program.js";
import { type Tsconfig, withReferences } from "./tsconfig.js";

export const COMPILER = `by TypeScript ${ts.version}`;

const TYPESCRIPT = /\.([cm]?ts|tsx)$/;
const SCRIPT = /\.([cm]?js|jsx)$/;

const describe = ({ code, messageText }: ts.Diagnostic): string =>
  `TS${code}: ${ts.flattenDiagnosticMessageText(messageText, "\n").split("\n", 1)[0]}`;

const configsOf = (view: View, path: string): Tsconfig[] => withReferences(path, (each) => tsconfigAt(view, each));

/** The files that `tsc` would check: those of a config, or those below a folder that their configs include. */
export function filesToCheck(view: View, folder: string, configPath: string | undefined): string[] {
  const isChecked = (path: string, config: Tsconfig | undefined): boolean =>
    (TYPESCRIPT.test(path) || config?.options.checkJs === true) && (config?.files.includes(path) ?? true);
  if (configPath) {
    const files = configsOf(view, configPath).flatMap((config) =>
      config.files.filter((path) => isChecked(path, config)),
    );
    return files.filter((path) => view.isConfined(path));
  }
  const code = view.filesBelow(folder).filter((path) => TYPESCRIPT.test(path) || SCRIPT.test(path));
  return code.filter((path) => isChecked(path, governingTsconfig(view, path)));
}

/** Whether the compiler reports no error in a file, under the project's own options. */
export function diagnose(view: View, path: string, configPath: string | undefined): Answer {
  const name = view.disk.nameOf(path);
  if (!TYPESCRIPT.test(path) && !SCRIPT.test(path))
    return unsure(`${name}: only TypeScript and JavaScript are typechecked`);
  const config = configPath
    ? configsOf(view, configPath).find(({ files }) => files.includes(path))
    : governingTsconfig(view, path);
  const [broken] = config?.errors ?? [];
  if (config && broken) return unsure(`${view.disk.nameOf(config.path)}: ${describe(broken)}`);

  const { program, file } = compileFile(view, path, { exact: false, config });
  const source = sourceOf(file);
  const checked = checkDirectiveOf(file) ?? (!isJavaScript(file) || program.getCompilerOptions().checkJs === true);
  const syntactic = program.getSyntacticDiagnostics(file);
  const semantic = syntactic.length ? syntactic : program.getSemanticDiagnostics(file);
  const all =
    semantic.length || !program.getCompilerOptions().declaration ? semantic : program.getDeclarationDiagnostics(file);
  const errors = all.filter(({ category }) => category === ts.DiagnosticCategory.Error);
  const [first] = errors;
  if (first) {
    const more = errors.length > 1 ? ` (and ${counted(errors.length - 1, "more error")})` : "";
    return no(`${cite(source, first.start ?? 0)}; ${describe(first)}${more}`);
  }
  if (!checked) return unsure(`${cite(source, 0)}; the compiler does not check this file (@ts-nocheck, or no checkJs)`);
  const silenced = source.text.match(/\/[/*]\s*@ts-(ignore|expect-error)\b/g)?.length;
  return yes(
    `${cite(source, 0)}; no errors${silenced ? `, with ${counted(silenced, "line")} silenced by a comment` : ""}`,
  );
}
