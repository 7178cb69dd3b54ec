import { useThrottledCallback } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { type AnyVariables, type TypedDocumentNode, useSubscription } from "urql";

import { type Action, useAction } from "../../../shared/src/useAction";

const changes = new EventTarget();

/** Has every query on screen read again. A page has few, so this is simpler than knowing what a change touches. */
function refresh(): void {
  changes.dispatchEvent(new Event("change"));
}

export function onRefresh(listener: () => void): () => void {
  changes.addEventListener("change", listener);
  return () => {
    changes.removeEventListener("change", listener);
  };
}

/** A mutation that refreshes the page. A refused one does too, as it often means that the page was out of date. */
export function useChange<Data extends object, Variables extends AnyVariables>(
  mutation: TypedDocumentNode<Data, Variables>,
): Action<Data, Variables> {
  const action = useAction(mutation);
  return { ...action, run: (variables) => action.run(variables).finally(refresh) };
}

/** Refreshes the page at a subscription's events, at most once a second. Returns false if it was refused. */
export function useLive<Data, Variables extends AnyVariables>(
  query: TypedDocumentNode<Data, Variables>,
  variables: Variables,
): boolean {
  const [{ data, error }] = useSubscription<Data>({ query, variables });
  const refreshSoon = useThrottledCallback(refresh, 1000);
  useEffect(() => {
    if (data) {
      refreshSoon();
    }
  }, [data, refreshSoon]);
  return !error;
}

/** One key for as long as a form is open, so that sending it again after a lost answer does nothing twice. */
export function useIdempotencyKey(): string {
  // randomUUID is missing from pages on plain HTTP.
  const [key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join("-"));
  return key;
}

/** Keeps the fields that the user has changed, so that saving undoes no colleague's edit of the others. */
export function editedOf<Input extends object>(
  input: Input,
  form: { isDirty: (field: string) => boolean },
): Partial<Input> {
  return Object.fromEntries(Object.entries(input).filter(([field]) => form.isDirty(field))) as Partial<Input>;
}
