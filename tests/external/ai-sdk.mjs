// Hands each `JsonSchema` tool to the Vercel AI SDK, and sees what a mock model is offered.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { generateText, jsonSchema, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";

const [folder, expected] = process.argv.slice(2);
const definitions = readdirSync(folder).flatMap((card) => JSON.parse(readFileSync(`${folder}/${card}/tools.json`, "utf8")));
assert.equal(definitions.length, Number(expected));

const tools = Object.fromEntries(
  definitions.map(({ name, description, schema }) => [name, tool({ description, inputSchema: jsonSchema(structuredClone(schema)) })]),
);
const input = { url: "https://example.com" };
const model = new MockLanguageModelV4({
  doGenerate: {
    content: [{ type: "tool-call", toolCallId: "1", toolName: "kai_link", input: JSON.stringify(input) }],
    finishReason: { unified: "tool-calls", raw: "tool_calls" },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  },
});
const result = await generateText({ model, tools, prompt: "Show a link." });

const offered = model.doGenerateCalls[0].tools.map(({ name, description, inputSchema }) => ({ name, description, schema: inputSchema }));
assert.deepEqual(offered, definitions);
assert.deepEqual(result.toolCalls[0].input, input);
console.log(`The AI SDK took ${offered.length} tools unchanged.`);
