import { Badge } from "@mantine/core";
import type { ReactElement } from "react";

import type { PlaceFragment } from "../gql/graphql";

type Status = PlaceFragment["state"]["status"];

const looks: Record<Status, [label: string, color: string]> = {
  SCHEDULED: ["Coming soon", "blue"],
  OPEN: ["On sale now", "green"],
  ALL_HELD: ["All in carts", "yellow"],
  SOLD_OUT: ["Sold out", "gray"],
  ENDED: ["Ended", "gray"],
};

export function DropStatusBadge({ status }: { status: Status }): ReactElement {
  const [label, color] = looks[status];
  return (
    <Badge color={color} size="lg">
      {label}
    </Badge>
  );
}
