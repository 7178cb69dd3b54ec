import type { StripePayment } from "../../shared/src/testCard";

// The parts of the API's results that the playground reads. Fields are optional because
// the visitor may edit any query.

export interface Results {
  search?: SearchResult | null;
  cartCreate?: { cart?: Cart | null } | null;
  checkoutComplete?: { order?: { id?: string } | null; orderToken?: string | null } | null;
  paymentStart?: { payment?: Partial<StripePayment> | null } | null;
  sessionCreate?: { token?: string | null } | null;
}

export interface SearchResult {
  nodes?: { variants?: { nodes?: Variant[] } }[];
  facets?: Facet[];
}

export interface Facet {
  key?: string;
  values?: { value?: string; selected?: boolean }[];
}

export interface Variant {
  id?: string;
  options?: { name?: string; value?: string }[];
  quantityAvailable?: number | null;
}

export interface Cart {
  id?: string;
  totals?: { total?: Partial<Money> };
}

export interface Money {
  amount: string;
  currency: string;
}
