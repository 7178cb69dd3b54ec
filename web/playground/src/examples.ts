import { getOperationAST, parse, valueFromASTUntyped } from "graphql";

/** An example as GraphiQL opens it. */
interface Example {
  /** The operation's name, which is also the tab's title. */
  name: string;
  query: string;
  variables: string;
}

const files = import.meta.glob<string>("../examples/*.graphql", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** The examples, in the order of the numbers that start their file names. */
export const examples: Example[] = Object.entries(files)
  .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
  .map(([path, query]) => readExample(path, query));

function readExample(path: string, query: string): Example {
  const operation = getOperationAST(parse(query));
  if (!operation?.name) {
    throw new Error(`${path} must hold exactly one named operation.`);
  }
  const variables: Record<string, unknown> = {};
  for (const { variable, defaultValue } of operation.variableDefinitions ?? []) {
    variables[variable.name.value] = defaultValue ? valueFromASTUntyped(defaultValue) : "";
  }
  return {
    name: operation.name.value,
    query,
    variables: JSON.stringify(variables, null, 2),
  };
}
