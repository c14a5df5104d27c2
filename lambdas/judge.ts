import { connectModel } from "../lib/aws/handlers/models.js";
import { stepHandler } from "../lib/aws/handlers/step.js";
import { judge } from "../lib/engine/judge.js";

export const handler = stepHandler("judge", judge, { connectModel });
