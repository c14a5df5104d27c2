// Writes the JSON Schemas that editors use. With --check, fails if they are out of date instead.
import { readFileSync, writeFileSync } from "node:fs";
import { z } from "zod";
import { profileSchema } from "../dist/lib/adapters/profile.js";
import { caseSchema } from "../dist/lib/cases/schema.js";
import { settingsSchema } from "../dist/lib/config/schema.js";

/** The reader takes one item where a list of plain values is expected, so an editor must too. */
function allowOneItem({ jsonSchema }) {
  const { type, items, description } = jsonSchema;
  if (type !== "array" || items?.type === "object" || !items?.type) return;
  const list = { ...jsonSchema };
  for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
  Object.assign(jsonSchema, { description, anyOf: [list, items] });
}

for (const [name, schema] of Object.entries({ case: caseSchema, profile: profileSchema, settings: settingsSchema })) {
  const path = `schemas/${name}.schema.json`;
  const text = `${JSON.stringify(z.toJSONSchema(schema, { io: "input", target: "draft-7", override: allowOneItem }), null, 2)}\n`;
  if (!process.argv.includes("--check")) writeFileSync(path, text);
  else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} is out of date; run: npm run schemas`);
    process.exitCode = 1;
  }
}
