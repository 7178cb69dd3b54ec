interface HasOptions {
  options: { name: string; value: string }[];
}

function valueOf(variant: HasOptions, name: string): string | undefined {
  return variant.options.find((option) => option.name === name)?.value;
}

/** Lists each option with its values, in the order in which the variants first have them. */
export function optionsOf(variants: HasOptions[]): Map<string, Set<string>> {
  const options = new Map<string, Set<string>>();
  for (const { name, value } of variants.flatMap((variant) => variant.options)) {
    options.set(name, (options.get(name) ?? new Set<string>()).add(value));
  }
  return options;
}

/** Returns the variant with this value that keeps the most of the current one's other values. */
export function withOption<V extends HasOptions>(variants: V[], current: V, name: string, value: string): V {
  const kept = (variant: V): number => current.options.filter((o) => valueOf(variant, o.name) === o.value).length;
  const candidates = variants.filter((variant) => valueOf(variant, name) === value);
  return candidates.toSorted((a, b) => kept(b) - kept(a))[0] ?? current;
}
