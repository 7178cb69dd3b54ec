import { createTransport, type Transport, type TransportResponse } from "@graphiql/toolkit";

import type { Results } from "./results";
import { createSubscriptionClient } from "./subscriptions";

/** Sends operations to `url` and reports the data of each query and mutation to `onResult`. */
export function createSoukTransport(url: string, onResult: (results: Results) => void): Transport {
  function report(response: TransportResponse): TransportResponse {
    if (!Array.isArray(response.body) && response.body.data) {
      onResult(response.body.data);
    }
    return response;
  }

  return {
    url,
    method: "POST",
    supportedMethods: ["POST"],
    send(request) {
      // The toolkit hides a request's headers from its subscription client, so each gets its own.
      const response = createTransport({
        url,
        supportedMethods: ["POST"],
        enableIncrementalDelivery: false,
        subscriptionClient: createSubscriptionClient(url, request.headers),
      }).send(request);
      return response instanceof Promise ? response.then(report) : response;
    },
  };
}
