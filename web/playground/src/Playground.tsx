import { GraphiQL } from "graphiql";
import type { ReactNode } from "react";

import { recordResult } from "./carriedStore";
import { examples } from "./examples";
import { TabFiller } from "./TabFiller";
import { TestPayment } from "./TestPayment";
import { createSoukTransport } from "./transport";

const transport = createSoukTransport("/graphql", recordResult);

export function Playground(): ReactNode {
  return (
    <GraphiQL
      brand="Souk"
      transport={transport}
      defaultTabs={examples}
      defaultEditorToolsVisibility="variables"
      // Each visit opens with the examples, and no password or token outlives the browser tab.
      storage={sessionStorage}
    >
      <TabFiller />
      <GraphiQL.Footer>
        <TestPayment />
      </GraphiQL.Footer>
    </GraphiQL>
  );
}
