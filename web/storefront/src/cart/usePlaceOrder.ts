import { useNavigate } from "react-router";

import { type Problem, useAction } from "../../../shared/src/useAction";
import { heldPass } from "../drop/pass";
import { graphql } from "../gql";
import { cartId, dropPass, orderToken, session, via } from "../storage";
import type { Cart } from "./useCart";

const PlaceOrder = graphql(`
  mutation PlaceOrder($input: CheckoutCompleteInput!) {
    checkoutComplete(input: $input) {
      order {
        id
      }
      orderToken
      userErrors {
        code
        message
      }
    }
  }
`);

interface Placing {
  /** Goes to the order's page, or resolves to false. */
  place: (cart: Cart) => Promise<boolean>;
  busy: boolean;
  problems: Problem[];
}

/** A cart's id is its order's idempotency key: placing it again finds the same order. */
export function usePlaceOrder(): Placing {
  const [navigate, { run, busy, problems }] = [useNavigate(), useAction(PlaceOrder)];

  async function place(cart: Cart): Promise<boolean> {
    const { amount, currency } = cart.totals.total;
    const placed = await run({
      input: { cartId: cart.id, expectedTotal: { amount, currency }, dropPass: heldPass()?.pass },
    });
    if (!placed?.order) {
      return false;
    }
    // A customer's session opens their orders, and nothing should once it has ended.
    if (!session.get()) {
      orderToken(placed.order.id).set(placed.orderToken ?? null);
    }
    await navigate(`/orders/${placed.order.id}`, { replace: true });
    for (const spent of [cartId, dropPass, via]) {
      spent.set(null);
    }
    return true;
  }
  return { place, busy, problems };
}
