import { Button, Group, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { ReactElement } from "react";

import { download } from "../../../shared/src/download";
import { Problems } from "../../../shared/src/states";
import { useAction } from "../../../shared/src/useAction";
import { graphql } from "../gql";
import { ConfirmButton } from "../ui/buttons";
import { Page, Section } from "../ui/Page";

const Export = graphql(`
  mutation ExportPerson($email: String!) {
    personExport(email: $email) {
      data
      userErrors {
        code
        message
      }
    }
  }
`);

const Erase = graphql(`
  mutation ErasePerson($email: String!) {
    personErase(email: $email) {
      userErrors {
        code
        message
      }
    }
  }
`);

export function Privacy(): ReactElement {
  const [email, setEmail] = useInputState("");
  return (
    <Page title="Privacy">
      <Section
        title="Export or erase a person's data"
        about="An address covers its account, if it has one, and the orders placed with it as a guest."
      >
        <TextInput label="E-mail address" type="email" maw={420} value={email} onChange={setEmail} />
        <PersonalData email={email.trim()} />
      </Section>
    </Page>
  );
}

export function PersonalData({ email, onErased }: { email: string; onErased?: () => unknown }): ReactElement {
  const exporting = useAction(Export);
  const isAddress = /.@./.test(email);

  async function save(): Promise<void> {
    const data = (await exporting.run({ email }))?.data;
    if (data) {
      download(`${email}.json`, data);
    }
  }

  return (
    <>
      <Problems of={exporting.problems} />
      <Group gap="xs">
        <Button variant="default" disabled={!isAddress} loading={exporting.busy} onClick={() => void save()}>
          Export data
        </Button>
        {isAddress && (
          <ConfirmButton
            label="Erase data"
            title={`Erase ${email}?`}
            look="plain"
            mutation={Erase}
            variables={{ email }}
            done="Their data is erased"
            onDone={onErased}
          >
            Their account, reviews and store credit are removed, and their orders lose their name and addresses. This
            cannot be undone.
          </ConfirmButton>
        )}
      </Group>
    </>
  );
}
