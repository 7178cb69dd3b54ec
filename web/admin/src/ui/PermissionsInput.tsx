import { Checkbox, Stack } from "@mantine/core";
import type { ReactElement } from "react";

import { words } from "../../../shared/src/format";
import type { Permission } from "../gql/graphql";
import type { InputProps } from "./inputs";

const meanings: Record<Permission, string> = {
  ADMIN: "Everything, with permissions and partners",
  CATALOG: "Products, stock, imports, reviews and synonyms",
  PRICING: "Discounts, drops, links, tax and shipping",
  TICKETS: "Check tickets in",
  ORDERS: "Read and ship orders, and check tickets in",
  REFUNDS: "All of Orders, and refund or cancel paid ones",
  CUSTOMERS: "Read, export and erase customers",
  CREDIT: "All of Customers, with store credit and gift cards",
  ANALYTICS: "Revenue and the other reports",
};

export function PermissionsInput({ without, ...props }: InputProps<string[]> & { without?: Permission }): ReactElement {
  return (
    <Checkbox.Group {...props}>
      <Stack gap="xs" mt="xs">
        {Object.entries(meanings)
          .filter(([permission]) => permission !== without)
          .map(([permission, meaning]) => (
            <Checkbox key={permission} value={permission} label={words(permission)} description={meaning} />
          ))}
      </Stack>
    </Checkbox.Group>
  );
}
