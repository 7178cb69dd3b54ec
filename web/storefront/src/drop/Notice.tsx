import { Stack, Text, Title } from "@mantine/core";
import type { ReactElement, ReactNode } from "react";

/** Where the visitor stands in a drop. A screen reader is told when its title changes. */
export function Notice({
  title,
  text,
  children,
}: {
  title: string;
  text: ReactNode;
  children?: ReactNode;
}): ReactElement {
  return (
    <Stack>
      <div>
        <Title order={2} aria-live="polite">
          {title}
        </Title>
        <Text mt={4}>{text}</Text>
      </div>
      {children}
    </Stack>
  );
}
