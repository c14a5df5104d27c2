import { scheduleHandler } from "../lib/aws/handlers/schedule.js";

export const handler = scheduleHandler();
