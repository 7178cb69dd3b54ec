// Connects the transport, which sees results outside React, to the components that use them.

import { useSyncExternalStore } from "react";

import { type Carried, carry, nothingCarried } from "./carried";
import type { Results } from "./results";

let carried = nothingCarried;
const listeners = new Set<() => void>();

export function recordResult(results: Results): void {
  carried = carry(carried, results);
  for (const listener of listeners) {
    listener();
  }
}

export function useCarried(): Carried {
  return useSyncExternalStore(subscribe, () => carried);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
