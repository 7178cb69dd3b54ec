import { Button, Stack, Text } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";
import { Link } from "react-router";

import { PageTitle } from "../../../shared/src/states";

export function NotFound({ what = "Page", children }: { what?: string; children?: ReactNode }): ReactElement {
  return (
    <Stack align="center" py={64} ta="center">
      <PageTitle>{`${what} not found`}</PageTitle>
      <Text c="dimmed">{children ?? "It may have moved, or the address may be mistyped."}</Text>
      <Button component={Link} to="/search">
        Browse the shop
      </Button>
    </Stack>
  );
}
