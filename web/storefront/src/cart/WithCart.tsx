import { Button, Stack } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import { Link } from "react-router";

import { Empty, Loaded, Loading, PageTitle, Problems } from "../../../shared/src/states";
import { useStored } from "../../../shared/src/stored";
import { dropPass } from "../storage";
import { type Cart, useCart } from "./useCart";

/** Shows a page about the cart if that holds anything, with what stands in the way of ordering it. */
export function WithCart({ title, children }: { title: string; children: (cart: Cart) => ReactNode }): ReactElement {
  const { cart, query } = useCart();
  const hasPass = useStored(dropPass) !== null;
  const isEmpty = cart === null || (cart?.lines.length === 0 && cart.unavailableLines.length === 0);
  // An unavailable line has a row of its own.
  const hidden = ["NOT_FOR_SALE", hasPass && "PASS_REQUIRED"];
  return (
    <Stack gap="lg">
      <PageTitle>{title}</PageTitle>
      {isEmpty ? (
        <Empty title="Your cart is empty">
          <Button component={Link} to="/search" mt="sm">
            Browse the shop
          </Button>
        </Empty>
      ) : (
        <Loaded query={query}>
          {() =>
            cart ? (
              <>
                <Problems color="yellow" of={cart.warnings.filter((warning) => !hidden.includes(warning.code))} />
                {children(cart)}
              </>
            ) : (
              <Loading />
            )
          }
        </Loaded>
      )}
    </Stack>
  );
}
