import { Grid, Paper, Text } from "@mantine/core";
import type { ReactElement } from "react";

import { formatMoney } from "../../../shared/src/format";
import type { Report } from "./report";

export function Figures({ total: { orders, revenue, averageOrderValue } }: { total: Report["total"] }): ReactElement {
  const figures = {
    "Net revenue": formatMoney(revenue.net),
    "Gross revenue": formatMoney(revenue.gross),
    Refunds: formatMoney(revenue.refunds),
    Orders: orders.toLocaleString(),
    "Average order": averageOrderValue ? formatMoney(averageOrderValue) : "None",
  };
  return (
    <Grid columns={10}>
      {Object.entries(figures).map(([name, figure], i) => (
        <Grid.Col key={name} span={{ base: i === 0 ? 10 : 5, lg: 2 }}>
          <Paper component="dl" withBorder p="md" m={0} h="100%">
            <Text component="dt" size="sm" c="dimmed">
              {name}
            </Text>
            <Text component="dd" fz={{ base: i === 0 ? 28 : 18, lg: 22 }} fw={650} style={{ overflowWrap: "anywhere" }}>
              {figure}
            </Text>
          </Paper>
        </Grid.Col>
      ))}
    </Grid>
  );
}
