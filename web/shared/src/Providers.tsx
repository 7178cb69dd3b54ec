import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";

import { MantineProvider } from "@mantine/core";
import { Notifications } from "@mantine/notifications";
import { type ReactElement, type ReactNode, useMemo } from "react";
import { Provider } from "urql";

import { createSoukClient } from "./client";
import { type Stored, useStored } from "./stored";
import { readableColors, theme } from "./theme";

interface ProvidersProps {
  session: Stored;
  /** Clears what else belongs to a session that the server has ended. */
  onSessionEnd?: () => void;
  children: ReactNode;
}

/** Gives each session a client of its own, so that no cached answer outlives a sign-out. */
export function Providers({ session, onSessionEnd, children }: ProvidersProps): ReactElement {
  const token = useStored(session);
  const client = useMemo(
    () =>
      createSoukClient(token, () => {
        if (session.get() === token) {
          session.set(null);
          onSessionEnd?.();
        }
      }),
    [session, token, onSessionEnd],
  );
  return (
    <MantineProvider theme={theme} cssVariablesResolver={readableColors} forceColorScheme="light">
      <Notifications position="bottom-right" />
      <Provider key={token} value={client}>
        {children}
      </Provider>
    </MantineProvider>
  );
}
