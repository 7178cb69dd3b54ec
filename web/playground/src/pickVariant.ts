import type { Facet, SearchResult, Variant } from "./results";

/**
 * Picks the first variant that can be bought and has the options searched for.
 * A search finds products, and a product lists its other colors too.
 */
export function pickVariant(search: SearchResult): Variant | undefined {
  const facets = search.facets ?? [];
  return search.nodes
    ?.flatMap((product) => product.variants?.nodes ?? [])
    .find((variant) => isInStock(variant) && facets.every((facet) => fits(variant, facet)));
}

function isInStock({ quantityAvailable }: Variant): boolean {
  // Stock that is not tracked never runs out.
  return (quantityAvailable ?? Infinity) > 0;
}

function fits(variant: Variant, facet: Facet): boolean {
  const selected = facet.values?.filter((value) => value.selected) ?? [];
  const option = variant.options?.find(({ name }) => sameText(name, facet.key));
  if (!option || selected.length === 0) {
    return true;
  }
  return selected.some(({ value }) => sameText(value, option.value));
}

function sameText(a: string | undefined, b: string | undefined): boolean {
  return a?.toLowerCase() === b?.toLowerCase();
}
