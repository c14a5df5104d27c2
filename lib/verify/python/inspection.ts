import { z } from "zod";
import { messageOf } from "../../input/errors.js";
import type { View } from "../project/view.js";
import { environmentOf } from "./environment.js";
import { INSPECTION_SCRIPT } from "./inspection-script.js";
import { runIsolated } from "./interpreter.js";

/** Modules with source that take names from compiled ones or compute them, and do nothing else when imported. */
export const COMPUTED_MODULES = `ast bisect calendar codecs collections concurrent.futures csv ctypes dataclasses
  datetime decimal enum functools gettext hashlib heapq http.client importlib importlib.metadata importlib.util inspect
  io locale lzma multiprocessing operator optparse os pickle pkgutil plistlib random re signal socket sqlite3 ssl stat struct
  subprocess sysconfig threading timeit tracemalloc types typing warnings weakref xml.etree.ElementTree zoneinfo`.split(
  /\s+/,
);

/** Importing these sets up a terminal, a display or a device, or they exist to test the interpreter. */
const HAS_SIDE_EFFECTS = /^(readline|_tkinter|_curses.*|ossaudiodev|nis|_?xx.*|.*_test.*)$/;

const parameter = z.object({
  name: z.string(),
  kind: z.enum(["POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD", "VAR_POSITIONAL", "KEYWORD_ONLY", "VAR_KEYWORD"]),
  optional: z.boolean(),
  default: z.string().nullable(),
});

const item = z.object({
  kind: z.enum(["class", "function", "method", "property", "value"]),
  parameters: z.array(parameter).nullish(),
  /** Whether the first parameter is `self`. */
  receiver: z.boolean().optional(),
  /** The class that it is, or that it is an instance of, as an index into `classes`. */
  class: z.number().nullish(),
  /** The dotted name of a class that another module defines. */
  origin: z.string().nullish(),
});

const items = z.record(z.string(), item).transform((all) => new Map(Object.entries(all)));

const inspection = z.object({
  library: z.string(),
  /** Such as `Python 3.12.1 on linux`. */
  interpreter: z.string(),
  builtIn: z.array(z.string()),
  listed: z.array(z.string()).nullable(),
  symbols: items,
  classes: z.array(
    z.object({
      name: z.string(),
      /** Whether it or its instances may have members that it does not list. */
      open: z.boolean(),
      /** Whether classes that do not inherit from it may be registered with it. */
      abstract: z.boolean(),
      members: items,
      bases: z.array(z.number()),
      lineage: z.array(z.number()),
    }),
  ),
});

export type InspectedParameter = z.infer<typeof parameter>;
export type InspectedItem = z.infer<typeof item>;
export type Inspection = z.infer<typeof inspection>;

const inspections = new Map<string, Inspection | string>();

function ask(view: View, program: string, module: string): Inspection | string {
  try {
    const output = runIsolated(view, program, INSPECTION_SCRIPT, [module, ...COMPUTED_MODULES]);
    return inspection.parse(JSON.parse(output));
  } catch (error) {
    return `${program} did not describe it: ${messageOf(error)}`;
  }
}

/** What the environment's base interpreter says of a module of its standard library, or else why it says nothing. */
export function inspectModule(view: View, module: string): Inspection | string {
  const { program, library } = environmentOf(view);
  if (!program || !library) return "no Python interpreter outside the project was found to ask";
  if (HAS_SIDE_EFFECTS.test(module)) return "importing it has side effects";
  const key = [program, library, module].join("\n");
  const found = inspections.get(key) ?? ask(view, program, module);
  inspections.set(key, found);
  const isOther = typeof found !== "string" && view.real(found.library) !== view.real(library);
  return isOther ? `${program} has another standard library than the project's environment` : found;
}

/** Whether a module is compiled into the interpreter's own program. */
export function isInsideInterpreter(view: View, module: string): boolean {
  const found = inspectModule(view, "sys");
  return typeof found !== "string" && found.builtIn.includes(module);
}
