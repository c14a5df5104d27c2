import { connectModel } from "../lib/aws/handlers/models.js";
import { stepHandler } from "../lib/aws/handlers/step.js";
import { generate } from "../lib/engine/generate.js";

export const handler = stepHandler("generate", generate, { connectModel });
