import { type Corpus, type Expect, optionsOf, type ScriptCall } from "../checks/corpus.js";
import type { Checks } from "../checks/script/index.js";
import type { Document } from "../contract/document.js";
import { OPERATION_NAMES, takesDocument } from "../contract/operations/index.js";
import { messageOf } from "../input/errors.js";
import { LIMITS } from "../input/limits.js";
import { suggest } from "../input/suggest.js";
import { mapTexts } from "../input/template.js";
import type { Path } from "../input/tidy.js";
import { expandQuestion } from "./expand-question.js";
import { checksOf } from "./own-checks.js";
import type { CaseDefinition, DocumentTemplate } from "./schema.js";
import { type CallTemplate, TEST_DOMAIN } from "./script-schema.js";
import { createValues, type Draw, type Values } from "./values.js";

/** A mistake in a case, with the place in its file. */
export class CaseMistake extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

function at<T>(path: Path, make: () => T): T {
  try {
    return make();
  } catch (error) {
    throw error instanceof CaseMistake ? error : new CaseMistake(path, messageOf(error));
  }
}

const positions = (count: number | undefined): (number | undefined)[] =>
  count === undefined ? [undefined] : Array.from({ length: count }, (_, i) => i + 1);

const total = (items: { count?: number }[]): number => items.reduce((sum, { count = 1 }) => sum + count, 0);

/** A label names one document, or all that one template made. */
type Labelled = Map<string, Document[]>;

/** What the steps of a script can refer to. */
interface Scope {
  values: Values;
  labelled: Labelled;
  checks: Checks;
}

function lookUp(labelled: Labelled, label: string): Document[] {
  const documents = labelled.get(label);
  if (!documents) throw new Error(`no document has the label "${label}"; ${suggest(label, labelled.keys())}`);
  return documents;
}

function lookUpOne(labelled: Labelled, label: string): Document {
  const [document, second] = lookUp(labelled, label);
  if (!document || second)
    throw new Error(`"${label}" names several documents; name one, as ${label}1 or ${label}{{n}}`);
  return document;
}

function sourceIdOf(template: DocumentTemplate, testId: string, values: Values, n: number | undefined): string {
  const { same_id_as: other, source_id: own } = template;
  if (other === undefined) return values.fill(own ?? `KB-{{RUN}}-${testId}-${template.id}${n ?? ""}`, n);
  if (own !== undefined) throw new Error('give "source_id" or "same_id_as", not both');
  return values.ids.get(`${other}${n ?? ""}`) ?? values.fill(`{{id.${other}}}`);
}

function expandDocuments(definition: CaseDefinition, values: Values, labelled: Labelled): Document[] {
  if (total(definition.documents) > LIMITS.documentsPerRep) {
    throw new CaseMistake(["documents"], `there are more documents than the limit of ${LIMITS.documentsPerRep}`);
  }
  const made = definition.documents.flatMap((template, index) =>
    positions(template.count).map((n) => ({
      template,
      n,
      label: `${template.id}${n ?? ""}`,
      path: ["documents", index],
    })),
  );
  // Ids come first, so that any document's text can name any other.
  for (const { template, n, label, path } of made) {
    if (values.ids.has(label)) throw new CaseMistake([...path, "id"], `the label "${label}" is used twice`);
    values.ids.set(
      label,
      at(path, () => sourceIdOf(template, definition.test_id, values, n)),
    );
  }
  return made.map(({ template, n, label, path }) => {
    const { tags, metadata } = template;
    const document: Document = {
      label,
      source_id: values.ids.get(label) ?? label,
      title: at([...path, "title"], () => values.fill(template.title ?? `Note ${label}`, n)),
      content: at([...path, "content"], () => values.fill(template.content, n)),
      version: template.version,
      ...(template.send_version === false && { send_version: false }),
      ...at(path, () =>
        mapTexts({ ...(tags && { tags }), ...(metadata && { metadata }) }, (text) => values.fill(text, n)),
      ),
      domain: template.domain ?? TEST_DOMAIN,
      stored: template.stored,
    };
    if (n === 1 && values.ids.has(template.id)) {
      throw new CaseMistake([...path, "id"], `the label "${template.id}" is used twice`);
    }
    labelled.set(label, [document]);
    if (n === 1) labelled.set(template.id, [document]);
    else if (n) labelled.get(template.id)?.push(document);
    return document;
  });
}

