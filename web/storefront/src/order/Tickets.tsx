import { Badge, Image, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactElement } from "react";

import { words } from "../../../shared/src/format";
import { graphql } from "../gql";
import type { TicketFragment } from "../gql/graphql";

graphql(`
  fragment Ticket on Ticket {
    id
    code
    qrCode
    name
    seat
    status
  }
`);

export function Tickets({ tickets }: { tickets: TicketFragment[] }): ReactElement {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      {tickets.map((ticket) => (
        <Paper component="article" key={ticket.id} withBorder p="md">
          <Stack align="center" gap={6} ta="center">
            <Text fw={600}>{ticket.name}</Text>
            {ticket.seat && <Text size="xl">Seat {ticket.seat}</Text>}
            <Image
              src={ticket.qrCode}
              alt="The ticket's QR code"
              w={200}
              h={200}
              opacity={ticket.status === "VALID" ? 1 : 0.15}
            />
            <Text ff="monospace" size="xs">
              {ticket.code}
            </Text>
            <Badge color={ticket.status === "VALID" ? "souk" : "gray"}>{words(ticket.status)}</Badge>
          </Stack>
        </Paper>
      ))}
    </SimpleGrid>
  );
}
