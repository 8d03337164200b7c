// Holds messages to the official schemas. The run script says so when it does not have them.
import { readFileSync } from 'node:fs';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

const data = process.env.KITN_CONFORMANCE_DATA;
const read = (folder) => (data ? JSON.parse(readFileSync(`${data}/protocols/${folder}/schema.json`)) : { $defs: {} });
const ajv = addFormats(new Ajv({ strict: false }));

const APPS = read('mcp-apps').$defs;
const MCP = Object.fromEntries(['2025-11-25', '2026-07-28'].map((version) => [version, read(`mcp/${version}`)]));
for (const [version, schema] of Object.entries(MCP)) ajv.addSchema(schema, version);

const named = (definitions, method) => Object.keys(definitions).find((name) => definitions[name].properties?.method?.const === method);

function faults(name, compile, value) {
  if (!data) return [];
  const validate = name && compile();
  if (!validate) return [`no schema for ${JSON.stringify(value)}`];
  return validate(value) ? [] : [`${name}: ${ajv.errorsText(validate.errors)}`];
}

// Each of these is a document of its own.
export const appFaults = (name, value) => faults(name, () => APPS[name] && ajv.compile(APPS[name]), value);
const mcpFaults = (version, name, value) => faults(name, () => ajv.getSchema(`${version}#/$defs/${name}`), value);

/** The faults of one message. `method` is its own, or that of the request that it replies to. */
export function messageFaults(version, method, message) {
  const { params, result, error } = message;
  if (error) return mcpFaults(version, 'JSONRPCErrorResponse', message);
  if (method.startsWith('ui/')) {
    const name = named(APPS, method);
    if (!result) return appFaults(name, params ? { method, params } : { method });
    if (method === 'ui/update-model-context') return mcpFaults(version, 'EmptyResult', result);
    return appFaults(name?.replace(/Request$/, 'Result'), result);
  }
  const name = named(MCP[version].$defs, method);
  if (!result) return mcpFaults(version, name, message);
  if (result.resultType === 'input_required') return mcpFaults(version, 'InputRequiredResult', result);
  return mcpFaults(version, method === 'ping' ? 'EmptyResult' : name?.replace(/Request$/, 'Result'), result);
}

/** Gives a function that takes each message of one connection, with the side that sent it. */
export function checker(version, found) {
  const methods = new Map();
  return (isFromServer, message) => {
    if (message.method) methods.set(`${isFromServer} ${message.id}`, message.method);
    found.push(...messageFaults(version, message.method ?? methods.get(`${!isFromServer} ${message.id}`), message));
  };
}
