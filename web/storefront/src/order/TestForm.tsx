import { Alert, Radio, Stack } from "@mantine/core";
import { type ReactElement, useState } from "react";

import { payWithTestCard } from "../../../shared/src/testCard";
import { PayForm, type PaymentProps } from "./PayForm";

/** Takes the place of Stripe's form in a shop whose payments go to the stand-in. */
export function TestForm({ payment, label }: PaymentProps): ReactElement {
  const [card, setCard] = useState("pm_card_visa");
  return (
    <PayForm label={label} confirm={() => payWithTestCard(payment, card)}>
      <Alert color="yellow" title="Test payment" role="note">
        This shop is not connected to Stripe. No money moves.
      </Alert>
      <Radio.Group label="Test card" value={card} onChange={setCard}>
        <Stack gap="xs" mt="xs">
          <Radio value="pm_card_visa" label="Visa that works" />
          <Radio value="pm_card_chargeDeclined" label="Card that is declined" />
        </Stack>
      </Radio.Group>
    </PayForm>
  );
}
