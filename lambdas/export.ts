import { exportOf } from "../lib/aws/exports/deployed.js";
import { startTableExport } from "../lib/aws/exports/start.js";
import { handling, variable } from "../lib/aws/handlers/handler.js";

const request = exportOf(variable("BRAINPROOF_TABLE_ARN"), variable("BRAINPROOF_BUCKET"));

export const handler = handling("export", () => startTableExport(request));
