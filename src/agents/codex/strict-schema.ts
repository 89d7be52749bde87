import { isObject, type JsonObject } from '../reader.ts';

/** What strict mode accepts everywhere. The engine's own validation still applies the keywords that are dropped. */
const KEPT = ['type', 'description', 'enum', '$ref'];

/** OpenAI's strict mode wants every property required and no other allowed, so an optional one becomes nullable. */
export function strictSchema(schema: JsonObject): JsonObject {
  const strict = Object.fromEntries(Object.entries(schema).filter(([key]) => KEPT.includes(key)));
  if ('const' in schema) strict.enum = [schema.const];
  if (isObject(schema.items)) strict.items = strictSchema(schema.items);
  const choices = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(choices)) strict.anyOf = choices.map(strictSchema);
  if (isObject(schema.definitions)) strict.definitions = mapSchemas(schema.definitions, strictSchema);
  if (isObject(schema.properties)) {
    const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
    strict.properties = mapSchemas(schema.properties, (property, name) =>
      required.includes(name) ? strictSchema(property) : { anyOf: [strictSchema(property), { type: 'null' }] },
    );
    strict.required = Object.keys(schema.properties);
    strict.additionalProperties = false;
  }
  return strict;
}

function mapSchemas(schemas: JsonObject, convert: (schema: JsonObject, name: string) => JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(schemas).map(([name, value]) => [name, convert(value as JsonObject, name)]));
}
