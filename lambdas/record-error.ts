import { recordErrorHandler } from "../lib/aws/handlers/step.js";

export const handler = recordErrorHandler();
