import { Checkbox, Group, Radio, Stack } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactElement } from "react";

import { formatMoney, isZero, words } from "../../../shared/src/format";
import { graphql } from "../gql";
import type { OrderLineQuantityInput, OrderRefundInput } from "../gql/graphql";
import { useChange, useIdempotencyKey } from "../ui/changes";
import { Form } from "../ui/Form";
import { DecimalInput, money } from "../ui/inputs";
import { Figures, Note } from "../ui/Page";
import { LinesInput } from "./LinesInput";
import { type Line, type Order, ticketName } from "./order";

const Refund = graphql(`
  mutation RefundOrder($input: OrderRefundInput!) {
    orderRefund(input: $input) {
      userErrors {
        code
        message
      }
    }
  }
`);

interface Values {
  what: "items" | "tickets" | "amount" | "all";
  lines: OrderLineQuantityInput[];
  ticketIds: string[];
  amount: string;
  shipping: boolean;
  returned: boolean;
  restock: boolean;
}

const blank: Values = {
  what: "items",
  lines: [],
  ticketIds: [],
  amount: "",
  shipping: false,
  returned: false,
  restock: false,
};

/** Null while nothing is chosen, because the API takes a refund that names nothing as one of everything. */
function refundOf(values: Values, currency: string): Partial<OrderRefundInput> | null {
  const { lines, ticketIds, returned, restock } = values;
  const amount = money(values.amount, currency);
  const shipping = values.shipping || undefined;
  switch (values.what) {
    case "items":
      return lines.length > 0 || shipping
        ? { lines: lines.length > 0 ? lines : undefined, shipping, amount, returned, restock }
        : null;
    case "tickets":
      return ticketIds.length > 0 ? { ticketIds, amount, restock } : null;
    case "amount":
      return amount && { amount };
    case "all":
      return { restock };
  }
}

function unrefunded(line: Line): number {
  return line.quantity - line.quantityRefunded;
}

export function RefundForm({ order }: { order: Order }): ReactElement {
  const form = useForm({ initialValues: blank });
  const refund = useChange(Refund);
  const { what } = form.values;
  const { total, shipping } = order.totals;
  const chosen = refundOf(form.values, total.currency);
  const input = { ...chosen, orderId: order.id, idempotencyKey: useIdempotencyKey() };
  const tickets = order.tickets.filter(({ status }) => status !== "VOID");
  const hasShipped = order.lines.some((line) => line.quantityShipped > 0);
  const hasPartlyShipped = order.lines.some((line) => line.quantityShipped > 0 && line.quantityUnshipped > 0);

  function checkbox(name: keyof Values, label: string): ReactElement {
    return <Checkbox label={label} {...form.getInputProps(name, { type: "checkbox" })} />;
  }

  return (
    <Form
      action={refund}
      onSubmit={() => refund.run({ input })}
      submit="Send refund"
      done="Refund recorded"
      disabled={!chosen}
      danger
    >
      <Figures of={{ Paid: formatMoney(total), "Left to refund": formatMoney(order.refundable) }} />
      <Radio.Group label="What to refund" {...form.getInputProps("what")}>
        <Group mt={6}>
          <Radio value="items" label="Items" />
          {tickets.length > 0 && <Radio value="tickets" label="Tickets" />}
          <Radio value="amount" label="An amount" />
          <Radio value="all" label={`All that remains (${formatMoney(order.refundable)})`} />
        </Group>
      </Radio.Group>
      {what === "items" && (
        <>
          <LinesInput
            label="Units"
            lines={order.lines.filter(unrefunded)}
            most={unrefunded}
            {...form.getInputProps("lines")}
          />
          {!isZero(shipping) &&
            checkbox("shipping", `Refund delivery now (${formatMoney(shipping)}), not with the last unit`)}
          {hasPartlyShipped && checkbox("returned", "These are units that had shipped")}
        </>
      )}
      {what === "tickets" && (
        <Checkbox.Group label="Tickets to void" {...form.getInputProps("ticketIds")}>
          <Stack gap="xs" mt={6}>
            {tickets.map((ticket) => (
              <Checkbox
                key={ticket.id}
                value={ticket.id}
                label={ticketName(ticket)}
                description={words(ticket.status)}
              />
            ))}
          </Stack>
        </Checkbox.Group>
      )}
      {what !== "all" && (
        <DecimalInput
          label="Amount"
          unit={total.currency}
          placeholder={what === "amount" ? undefined : "What was paid for them"}
          {...form.getInputProps("amount")}
        />
      )}
      {what !== "amount" && hasShipped && checkbox("restock", "Put shipped units back in stock")}
      <Note>The money goes back to the card first, then to credit. This cannot be undone.</Note>
    </Form>
  );
}
