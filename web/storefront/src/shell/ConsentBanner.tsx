import { Button, Container, Group, Paper, Text } from "@mantine/core";
import type { ReactElement } from "react";

import { useStored } from "../../../shared/src/stored";
import { consent } from "../storage";
import { hasOptedOut } from "../tracking";

export function ConsentBanner(): ReactElement | null {
  if (useStored(consent) !== null || hasOptedOut) {
    return null;
  }
  return (
    <Paper
      component="section"
      aria-label="Privacy"
      pos="sticky"
      bottom={0}
      radius={0}
      py="sm"
      withBorder
      style={{ zIndex: 100 }}
    >
      <Container size="xl">
        <Group justify="space-between" gap="xs">
          <Text size="sm">
            May we count what you view and search for, under a random id? It helps us to improve the shop.
          </Text>
          <Group gap="xs">
            <Button
              variant="default"
              onClick={() => {
                consent.set("no");
              }}
            >
              No, thanks
            </Button>
            <Button
              variant="default"
              onClick={() => {
                consent.set(crypto.randomUUID());
              }}
            >
              Allow
            </Button>
          </Group>
        </Group>
      </Container>
    </Paper>
  );
}
