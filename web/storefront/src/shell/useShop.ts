import { useQuery } from "urql";

import { graphql } from "../gql";
import type { ShopQuery } from "../gql/graphql";

const Shop = graphql(`
  query Shop {
    shop {
      name
    }
    categories {
      slug
      name
    }
  }
`);

export function useShop(): ShopQuery | undefined {
  return useQuery({ query: Shop, requestPolicy: "cache-first" })[0].data;
}
