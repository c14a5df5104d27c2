import { isScalar, visit, Document as YamlDocument } from "yaml";
import { isHeldToState } from "../../cases/demands.js";
import type { Case } from "../../cases/schema.js";
import { TEST_DOMAIN } from "../../cases/script-schema.js";
import { documentOf, type ScriptCall } from "../../checks/corpus.js";
import type { Document } from "../../contract/document.js";
import { OPERATIONS, takesDocument } from "../../contract/operations/index.js";
import { mapTexts } from "../../input/template.js";
import { withEscapes } from "../../system/plain-text.js";
import { type Cut, mapCall } from "../tokens.js";
import { type Scenario, storesAtOnce } from "./scenario.js";

/** The repetition that a scenario was taken from. */
export interface Source {
  testCase: Case;
  /** What `{{RUN}}` stood for. */
  label: string;
  cut: Cut;
  /** Whether an id that is not the default one has to be kept. Default: if the case gives ids. */
  choosesIds?: boolean;
}

export const shrunkId = (testId: string): string => `${testId.replace(/-min$/, "").slice(0, 60)}-min`;

/** The reverse of filling a template: tokens become placeholders again, and nothing else can be read as one. */
function templateOf(text: string, { testCase: { test_id }, cut }: Source): string {
  const pieces = cut(text);
  return pieces
    .map(({ text: literal, placeholder }, index) => {
      if (placeholder) return `{{${placeholder}}}`;
      const escaped = literal.replaceAll("{{", '{{"{{"}}');
      // The default source ids have the case's id after the run's, and texts can name them.
      const [name, filter] = pieces[index - 1]?.placeholder?.split("|") ?? [];
      const cased = (id: string): string =>
        `-${filter === "lower" ? id.toLowerCase() : filter === "upper" ? id.toUpperCase() : id}-`;
      const old = cased(test_id);
      return name === "RUN" && escaped.startsWith(old) ? cased(shrunkId(test_id)) + escaped.slice(old.length) : escaped;
    })
    .join("");
}

function documentEntries(documents: Document[], source: Source): object[] {
  const { testCase, label: run } = source;
  // A case that gives an id of its own is skipped on a target that assigns them.
  const { choosesIds = testCase.documents.some(({ source_id }) => source_id !== undefined) } = source;
  const owners = new Map<string, string>();
  return documents.map(
    ({ label, source_id, title, content, version, send_version, tags, metadata, domain, stored }) => {
      const same_id_as = owners.get(source_id);
      if (!same_id_as) owners.set(source_id, label);
      const isOwn = choosesIds && !same_id_as && source_id !== `KB-${run}-${testCase.test_id}-${label}`;
      return {
        id: label,
        same_id_as,
        ...(isOwn && { source_id: templateOf(source_id, source) }),
        ...(title !== `Note ${label}` && { title: templateOf(title, source) }),
        content: templateOf(content, source),
        ...(version !== 1 && { version }),
        send_version,
        ...mapTexts({ tags, metadata }, (text) => templateOf(text, source)),
        ...(domain !== TEST_DOMAIN && { domain }),
        ...(!stored && { stored }),
      };
    },
  );
}

function callEntry(call: ScriptCall, scenario: Scenario, source: Source): object {
  const { operation, subject, domain, expect, after, killed, ...options } = mapCall(call, (text) =>
    templateOf(text, source),
  );
  const usual = takesDocument(operation) ? documentOf(scenario, subject).domain : TEST_DOMAIN;
  return {
    [operation]: OPERATIONS[operation].subject ? subject : true,
    ...(domain !== usual && { domain }),
    ...options,
    ...(Object.keys(expect).length > 0 && { expect }),
  };
}

/** A scenario as a case file in format 1.1. `more` adds to its metadata. */
export function caseText(scenario: Scenario, source: Source, more: Partial<Case> = {}): string {
  const { test_id, category, severity, promises, requires, unless, checks, own_server } = source.testCase;
  const critical_failures = [...new Set(scenario.script.flat().flatMap(({ critical }) => critical ?? []))];
  const lists = Object.entries({ promises, requires, unless, critical_failures }).filter(([, list]) => list.length);
  const file = new YamlDocument(
    {
      schema_version: "1.1",
      test_id: shrunkId(test_id),
      category,
      severity,
      repetitions: 1,
      ...more,
      ...Object.fromEntries(lists),
      ...(storesAtOnce(scenario) && { parallel_ingest: true }),
      ...(isHeldToState(source.testCase) && { expected_state: true }),
      own_server,
      checks,
      documents: documentEntries(scenario.documents, source),
      script: scenario.script.flatMap((calls) => {
        const { after, killed } = calls[0] ?? {};
        const entries = [
          ...calls.map((call) => callEntry(call, scenario, source)),
          ...(killed ? [{ kill: true }] : []),
        ];
        return [...(after ? [{ [after]: true }] : []), entries.length > 1 ? { parallel: entries } : entries[0]];
      }),
    },
    { aliasDuplicateObjects: false },
  );
  visit(file, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
  });
  // Only double quotes carry every character, and keep white space as it is.
  const style = { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", doubleQuotedAsJSON: true } as const;
  return withEscapes(file.toString({ ...style, lineWidth: 0, flowCollectionPadding: false }));
}
