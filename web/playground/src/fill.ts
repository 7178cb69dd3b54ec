import { applyEdits, modify, parse, type ParseError } from "jsonc-parser";

import type { Carried } from "./carried";
import { examples } from "./examples";

export type Values = Record<string, unknown>;

/** What to write into a tab's two JSON editors. */
export interface Filling {
  variables: Values;
  headers: Values;
}

const signInPosition = examples.findIndex(({ name }) => name === "SignIn");

/**
 * Selects what a tab should receive. An example gets the variables it declares. The session
 * goes to every tab but those up to sign-in, so that the purchase stays a guest's.
 */
export function fillingFor(title: string, carried: Carried): Filling {
  const example = examples.find(({ name }) => name === title);
  if (!example) {
    return { variables: {}, headers: carried.headers };
  }
  const declared = JSON.parse(example.variables) as Values;
  const variables = Object.entries(carried.variables).filter(([name]) => name in declared);
  return {
    variables: Object.fromEntries(variables),
    headers: examples.indexOf(example) > signInPosition ? carried.headers : {},
  };
}

/**
 * Writes into the JSON object in `text` those `values` that differ from `written`, the ones
 * it was given last time. So an edit by hand stays until a newer result replaces it.
 */
export function fill(text: string, values: Values, written: Values = {}): string {
  let filled = text;
  for (const [name, value] of Object.entries(values)) {
    if (value !== undefined && value !== written[name] && acceptsFields(filled)) {
      const formattingOptions = { insertSpaces: true, tabSize: 2 };
      filled = applyEdits(filled, modify(filled, [name], value, { formattingOptions }));
    }
  }
  return filled;
}

/** Is false for half-typed JSON, which an edit could garble. */
function acceptsFields(text: string): boolean {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowEmptyContent: true, allowTrailingComma: true });
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return errors.length === 0 && (value === undefined || isObject);
}
