import type { Ajv, ValidateFunction } from "ajv";

type Schema = Record<string, unknown>;

const lenient = {
  strict: false,
  validateSchema: false,
  validateFormats: false,
  addUsedSchema: false,
  allErrors: true,
  logger: false,
} as const;

/** Ajv is loaded at its first use. A schema that it cannot compile forbids nothing. */
function compiler(options: { coerceTypes: boolean }): (schema: Schema) => Promise<ValidateFunction> {
  const compiled = new WeakMap<Schema, ValidateFunction>();
  let ajv: Promise<Ajv> | undefined;
  return async (schema) => {
    // Ajv is CommonJS: in a Lambda bundle, only its default export survives a dynamic import.
    ajv ??= import("ajv").then(({ default: { Ajv } }) => new Ajv({ ...lenient, ...options }));
    const instance = await ajv;
    try {
      if (!compiled.has(schema)) compiled.set(schema, instance.compile(schema));
    } catch {
      compiled.set(schema, instance.compile(true));
    }
    return compiled.get(schema) as ValidateFunction;
  };
}

const validating = compiler({ coerceTypes: false });
const coercing = compiler({ coerceTypes: true });

export const fitsSchema = async (value: object, schema: Schema): Promise<boolean> => (await validating(schema))(value);

/** A copy of `value` with the types that `schema` asks for, such as 7 for "7". */
export async function coerceToSchema<T extends object>(value: T, schema: Schema): Promise<T> {
  const copy = structuredClone(value);
  (await coercing(schema))(copy);
  return copy;
}
