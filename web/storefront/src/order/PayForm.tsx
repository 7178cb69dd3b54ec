import { Alert, Button, Stack } from "@mantine/core";
import { type ReactElement, type ReactNode, useState } from "react";

import type { StripePayment } from "../../../shared/src/testCard";

export interface PaymentProps {
  payment: StripePayment;
  label: string;
}

interface PayFormProps {
  label: string;
  /** Rejects with what to tell the buyer. */
  confirm: () => Promise<unknown>;
  children: ReactNode;
}

export function PayForm({ label, confirm, children }: PayFormProps): ReactElement {
  const [step, setStep] = useState<"idle" | "sending" | "sent" | Error>("idle");

  async function pay(): Promise<void> {
    setStep("sending");
    try {
      await confirm();
      setStep("sent");
    } catch (error) {
      setStep(error as Error);
    }
  }

  if (step === "sent") {
    return <Alert>Your payment is being confirmed. This page changes as soon as it is.</Alert>;
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void pay();
      }}
    >
      <Stack>
        {children}
        {step instanceof Error && <Alert color="red">{step.message}</Alert>}
        <Button type="submit" size="md" loading={step === "sending"}>
          {label}
        </Button>
      </Stack>
    </form>
  );
}