function expandExpect(template: Expect, fillIn: (text: string) => string, { labelled, checks }: Scope): Expect {
  function expand(name: string, wanted: unknown): unknown {
    if (checks[name]?.names !== "documents") return mapTexts(wanted, fillIn);
    if (!Array.isArray(wanted)) return lookUpOne(labelled, fillIn(`${wanted}`)).label;
    return wanted.flatMap((each) => lookUp(labelled, fillIn(each))).map((each) => each.label);
  }
  return Object.fromEntries(Object.entries(template).map(([name, wanted]) => [name, expand(name, wanted)]));
}

function expandCall(template: CallTemplate, path: Path, scope: Scope): ScriptCall[] {
  const { values, labelled } = scope;
  const operation = OPERATION_NAMES.find((each) => template[each] !== undefined) ?? "search";
  const { or_search, critical, dimension, process, delay_ms, [operation]: given } = template;
  return positions(template.count).map((n) => {
    const fillIn = (text: string): string => values.fill(text, n);
    const subject = at([...path, operation], () => (typeof given === "string" ? fillIn(given) : ""));
    const document = takesDocument(operation)
      ? at([...path, operation], () => lookUpOne(labelled, subject))
      : undefined;
    return {
      operation,
      subject: document?.label ?? subject,
      domain: template.domain ?? document?.domain ?? TEST_DOMAIN,
      ...at(path, () => mapTexts(optionsOf({ ...template, operation }), fillIn)),
      ...{ critical, dimension, ...(process && { process }), ...(delay_ms && { delay_ms }) },
      ...(or_search !== undefined && { or_search: at([...path, "or_search"], () => fillIn(or_search)) }),
      expect: at([...path, "expect"], () => expandExpect(template.expect ?? {}, fillIn, scope)),
    };
  });
}

/** The steps that make calls. A restart or a kill is noted on the call that follows it, or that it interrupts. */
function expandScript({ script }: CaseDefinition, scope: Scope): ScriptCall[][] {
  return script.flatMap((step, index) => {
    const path = ["script", index];
    const [before, next] = [script[index - 1], script[index + 1]];
    if (step.restart || step.kill) {
      if (next && !next.restart && !next.kill) return [];
      throw new CaseMistake(path, "a call has to follow, to see what the server has kept");
    }
    const steps = step.parallel
      ? [step.parallel.flatMap((call, i) => (call.kill ? [] : expandCall(call, [...path, "parallel", i], scope)))]
      : expandCall(step, path, scope).map((call) => [call]);
    const first = steps[0]?.[0] as ScriptCall;
    if (before?.restart || before?.kill) first.after = before.kill ? "kill" : "restart";
    if (step.parallel?.some(({ kill }) => kill)) first.killed = true;
    return steps;
  });
}

/** Makes one repetition's corpus from a case's templates. Throws a `CaseMistake` for a wrong placeholder or label. */
export function expandCase(definition: CaseDefinition, draw: Omit<Draw, "test_id">): Corpus {
  if (total(definition.script.flatMap((step) => step.parallel ?? [step])) > LIMITS.callsPerScript) {
    throw new CaseMistake(["script"], `the script makes more calls than the limit of ${LIMITS.callsPerScript}`);
  }
  const values = createValues({ ...draw, test_id: definition.test_id }, definition.vars);
  const labelled: Labelled = new Map();
  const documents = expandDocuments(definition, values, labelled);
  const questions = definition.questions.map((template, index) =>
    at(["questions", index], () =>
      expandQuestion(
        template,
        template.sources.flatMap((label) => lookUp(labelled, label)),
        values,
      ),
    ),
  );
  const script = expandScript(definition, { values, labelled, checks: checksOf(definition) });
  const told = definition.tell?.map((text, index) => at(["tell", index], () => values.fill(text)));
  return { origin: "template", tokens: values.tokens, documents, questions, script, ...(told && { told }) };
}
