import { Button, NativeSelect, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactElement } from "react";

import { countries } from "../../../shared/src/countries";
import { Problems } from "../../../shared/src/states";
import { useAction } from "../../../shared/src/useAction";
import type { AddressFragment } from "../gql/graphql";
import { type Cart, UpdateCart } from "./useCart";

interface DetailsFormProps {
  cart: Cart;
  /** What to start from: the cart's address, or the customer's own. */
  address: AddressFragment | null | undefined;
  onSaved: () => void;
}

/** Asks where the order goes, or for goods that are not shipped, where their tax is due. */
export function DetailsForm({ cart, address, onSaved }: DetailsFormProps): ReactElement {
  const update = useAction(UpdateCart);
  const form = useForm({
    initialValues: {
      email: cart.email ?? "",
      name: address?.name ?? "",
      line1: address?.line1 ?? "",
      line2: address?.line2 ?? "",
      city: address?.city ?? "",
      region: address?.region ?? "",
      postalCode: address?.postalCode ?? "",
      phone: address?.phone ?? "",
      country: address?.country ?? new Intl.Locale(navigator.language).maximize().region ?? "US",
    },
  });

  async function save({ email, ...given }: typeof form.values): Promise<void> {
    const input = cart.needsShipping ? { email, shippingAddress: given } : { email, billingAddress: given };
    if (await update.run({ id: cart.id, input })) {
      onSaved();
    }
  }

  return (
    <form onSubmit={form.onSubmit(save)}>
      <Stack>
        <TextInput label="E-mail" type="email" autoComplete="email" required {...form.getInputProps("email")} />
        <TextInput label="Full name" autoComplete="name" required {...form.getInputProps("name")} />
        <NativeSelect
          label="Country"
          autoComplete="country"
          data={countries}
          required
          {...form.getInputProps("country")}
        />
        <TextInput label="Street address" autoComplete="address-line1" required {...form.getInputProps("line1")} />
        <TextInput label="Apartment or floor" autoComplete="address-line2" {...form.getInputProps("line2")} />
        <SimpleGrid cols={{ base: 1, xs: 3 }}>
          <TextInput label="City" autoComplete="address-level2" required {...form.getInputProps("city")} />
          <TextInput label="State or region" autoComplete="address-level1" {...form.getInputProps("region")} />
          <TextInput label="Postal code" autoComplete="postal-code" {...form.getInputProps("postalCode")} />
        </SimpleGrid>
        <TextInput label="Phone" type="tel" autoComplete="tel" {...form.getInputProps("phone")} />
        <Problems of={update.problems} />
        <Button type="submit" size="md" loading={update.busy}>
          Continue
        </Button>
      </Stack>
    </form>
  );
}
