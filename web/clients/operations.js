// A small app's operations. All three generators read this file, and Relay's knows only the tag `graphql`.
import { gql as graphql } from "@apollo/client";

export const CartContents = graphql`
  fragment CartContents on Cart {
    id
    lines {
      quantity
    }
  }
`;

export const ProductQuery = graphql`
  query ProductQuery($slug: String!) {
    product(slug: $slug) {
      name
    }
  }
`;

export const CreateCartMutation = graphql`
  mutation CreateCartMutation {
    cartCreate(input: {}) {
      cart {
        id
      }
    }
  }
`;

export const AddLineMutation = graphql`
  mutation AddLineMutation($cartId: ID!, $variantId: ID!) {
    cartLinesAdd(cartId: $cartId, lines: [{ variantId: $variantId, quantity: 1 }]) {
      cart {
        ...CartContents
      }
    }
  }
`;

export const CartSubscription = graphql`
  subscription CartSubscription($cartId: ID!) {
    cartUpdated(id: $cartId) {
      ...CartContents
    }
  }
`;
