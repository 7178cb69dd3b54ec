import { graphql } from "./gql";

graphql(`
  query Staff {
    me {
      id
    }
  }
`);
