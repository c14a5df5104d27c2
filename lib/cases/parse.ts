import { createHash } from "node:crypto";
import { basename, dirname, resolve } from "node:path";
import untildify from "untildify";
import { z } from "zod";
import type { Corpus } from "../checks/corpus.js";
import { CHECKS } from "../checks/script/index.js";
import { isFresh } from "../contract/document.js";
import { takesDocument } from "../contract/operations/index.js";
import { UsageError } from "../input/errors.js";
import { suggest } from "../input/suggest.js";
import { mapTexts, placeholdersIn } from "../input/template.js";
import { readTextFile } from "../input/text-file.js";
import { isRecord, looseKey } from "../input/tidy.js";
import { locatedAt, type YamlSource } from "../input/yaml-source.js";
import { isHeldToState } from "./demands.js";
import { CaseMistake, expandCase } from "./expand.js";
import { groundTruthFlaws } from "./ground-truth.js";
import { checksOf, loadCheck } from "./own-checks.js";
import { PROMPT_PLACEHOLDERS } from "./prompts.js";
import { type Case, type CaseDefinition, caseSchema, caseV10Schema } from "./schema.js";
import { stepSchemaWith } from "./script-schema.js";
import { RESERVED_NAMES } from "./values.js";

export type Warn = (warning: string) => void;

/** A case's own checks are loaded first, because they add to what its script may say. */
function readWithChecks(source: YamlSource): CaseDefinition {
  const named = source.parse(caseSchema.shape.checks, { at: ["checks"] });
  if (!named) return source.parse(caseSchema);
  const files = Object.entries(named).map(([name, path]) =>
    locatedAt(source, ["checks", name], () => {
      if (name in CHECKS) throw new UsageError(`"${name}" is built in; choose another name`);
      const file = resolve(dirname(source.name), untildify(path));
      loadCheck(file);
      return [name, file];
    }),
  );
  const checks = Object.fromEntries(files);
  return {
    ...source.parse(caseSchema.extend({ script: z.array(stepSchemaWith(checksOf({ checks }))).default([]) })),
    checks,
  };
}

function readDefinition(source: YamlSource, warn: Warn): CaseDefinition {
  if (!isRecord(source.value) || !Object.keys(source.value).some((key) => looseKey(key) === "schemaversion")) {
    throw new UsageError(`${source.locate([])}: this is not a case; a case starts with schema_version: "1.1"`);
  }
  const { schema_version } = source.parse(z.object({ schema_version: caseSchema.shape.schema_version }), { warn() {} });
  if (schema_version === "1.1") return readWithChecks(source);
  return caseSchema.parse(
    source.parse(caseV10Schema, { warn: (warning) => warn(`${warning}; format 1.0 ignores it`) }),
  );
}

function checkPrompts(definition: CaseDefinition, report: (mistake: CaseMistake) => void): void {
  for (const [key, known] of Object.entries(PROMPT_PLACEHOLDERS)) {
    for (const name of placeholdersIn(definition[key as keyof typeof PROMPT_PLACEHOLDERS] ?? "")) {
      if (!known.includes(name))
        report(new CaseMistake([key], `unknown placeholder {{${name}}}; ${suggest(name, known)}`));
    }
  }
}

function checkShape(definition: CaseDefinition): void {
  if (definition.tell && (!definition.questions.length || definition.setup_instructions))
    throw new CaseMistake(["tell"], '"tell" needs "questions", and cannot stand beside "setup_instructions"');
  if (!definition.script.length && !definition.questions.length && !definition.setup_instructions) {
    throw new CaseMistake([], 'the case does nothing; give it a "script", "questions" or "setup_instructions"');
  }
  const reserved = Object.keys(definition.vars).find((name) => RESERVED_NAMES.includes(name));
  if (reserved) throw new CaseMistake(["vars", reserved], `{{${reserved}}} is built in; choose another name`);
  definition.script.forEach((step, index) => {
    for (const { critical } of step.parallel ?? [step]) {
      if (critical === undefined || definition.critical_failures.includes(critical)) continue;
      throw new CaseMistake(["script", index, "critical"], `add "${critical}" to the case's critical_failures`);
    }
  });
}

