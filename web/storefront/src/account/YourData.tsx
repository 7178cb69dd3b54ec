import { Button, Group, Modal, Stack, Text, TextInput, Title } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import type { ReactElement } from "react";

import { download } from "../../../shared/src/download";
import { Problems } from "../../../shared/src/states";
import { useAction } from "../../../shared/src/useAction";
import { graphql } from "../gql";
import { forgetCustomer } from "./session";

const Export = graphql(`
  mutation ExportMe {
    userExport {
      data
      userErrors {
        code
        message
      }
    }
  }
`);

const Erase = graphql(`
  mutation EraseMe($password: String!) {
    userErase(password: $password) {
      userErrors {
        code
        message
      }
    }
  }
`);

export function YourData(): ReactElement {
  const [exporting, erasing, [isAsking, asking]] = [useAction(Export), useAction(Erase), useDisclosure()];
  const form = useForm({ initialValues: { password: "" } });

  async function save(): Promise<void> {
    const data = (await exporting.run({}))?.data;
    if (data) {
      download("my-data.json", data);
    }
  }

  async function erase(values: typeof form.values): Promise<void> {
    if (await erasing.run(values)) {
      forgetCustomer();
    }
  }

  return (
    <Stack>
      <Title order={2}>Your data</Title>
      <Problems of={exporting.problems} />
      <Group>
        <Button variant="default" loading={exporting.busy} onClick={() => void save()}>
          Download it
        </Button>
        <Button variant="outline" color="red" onClick={asking.open}>
          Delete my account
        </Button>
      </Group>
      <Modal opened={isAsking} onClose={asking.close} title="Delete your account?" centered>
        <form onSubmit={form.onSubmit(erase)}>
          <Stack>
            <Text>This cannot be undone, and any store credit is lost.</Text>
            <TextInput
              label="Password"
              type="password"
              autoComplete="current-password"
              required
              {...form.getInputProps("password")}
            />
            <Problems of={erasing.problems} />
            <Button type="submit" color="red" loading={erasing.busy}>
              Delete for good
            </Button>
          </Stack>
        </form>
      </Modal>
    </Stack>
  );
}
