import { NativeSelect } from "@mantine/core";
import { type ReactElement, useState } from "react";

import type { Money } from "../../../shared/src/format";
import { useStaff } from "../shell/staff";
import { Fields } from "./Form";
import { DecimalInput, type InputProps } from "./inputs";

/** Drops `__typename`, which an input refuses, and sorts, so that the same prices compare as equal. */
export function plainPrices(prices: Money[]): Money[] {
  return prices
    .map(({ amount, currency }) => ({ amount, currency }))
    .sort((a, b) => a.currency.localeCompare(b.currency));
}

/** An amount in the shop's default currency, and in any others that are added. A blank one is left out. */
export function PricesInput({ label, value = [], onChange, required }: InputProps<Money[]>): ReactElement {
  const { currencies, defaultCurrency } = useStaff().shop;
  // A field stays while its amount is erased and typed anew.
  const [kept, setKept] = useState([defaultCurrency, ...value.map(({ currency }) => currency)]);
  const shown = [...new Set([...kept, ...value.map(({ currency }) => currency)])];
  const others = currencies.filter((currency) => !shown.includes(currency));

  function set(currency: string, amount: string): void {
    const prices = [...value.filter((price) => price.currency !== currency), { amount, currency }];
    setKept(shown);
    onChange(plainPrices(prices.filter((price) => price.amount)));
  }

  return (
    <Fields>
      {shown.map((currency) => (
        <DecimalInput
          key={currency}
          label={`${label} in ${currency}`}
          unit={currency}
          required={required && value.length === 0}
          value={value.find((price) => price.currency === currency)?.amount ?? ""}
          onChange={(amount) => {
            set(currency, amount);
          }}
        />
      ))}
      {others.length > 0 && (
        <NativeSelect
          aria-label={`Add a currency to ${label.toLowerCase()}`}
          variant="filled"
          data={[{ value: "", label: "Add a currency" }, ...others]}
          value=""
          onChange={({ target }) => {
            setKept([...shown, target.value]);
          }}
        />
      )}
    </Fields>
  );
}
