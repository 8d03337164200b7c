// The openai package's strict transform neither refuses nor changes an OpenAI schema.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { toStrictJsonSchema } from "openai/lib/transform";

const [directory, expected] = [process.argv[2], Number(process.argv[3])];
const files = readdirSync(directory).filter((name) => name.startsWith("openai"));

assert.throws(() => toStrictJsonSchema({ type: "string" }));

let unchanged = 0;
for (const name of files) {
  const text = readFileSync(join(directory, name), "utf8");
  try {
    assert.deepEqual(toStrictJsonSchema(JSON.parse(text)), JSON.parse(text));
    unchanged += 1;
  } catch (error) {
    console.log(`${name}: ${error.message}`);
  }
}

console.log(`openai left ${unchanged} of ${files.length} schemas unchanged; expected ${expected}`);
process.exitCode = unchanged === expected && files.length === expected ? 0 : 1;
