import { Alert, Anchor } from "@mantine/core";
import type { ReactElement } from "react";
import { Link } from "react-router";

import { Countdown } from "./Countdown";
import { heldPass } from "./pass";

/** Tells one whose cart holds a drop's goods how long their turn lasts, and where to get another. */
export function PassNotice({ drop }: { drop: { id: string; name: string } }): ReactElement {
  const pass = heldPass();
  return (
    <Alert color="yellow" role="note">
      {pass?.dropId === drop.id ? (
        <>
          Your turn in {drop.name} ends in <Countdown to={pass.expiresAt} />.
        </>
      ) : (
        `You can order from ${drop.name} only when it is your turn.`
      )}{" "}
      <Anchor component={Link} to={`/drops/${drop.id}`} inherit underline="always">
        Go to the waiting room
      </Anchor>
    </Alert>
  );
}
