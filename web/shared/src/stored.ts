import { useSyncExternalStore } from "react";

/** A text in the browser's storage, which components can watch. Other tabs' changes count too. */
export interface Stored {
  get: () => string | null;
  set: (value: string | null) => void;
  watch: (onChange: () => void) => () => void;
}

export function stored(key: string, storage = localStorage): Stored {
  return {
    get: () => storage.getItem(key),
    set(value) {
      if (value === null) {
        storage.removeItem(key);
      } else {
        storage.setItem(key, value);
      }
      // A browser tells only the other tabs.
      dispatchEvent(new StorageEvent("storage", { key }));
    },
    watch(onChange) {
      addEventListener("storage", onChange);
      return () => {
        removeEventListener("storage", onChange);
      };
    },
  };
}

export function useStored(value: Stored): string | null {
  return useSyncExternalStore(value.watch, value.get);
}
