/** What the format's JSON Schema says of a place in a text that is being typed. */

import { isMap, isPair, isSeq, parseDocument, visit, type YAMLMap } from "yaml";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  if?: Schema;
  then?: Schema;
  definitions?: Record<string, Schema>;
}

/** A key or a value in a sequence. */
export interface Place {
  isKey: boolean;
  /** The keys that lead to it, outermost first. */
  keys: string[];
  /** The maps around it, outermost first. */
  maps: YAMLMap[];
  /** Every alternative that the schema has for the value, or for the map that the key is in. */
  schemas: Schema[];
}

const MARK = "__here__";

/** The place of the word at `from..to`, which may be empty. */
export function placeAt(root: Schema, text: string, from: number, to: number): Place | undefined {
  const before = text.slice(text.lastIndexOf("\n", from - 1) + 1, from);
  if (/(^|\s)#/.test(before)) return undefined;
  // Half a key is not YAML yet, so it is given a colon and a value.
  const innermost = before
    .replace(/\[[^[\]]*\]|\{[^{}]*\}/g, "")
    .match(/[[{]/g)
    ?.at(-1);
  const startsEntry = /^\s*(- +)*$/.test(before) || (innermost === "{" && /[{,]\s*$/.test(before));
  const after = text.slice(to);
  const needsComma = innermost === "{" && /^ *[^\s,}]/.test(after);
  const filling = startsEntry && !/^ *:/.test(after) ? `${MARK}: 0${needsComma ? "," : ""}` : MARK;
  const document = parseDocument(text.slice(0, from) + filling + after, { uniqueKeys: false });

  let place: Place | undefined;
  visit(document, {
    Scalar(side, { value }, ancestors) {
      if (typeof value !== "string" || !value.includes(MARK)) return undefined;
      const found: Place = { isKey: side === "key", keys: [], maps: [], schemas: [root] };
      for (const node of found.isKey ? ancestors.slice(0, -1) : ancestors) {
        if (isMap(node)) {
          found.maps.push(node);
          found.schemas = found.schemas.flatMap((schema) => alternatives(root, schema, node));
        } else if (isSeq(node)) {
          found.schemas = found.schemas
            .flatMap((schema) => alternatives(root, schema))
            .flatMap(({ items }) => items ?? []);
        } else if (isPair(node)) {
          const key = String(node.key);
          found.keys.push(key);
          found.schemas = found.schemas.flatMap(
            ({ properties = {}, additionalProperties: other }) =>
              Object.hasOwn(properties, key)
                ? properties[key]
                : typeof other === "object"
                  ? other
                  : [],
          );
        }
      }
      if (!found.isKey)
        found.schemas = found.schemas.flatMap((schema) => alternatives(root, schema));
      place = found;
      return visit.BREAK;
    },
  });
  return place;
}

/** A schema and all that it refers to or offers, with the branches that `map`'s `type` selects. */
export function alternatives(root: Schema, schema: Schema, map?: YAMLMap): Schema[] {
  const { $ref, anyOf = [], oneOf = [], allOf = [], then } = schema;
  const referred = $ref && root.definitions?.[$ref.slice($ref.lastIndexOf("/") + 1)];
  const holds = map && schema.if?.properties?.type.const === map.get("type");
  const inner = [
    ...(referred ? [referred] : []),
    ...anyOf,
    ...oneOf,
    ...allOf,
    ...(then && holds ? [then] : []),
  ];
  return [schema, ...inner.flatMap((part) => alternatives(root, part, map))];
}

/** The keys that a map may have, each with what it means. */
export function keysOf(root: Schema, { schemas }: Place): Map<string, string | undefined> {
  const keys = new Map<string, string | undefined>();
  for (const [key, schema] of schemas.flatMap(({ properties = {} }) =>
    Object.entries(properties),
  )) {
    const described = alternatives(root, schema).find(({ description }) => description);
    if (key !== "$schema") keys.set(key, keys.get(key) ?? described?.description);
  }
  return keys;
}
