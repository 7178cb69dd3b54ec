import { countryName } from "../../../shared/src/format";
import { countryCodes } from "../../../storefront/src/cart/countries";

export const countries: { value: string; label: string }[] = countryCodes
  .map((code) => ({ value: code, label: countryName(code) }))
  .sort((a, b) => a.label.localeCompare(b.label));
