import { summarizeHandler } from "../lib/aws/handlers/summarize.js";

export const handler = summarizeHandler();
