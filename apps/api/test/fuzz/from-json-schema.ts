import fc from 'fast-check';

/** Text that has broken servers before. */
const AWKWARD = {
  characters: ['', ' ', '\0', 'a\0b', '\ud800', 'é😀', 'x'.repeat(300)],
  syntax: ['\r\nX-Injected: 1', '..', '%', "'; --", '"', '\\', '<b>', '$(id)'],
  properties: ['__proto__', 'constructor', 'toString', 'length'],
  numbers: ['-1', '0', '1e99', '99999999999', 'NaN'],
};
const awkwardText = fc.constantFrom(...Object.values(AWKWARD).flat());

const awkwardNumber = fc.constantFrom(-1, 0, 0.5, 2 ** 31, 2 ** 53 - 1, -(2 ** 53), 1e308);
const junk = fc.oneof(awkwardText, awkwardNumber, fc.constantFrom(null, true, [], {}, [[]], [null]));

/**
 * Values that mostly fit an OpenAPI schema, so that they get past validation, with a wrong one here and there.
 * `hints` gives, by field name, the values that mean something to the server.
 */
export function fromJsonSchema(document, hints: Record<string, unknown[]>) {
  const named = new Map();
  const words = fc.constantFrom(
    ...Object.values(hints)
      .flat()
      .filter((word) => typeof word === 'string'),
  );
  const mostly = (usual, rare, weight = 40) => fc.oneof({ arbitrary: usual, weight }, rare);

  const text = (field) =>
    mostly(hints[field] ? fc.constantFrom(...hints[field]) : words, fc.oneof(words, awkwardText), 8);

  function fitting(schema, field, depth) {
    if (depth > 8) return fc.constant(null);
    if (schema.$ref) {
      const key = `${schema.$ref} ${field} ${depth}`;
      const target = document.components.schemas[schema.$ref.split('/').at(-1)];
      if (!named.has(key)) named.set(key, fitting(target, field, depth));
      return named.get(key);
    }
    const branches = schema.oneOf ?? schema.anyOf ?? schema.allOf;
    if (branches) return fc.oneof(...branches.map((branch) => fitting(branch, field, depth)));
    if (schema.enum) return fc.constantFrom(...schema.enum);
    switch (schema.type) {
      case 'string':
        return schema.format === 'date-time'
          ? fc.date({ noInvalidDate: true }).map((date) => date.toISOString())
          : text(field);
      case 'integer':
      case 'number':
        return mostly(fc.integer({ min: 1, max: 4 }), awkwardNumber, 4);
      case 'boolean':
        return fc.boolean();
      case 'array':
        return fc.array(anyFor(schema.items ?? {}, field, depth + 1), {
          minLength: schema.minItems,
          maxLength: Math.max(2, schema.minItems ?? 0),
        });
      case 'object':
        return object(schema, field, depth + 1);
      default:
        return junk;
    }
  }

  function object({ properties, required = [], additionalProperties }, field, depth) {
    if (!properties)
      return fc.dictionary(text(field), anyFor(additionalProperties || {}, 'value', depth), { maxKeys: 3 });
    const member = ([name, schema]) => {
      const value = anyFor(schema, name, depth);
      return [name, required.includes(name) ? value : fc.option(value, { nil: undefined, freq: 2 })];
    };
    return fc.record(Object.fromEntries(Object.entries(properties).map(member)));
  }

  const anyFor = (schema, field, depth = 0) => mostly(fitting(schema, field, depth), junk);
  return anyFor;
}
