import { Group, Progress, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";

import { Panel } from "./Panel";
import type { Report } from "./report";

const percent = new Intl.NumberFormat(undefined, { style: "percent", maximumFractionDigits: 1 });

export function Funnel({ steps: { viewed, addedToCart, purchased } }: { steps: Report["funnel"] }): ReactElement {
  const steps = { "Viewed a product": viewed, "Added to the cart": addedToCart, Purchased: purchased };
  return (
    <Panel
      title="From view to purchase"
      note="Visits of those who agreed to be counted, in any currency. Kept for 90 days."
      empty={viewed === 0 && "No visits were counted on these days."}
    >
      <Stack gap="lg" mt="md">
        {Object.entries(steps).map(([name, visits]) => (
          <div key={name}>
            <Group gap="xs" mb={6}>
              <Text size="sm" flex={1}>
                {name}
              </Text>
              <Text size="sm" fw={600}>
                {visits.toLocaleString()}
              </Text>
              <Text size="sm" c="dimmed" w={48} ta="right">
                {percent.format(visits / viewed)}
              </Text>
            </Group>
            <Progress aria-hidden value={(100 * visits) / viewed} size={36} radius="sm" color="souk.6" />
          </div>
        ))}
      </Stack>
    </Panel>
  );
}
