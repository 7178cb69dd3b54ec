import { Button, Container, Paper, Stack, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { type ReactElement, useState } from "react";

import { PageTitle, Problems } from "../../../shared/src/states";
import { useAction } from "../../../shared/src/useAction";
import { graphql } from "../gql";
import { session } from "../session";

const CreateSession = graphql(`
  mutation SignIn($input: SessionCreateInput!) {
    sessionCreate(input: $input) {
      token
      user {
        role
      }
      userErrors {
        code
        message
      }
    }
  }
`);

const notStaff = { code: "FORBIDDEN", message: "This account is not staff. Ask an administrator for access." };

export function SignIn(): ReactElement {
  const creating = useAction(CreateSession);
  const form = useForm({ initialValues: { email: "", password: "" } });
  const [isCustomer, setIsCustomer] = useState(false);

  async function signIn(input: typeof form.values): Promise<void> {
    const created = await creating.run({ input });
    setIsCustomer(created?.user?.role === "CUSTOMER");
    if (created?.user?.role === "STAFF") {
      session.set(created.token);
    }
  }

  return (
    <Container component="main" size={420} pt="14vh">
      <Paper component="form" withBorder p="xl" onSubmit={form.onSubmit(signIn)}>
        <Stack>
          <div>
            <Text fw={700} c="souk">
              Souk admin
            </Text>
            <PageTitle>Sign in</PageTitle>
          </div>
          <TextInput
            label="E-mail"
            type="email"
            autoComplete="username"
            required
            withAsterisk={false}
            {...form.getInputProps("email")}
          />
          <TextInput
            label="Password"
            type="password"
            autoComplete="current-password"
            required
            withAsterisk={false}
            {...form.getInputProps("password")}
          />
          <Problems of={isCustomer ? [notStaff] : creating.problems} />
          <Button type="submit" loading={creating.busy}>
            Sign in
          </Button>
        </Stack>
      </Paper>
    </Container>
  );
}
