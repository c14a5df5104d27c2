// Serves the reference brain with one of the reported faults on stdio: node serve.mjs FAULT FILE
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { openIndex } from "../../dist/lib/brain/document-index.js";
import { inject } from "../../dist/lib/brain/faults/fault.js";
import { brainServer } from "../../dist/lib/brain/server.js";
import { REPORTED_FAULTS } from "./reported-faults.mjs";

const [name, file] = process.argv.slice(2);
await brainServer(inject(REPORTED_FAULTS[name].inject, openIndex(file))).connect(new StdioServerTransport());
