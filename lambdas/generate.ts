import { connectModel } from "../lib/aws/handlers/models.js";
import { stepHandler } from "../lib/aws/handlers/step.js";

export const handler = stepHandler("generate", { connectModel });
