import { refuseIf } from "./refusal.js";

export const SIGNATURE = "c2lnbmVkIHRob3VnaHQ=";
const KEYWORDS = ["type", "description", "format", "enum", "nullable", "properties", "required", "items", "anyOf"];
const TYPES = ["string", "number", "integer", "boolean", "array", "object"];

export function checkSchema(schema, at = "parameters") {
  for (const key of Object.keys(schema)) refuseIf(!KEYWORDS.includes(key), `Unknown name "${key}" at '${at}'`);
  const { type, format, anyOf, items, properties = {}, required = [] } = schema;
  refuseIf(anyOf && Object.keys(schema).length > 1, `${at}: when using any_of, it must be the only field set`);
  refuseIf(!anyOf && !TYPES.includes(type), `${at}: schema didn't specify the schema type field`);
  refuseIf((type === "array") !== Boolean(items) || Array.isArray(items), `${at}.items: missing field`);
  refuseIf(format && !["enum", "date-time"].includes(format), `${at}.format: only 'enum' and 'date-time'`);
  refuseIf(schema.enum && type !== "string", `${at}.enum: only allowed for STRING type`);
  refuseIf(schema.enum?.includes(""), `${at}.enum: cannot be empty`);
  refuseIf(schema.properties && type !== "object", `${at}.properties: only allowed for OBJECT type`);
  for (const name of required) refuseIf(!(name in properties), `${at}.required: property is not defined`);
  for (const [name, inner] of Object.entries({ ...properties, ...anyOf, ...(items && { "[]": items }) }))
    checkSchema(inner, `${at}.${name}`);
}

export function checkTool({ parameters }) {
  if (!parameters) return;
  refuseIf(
    !Object.keys(parameters.properties ?? {}).length,
    "parameters.properties: should be non-empty for OBJECT type",
  );
  checkSchema(parameters);
}

export const checkSignature = (signature) =>
  refuseIf(signature !== SIGNATURE, "Function call is missing a thought_signature in functionCall parts.");

/** Calls its first tool twice at once. As with Gemini 3, only the first call of a turn is signed. */
export function gemini({ body }) {
  const tools = body.tools?.[0].functionDeclarations ?? [];
  for (const tool of tools) checkTool(tool);
  const parts = body.contents.flatMap((content) => content.parts);
  const result = parts.findLast((part) => part.functionResponse)?.functionResponse.response.content;
  if (result) checkSignature(parts.find((part) => part.functionCall).thoughtSignature);
  const functionCall = { name: tools[0]?.name, args: {} };
  const reply =
    tools.length && !result
      ? [{ functionCall, thoughtSignature: SIGNATURE }, { functionCall }]
      : [{ text: result ?? "OK" }];
  return {
    candidates: [{ content: { role: "model", parts: reply }, finishReason: "STOP" }],
    usageMetadata: {
      promptTokenCount: 1000,
      cachedContentTokenCount: 600,
      candidatesTokenCount: 4,
      thoughtsTokenCount: 6,
    },
  };
}
