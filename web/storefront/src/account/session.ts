import { notifications } from "@mantine/notifications";
import { useLocation, useNavigate } from "react-router";

import { sentence } from "../../../shared/src/format";
import { useStored } from "../../../shared/src/stored";
import { graphql } from "../gql";
import type { SessionFragment } from "../gql/graphql";
import { cartId, consent, dropPass, session } from "../storage";

graphql(`
  fragment Session on SessionPayload {
    token
    user {
      cart {
        id
      }
    }
    warnings {
      code
      message
    }
    userErrors {
      code
      message
    }
  }
`);

/** The sign-in page, which then leads back to this one. */
export function useSignInPath(): string {
  const { pathname, search, hash } = useLocation();
  // After the #, because the way back may hold a mailed token.
  return `/sign-in#${new URLSearchParams({ next: pathname + search + hash }).toString()}`;
}

/** Wraps what only a customer can do, so that it sends a guest to sign in. */
export function useSignedIn(): (work: () => unknown) => () => void {
  const [isGuest, navigate, path] = [useStored(session) === null, useNavigate(), useSignInPath()];
  return (work) => () => {
    if (isGuest) {
      void navigate(path);
    } else {
      work();
    }
  };
}

/** Returns a function that starts the session of an accepted sign-in, and goes on. */
export function useStartSession(): (payload: SessionFragment | null) => Promise<void> {
  const navigate = useNavigate();
  const next = new URLSearchParams(useLocation().hash.slice(1)).get("next") ?? "";
  return async (payload) => {
    if (!payload?.token) {
      return;
    }
    session.set(payload.token);
    cartId.set(payload.user?.cart?.id ?? cartId.get());
    // A cart that has expired is no news.
    for (const { message } of payload.warnings.filter(({ code }) => code !== "NOT_FOUND")) {
      notifications.show({ title: "Check your cart", message: sentence(message), color: "yellow", autoClose: false });
    }
    await navigate(/^\/\w/.test(next) ? next : "/account", { replace: true });
  };
}

/** Leaves nothing of the customer in the browser. */
export function forgetCustomer(): void {
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith("souk.order."))) {
    localStorage.removeItem(key);
  }
  for (const value of [cartId, dropPass, consent, session]) {
    value.set(null);
  }
}
