import { z } from "zod";
import { runHeaderSchema } from "../results/run-document.js";
import { caseSummarySchema, repRecordSchema } from "../store/records.js";
import { VERSION } from "../system/package.js";
import { errorSchema } from "./errors.js";
import { API_LIMITS } from "./limits.js";
import type { Operation } from "./operation.js";
import { artifactLinkSchema } from "./operations/artifacts.js";
import { apiSettingsSchema } from "./settings.js";

/** The schemas that a generated client should know by these names. Others are named for their operation. */
const NAMED: Record<string, z.ZodType> = {
  RunSettings: apiSettingsSchema,
  Run: runHeaderSchema,
  Rep: repRecordSchema,
  CaseSummary: caseSummarySchema,
  ArtifactLink: artifactLinkSchema,
  Error: errorSchema,
};

const uri = (id: string): string => `#/components/schemas/${id}`;

/** Zod writes the bounds of a safe integer, and closes every object; a reply may gain fields. */
const options: Pick<z.core.ToJSONSchemaParams, "override"> = {
  override({
    zodSchema: {
      _zod: { def },
    },
    jsonSchema,
  }) {
    if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    if (def.type === "object" && !def.catchall) delete jsonSchema.additionalProperties;
  },
};

function parameters(place: "path" | "query" | "header", shape: z.ZodRawShape = {}): object[] {
  return Object.entries(shape).map(([name, field]) => {
    const { $schema, description, ...schema } = z.toJSONSchema(field, options);
    return { name, in: place, required: place === "path", description, schema };
  });
}

/** The OpenAPI 3.1 document, from the schemas that check the requests and type the replies. */
export function openApiDocument(operations: Operation[]): object {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(NAMED)) registry.add(schema, { id });

  function contentOf(schema: z.ZodType, fallback: string): object {
    const id = registry.get(schema)?.id ?? fallback.replace(/^./, (first) => first.toUpperCase());
    registry.add(schema, { id });
    return { "application/json": { schema: { $ref: uri(id) } } };
  }

  const refusal = contentOf(errorSchema, "Error");
  const paths: Record<string, Record<string, object>> = {};
  for (const { id, method, path, summary, params, query, headers, body, reply, status = 200, others } of operations) {
    const meanings = Object.entries({
      400: "A field is malformed, or names something that the catalog does not hold.",
      ...(method === "POST" && { 413: `The body is past ${API_LIMITS.bodyBytes} bytes.` }),
      500: "A fault on the server; its log has the cause.",
      ...others,
    }).map(([code, description]) => [
      code,
      { description, content: Number(code) < 400 ? { "application/octet-stream": {} } : refusal },
    ]);
    paths[path] = {
      ...paths[path],
      [method.toLowerCase()]: {
        operationId: id,
        summary,
        parameters: [...parameters("path", params), ...parameters("query", query), ...parameters("header", headers)],
        ...(body && { requestBody: { required: false, content: contentOf(body, `${id}Request`) } }),
        responses: {
          [status]: { description: status === 202 ? "Accepted." : "Found.", content: contentOf(reply, `${id}Reply`) },
          ...Object.fromEntries(meanings),
        },
      },
    };
  }

  const schemas = Object.entries(z.toJSONSchema(registry, { ...options, uri }).schemas);
  return {
    openapi: "3.1.0",
    info: { title: "brainproof", version: VERSION, description: "Starts test runs and reads their results." },
    security: [{ sigv4: [] }, {}],
    paths,
    components: {
      schemas: Object.fromEntries(schemas.map(([id, { $schema, $id, ...schema }]) => [id, schema])),
      securitySchemes: {
        sigv4: {
          type: "apiKey",
          in: "header",
          name: "Authorization",
          description: "A deployment needs AWS Signature Version 4, for execute-api. `brainproof serve` needs nothing.",
          "x-amazon-apigateway-authtype": "awsSigv4",
        },
      },
    },
  };
}
