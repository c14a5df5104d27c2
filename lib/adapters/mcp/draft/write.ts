import { stringify } from "yaml";
import type { Tool } from "../../../contract/adapter.js";
import { OPERATION_NAMES, type OperationName } from "../../../contract/operations/index.js";
import { excerpt, printable } from "../../../system/plain-text.js";
import type { Connect } from "../../connect-schema.js";
import type { DraftedOperation, Exploration } from "./guess.js";

/** A server's own words stay on one line, so that they cannot leave the comment. */
const comment = (text: string): string => `# ${printable(excerpt(text, 300))}`;

const yaml = (value: object): string => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();
const indented = (lines: string[]): string[] => lines.flatMap((text) => text.split("\n")).map((line) => `  ${line}`);
const isEmpty = (value: unknown): boolean => typeof value === "object" && Object.keys(value ?? {}).length === 0;

const PURPOSE: Partial<Record<OperationName, string>> = {
  ingest: "Stores a document.",
  search: "Finds documents by a word. items is the path of the list; fields are paths inside each result.",
  fetch: "Gets one document by its id.",
  delete: "Deletes one document. Clean-up uses it, so it must never take more than that one.",
};

function operationLines(
  operation: OperationName,
  draft: DraftedOperation | undefined,
  reasons: Exploration["reasons"],
): string[] {
  const why = PURPOSE[operation] ? "no tool was found for this" : "init does not draft this";
  if (!draft) return [comment(`${operation}: ${why}. Until you map it, the cases that need it are skipped.`)];
  const mapping = Object.fromEntries(
    Object.entries(draft.mapping).filter(([key, value]) => key === "args" || !isEmpty(value)),
  );
  return [
    comment(`${PURPOSE[operation]}`),
    ...(draft.tried ? [] : [comment("CHECK: this is a guess that was not seen to work.")]),
    ...(draft.guessed.length
      ? [comment(`The server requires ${draft.guessed.join(", ")}; the value is made up.`)]
      : []),
    ...Object.entries(reasons).flatMap(([path, reason]) =>
      path.startsWith(`ops.${operation}.`) ? comment(reason) : [],
    ),
    ...(draft.seen === undefined ? [] : [comment(`It replied: ${excerpt(draft.seen, 160) || "(nothing)"}`)]),
    yaml({ [operation]: mapping }),
  ];
}

/** Each key with the reason for it. */
function settingLines({ settings, reasons }: Exploration): string[] {
  const { capabilities, ...others } = settings;
  const all = { capabilities: { semantic: false, verbatim: true, ...capabilities }, ...others };
  const lines = Object.entries(all).flatMap(([key, value]) => {
    const why = Object.entries(reasons).filter(([path]) => path.split(".")[0] === key);
    const comments = why.map(([path, reason]) => comment(`${path.split(".").at(-1)}: ${reason}`));
    return value === undefined || isEmpty(value) ? [] : [...comments, yaml({ [key]: value })];
  });
  return [comment("semantic: it matches by meaning. verbatim: it keeps a text as it was given."), ...lines];
}

/** A profile as a commented file. Without an exploration it is one for a server that speaks the brain contract. */
export function profileText(connect: Connect, tools: Tool[], exploration?: Exploration): string {
  const head = [
    comment("A draft by `brainproof init`. `brainproof doctor` tries it, and names any line to change."),
    yaml({ connect }),
  ];
  if (!exploration)
    return [...head, comment("The server speaks the brain contract, so no operation needs mapping."), ""].join("\n");
  const ops: Partial<Record<OperationName, DraftedOperation>> = exploration.ops;
  const unused = tools.filter(({ name }) => !Object.values(ops).some(({ mapping }) => mapping.tool === name));
  return [
    ...head,
    "",
    comment("Repetitions at once. Raise it when you know that the server keeps parallel writes."),
    "concurrency: 1",
    ...settingLines(exploration),
    "",
    Object.keys(ops).length ? "ops:" : "ops: {}",
    ...indented(OPERATION_NAMES.flatMap((operation) => operationLines(operation, ops[operation], exploration.reasons))),
    ...(unused.length
      ? ["", comment("Its other tools. To let an agent use one that only reads, add it under tools.read.")]
      : []),
    ...unused.map(({ name, description }) => comment(`- ${name}: ${excerpt(description ?? "", 90)}`)),
    "",
  ].join("\n");
}

export const settingsText = (name: string, profileFile: string): string =>
  `${yaml({ targets: { [name]: profileFile }, run: { target: name } })}
  # Without a model the cases' scripts run. With one, an agent answers and a judge scores:
  # model: anthropic:claude-sonnet-4-5

# Folders of your own cases, in place of the bundled ones:
# cases: [cases]
`;
