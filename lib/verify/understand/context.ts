// What a claim's target and evidence tell about its words.
import { basename, dirname, join } from "node:path";
import { grammarOf } from "../code/language.js";
import type { Subject } from "../locate/index.js";
import { isDataFile } from "../project/data-file.js";
import type { View } from "../project/view.js";
import type { Context } from "./check.js";
import { isEnglish, withoutPlace } from "./evidence.js";

function kindOf({ place, target }: Subject): Context["kind"] {
  if (place.kind === "file" && isDataFile(place.name)) return "data";
  if (target.symbol.length) return "symbol";
  if (place.kind === "package" || place.kind === "folder") return place.kind;
  return grammarOf(place.name) ? "code" : place.kind === "nothing" && !/\.\w+$/.test(place.name) ? "package" : "text";
}

/** What a claim may call its place and the project: `src/a.ts`, `a.ts`, `a`, the package's name and its last part. */
function namesOf(view: View, { place }: Subject): string[] {
  const { root } = view.disk;
  const folders = place.kind === "file" ? [dirname(place.path), root] : place.kind === "package" ? [] : [root];
  const manifests = folders.flatMap((folder) =>
    ["package.json", "pyproject.toml", "go.mod"].flatMap((name) => view.own(join(folder, name)) ?? []),
  );
  const declared = manifests.flatMap(
    ({ text }) => /(?:^|\{)\s*"?(?:name|module)"?\s*[:= ]\s*"?([^"\s]+)/m.exec(text)?.[1] ?? [],
  );
  const file = basename(place.name);
  const around = place.kind === "file" && /^(index|__init__)\.|\.go$/.test(file) ? [basename(dirname(place.path))] : [];
  const full = [place.name, ...declared].flatMap((name) => [name, name.replace(/^node:|[/.]v\d+$/g, "")]);
  const short = full.flatMap((name) => [
    name,
    basename(name),
    ...(place.kind === "package" ? [`${name}.js`, ...name.split(".")] : []),
  ]);
  return [...new Set([...short, ...(place.kind === "file" ? [file.replace(/(?<=.)\..*/, "")] : []), ...around])];
}

/** The headers and keys under which a line of a settings file stands, outermost first. */
function keysAbove(lines: string[], at: number): string[] {
  const indent = (line = ""): number => line.search(/\S/);
  const isHeader = (line: string): boolean => /^\[.*\]\s*$/.test(line);
  const outer = lines.findLastIndex(
    (line, i) => i < at && (isHeader(line) || (indent(line) >= 0 && indent(line) < indent(lines[at]))),
  );
  const key = lines[outer];
  return key === undefined ? [] : [...(isHeader(key) ? [] : keysAbove(lines, outer)), key];
}

function lineWith(view: View, { place }: Subject, evidence: string): string {
  if (place.kind !== "file" || !evidence) return "";
  const lines = (view.text(place.path)?.text ?? "").split("\n");
  // A name alone stands for its call.
  const text = /\W/.test(evidence) || isDataFile(place.name) ? evidence : `${evidence}(`;
  const [only, another] = lines.flatMap((line, i) => (line.includes(text) ? [i] : []));
  if (only === undefined || another !== undefined) return "";
  const line = lines[only] ?? "";
  if (isDataFile(place.name)) return [...keysAbove(lines, only), line].join(" ");
  return text === evidence || !/^\s*(export |async )*(def|func|function) |\{\s*$/.test(line) ? line : "";
}

const ASSIGNMENT = /^\s*(?:(?:export|const|let|var) )*(?:[\w$]+\.)*["']?([\w$]+)["']?\s*(?::?=|:)\s/;
const HEADER =
  /^\s*(?:(?:export|default|async|static|public|private|protected|abstract|def|func|function\*?|class|interface|\(.*?\)) )+([\w$#]+)/;

const firstLine = (view: View, { place, target: { lines } }: Subject): string =>
  (place.kind === "file" && lines && view.text(place.path)?.text.split("\n")[lines.from - 1]) || "";

export function contextOf(view: View, subject: Subject, expectedEvidence: string): Context {
  const quoted = withoutPlace(expectedEvidence);
  const [first, { lines }] = [firstLine(view, subject), subject.target];
  return {
    target: subject.target,
    kind: kindOf(subject),
    names: namesOf(view, subject),
    evidence: isEnglish(quoted) ? "" : quoted,
    line: lineWith(view, subject, quoted),
    assigned: lines?.from === lines?.to ? ASSIGNMENT.exec(first)?.[1] : undefined,
    declared: (HEADER.exec(first) ?? /^\s*(?!if|for|while|switch)([\w$#]+) ?\((?:.*[{,])?$/.exec(first))?.[1],
  };
}
