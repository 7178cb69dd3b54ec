import { type MonacoEditor, useGraphiQL } from "@graphiql/react";
import { useEffect, useRef } from "react";

import { useCarried } from "./carriedStore";
import { fill, type Filling, fillingFor, type Values } from "./fill";

/** Writes carried values into the open tab's editors, where the visitor sees and can change them. */
export function TabFiller(): null {
  const carried = useCarried();
  const { tabId, title, variableEditor, headerEditor } = useGraphiQL((state) => ({
    tabId: state.tabs[state.activeTabIndex]?.id,
    title: state.tabs[state.activeTabIndex]?.title,
    variableEditor: state.variableEditor,
    headerEditor: state.headerEditor,
  }));
  const writtenByTab = useRef(new Map<string, Filling>());

  useEffect(() => {
    if (!tabId || !title || !variableEditor || !headerEditor) {
      return;
    }
    const filling = fillingFor(title, carried);
    const written = writtenByTab.current.get(tabId);
    fillEditor(variableEditor, filling.variables, written?.variables);
    fillEditor(headerEditor, filling.headers, written?.headers);
    writtenByTab.current.set(tabId, filling);
  }, [carried, tabId, title, variableEditor, headerEditor]);

  return null;
}

function fillEditor(editor: MonacoEditor, values: Values, written: Values | undefined): void {
  const text = editor.getValue();
  const filled = fill(text, values, written);
  // Setting even the same text would lose the cursor and the undo history.
  if (filled !== text) {
    editor.setValue(filled);
  }
}