/** Without a token of their own, repetitions would overwrite, deduplicate or find each other's documents. */
function checkCorpus(definition: CaseDefinition, corpus: Corpus, warn: (mistake: CaseMistake) => void): void {
  const templates = definition.documents.flatMap(({ count = 1 }, index) => Array<number>(count).fill(index));
  corpus.documents.forEach((document, index) => {
    for (const key of ["source_id", "content"] as const) {
      if (isFresh(document[key], corpus.tokens)) continue;
      throw new CaseMistake(
        ["documents", templates[index] ?? 0, key],
        `put {{canary}} in it, so that no two repetitions have the same ${key}`,
      );
    }
  });
  const untokened = corpus.told?.findIndex((text) => !isFresh(text, corpus.tokens)) ?? -1;
  if (untokened >= 0)
    throw new CaseMistake(["tell", untokened], "put {{canary}} in it, so that no two repetitions are told the same");
  const stale = corpus.script
    .flat()
    .find((call) => call.subject && !takesDocument(call.operation) && !isFresh(call.subject, corpus.tokens));
  if (stale && !definition.requires.includes("semantic")) {
    warn(
      new CaseMistake(["script"], `"${stale.subject}" has no {{canary}}, so other repetitions' documents can match it`),
    );
  }
  const expectsNothing = corpus.script.flat().every((call) => !Object.keys(call.expect).length);
  if (corpus.script.length && expectsNothing && !isHeldToState(definition)) {
    warn(new CaseMistake(["script"], 'no step has an "expect", so the script checks only that no call is refused'));
  }
  const [flaw] = groundTruthFlaws(corpus);
  if (!flaw) return;
  const path =
    flaw.question === undefined ? ["documents", templates[flaw.document ?? 0] ?? 0] : ["questions", flaw.question];
  throw new CaseMistake(path, flaw.message);
}

function countsOf(definition: CaseDefinition, corpus: Corpus): Pick<Case, "num_documents" | "num_questions"> {
  const count = (key: "num_documents" | "num_questions", templated: number): number => {
    const stated = definition[key];
    if (stated === undefined && definition.setup_instructions && templated === 0) {
      throw new CaseMistake(["setup_instructions"], `add "${key}", so that the generator's reply can be checked`);
    }
    if (stated !== undefined && stated !== templated && !definition.setup_instructions) {
      throw new CaseMistake([key], `the case has ${templated}; correct "${key}" or leave it out`);
    }
    return stated ?? templated;
  };
  return {
    num_documents: count("num_documents", corpus.documents.filter((document) => document.stored).length),
    num_questions: count("num_questions", corpus.questions.length),
  };
}

function hashOf(definition: CaseDefinition): string {
  const { title, about, tags, severity, category, promises, repetitions, default_set, flaky, ...behaviour } =
    definition;
  // What a check does counts, and not where its file lies.
  const checks = mapTexts(behaviour.checks, readTextFile);
  return createHash("sha256")
    .update(JSON.stringify({ ...behaviour, checks }))
    .digest("hex")
    .slice(0, 16);
}

/** A script is not changed by what only an agent's answer is held to, so its baselines still hold. */
function hashesOf(definition: CaseDefinition): Pick<Case, "hash" | "model_hash"> {
  const questions = definition.questions.map(({ short_answer, must_not_say, must_call, ...rest }) => rest);
  const [hash, model_hash] = [hashOf({ ...definition, questions }), hashOf(definition)];
  return { hash, ...(model_hash !== hash && { model_hash }) };
}

/** A sample repetition, for checking a case and for seeing what it needs. */
export const sampleCorpus = (definition: CaseDefinition): Corpus =>
  expandCase(definition, { run_id: "20260101T000000Z-abcd", rep: 1, seed: "sample" });

/** Reads one case, and tries its templates so that a mistake shows before anything runs. */
export function parseCase(source: YamlSource, warn: Warn = () => {}): Case {
  const definition = readDefinition(source, warn);
  const located = (mistake: CaseMistake): string => `${source.locate(mistake.path)}: ${mistake.message}`;
  try {
    checkPrompts(definition, (mistake) => {
      if (definition.schema_version !== "1.0") throw mistake;
      warn(located(mistake));
    });
    checkShape(definition);
    const corpus = sampleCorpus(definition);
    checkCorpus(definition, corpus, (mistake) => warn(located(mistake)));
    const counts = countsOf(definition, corpus);
    return { ...definition, ...counts, file: basename(source.name), yaml: source.text, ...hashesOf(definition) };
  } catch (error) {
    throw error instanceof CaseMistake ? new UsageError(located(error)) : error;
  }
}
