// Lists and calls tools with the official TypeScript client. A plan comes on stdin; a record goes to stdout.
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { server, calls } = JSON.parse(readFileSync(0, "utf8"));
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ ...server, env: process.env }));
try {
  const { tools } = await client.listTools();
  const results = {};
  for (const [name, parameters] of calls) {
    results[name] = await client.callTool({ name, arguments: parameters }, { timeout: 200_000 });
  }
  console.log(JSON.stringify({ tools, results }));
} finally {
  await client.close();
}
