import { announceHandler } from "../lib/aws/handlers/announce.js";

export const handler = announceHandler();
