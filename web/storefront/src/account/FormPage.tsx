import { Button, Stack } from "@mantine/core";
import type { ComponentProps, ReactElement, ReactNode } from "react";

import { PageTitle, Problems } from "../../../shared/src/states";
import type { Problem } from "../../../shared/src/useAction";

interface FormPageProps {
  title: string;
  button?: string;
  action: { busy: boolean; problems: Problem[] };
  onSubmit: ComponentProps<"form">["onSubmit"];
  below?: ReactNode;
  children: ReactNode;
}

/** A page that is one short form. */
export function FormPage({ title, button = title, action, onSubmit, below, children }: FormPageProps): ReactElement {
  return (
    <form onSubmit={onSubmit}>
      <Stack maw={400} mx="auto" py="xl">
        <PageTitle>{title}</PageTitle>
        {children}
        <Problems of={action.problems} />
        <Button type="submit" size="md" loading={action.busy}>
          {button}
        </Button>
        {below}
      </Stack>
    </form>
  );
}
