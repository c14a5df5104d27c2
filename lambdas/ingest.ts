import { connect } from "../lib/adapters/mcp/connect.js";
import { connectModel } from "../lib/aws/handlers/models.js";
import { stepHandler } from "../lib/aws/handlers/step.js";
import { ingest } from "../lib/engine/ingest.js";

export const handler = stepHandler("ingest", ingest, { connect, connectModel });
