import { Group } from "@mantine/core";
import { IconStarFilled } from "@tabler/icons-react";
import type { ReactElement } from "react";

export function Stars({ value, size = 14 }: { value: number; size?: number }): ReactElement {
  return (
    <Group gap={1} wrap="nowrap" role="img" aria-label={`${value.toFixed(1)} out of 5 stars`}>
      {[1, 2, 3, 4, 5].map((star) => (
        <IconStarFilled key={star} size={size} color={star <= Math.round(value) ? "#c77700" : "#d5d9d7"} />
      ))}
    </Group>
  );
}
