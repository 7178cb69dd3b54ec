import { useState } from "react";

import type { Problem } from "../../../shared/src/useAction";
import { session } from "../session";

export interface Upload<Answer> {
  /** Resolves to the answer, or to null once `problems` says what went wrong. */
  run: (file: File, params?: Record<string, string>) => Promise<Answer | null>;
  busy: boolean;
  problems: Problem[];
}

const unreachable = {
  code: "UNAVAILABLE",
  message: "The file could not be sent. Check your connection and try again.",
};

/** Sends a file as a request's whole body, which is how the shop takes pictures and imports. */
export function useUpload<Answer>(path: string): Upload<Answer> {
  const [state, setState] = useState<{ busy: boolean; problems: Problem[] }>({ busy: false, problems: [] });

  async function run(file: File, params?: Record<string, string>): Promise<Answer | null> {
    setState({ busy: true, problems: [] });
    try {
      const response = await fetch(`${path}?${new URLSearchParams(params).toString()}`, {
        method: "POST",
        headers: { Authorization: `Bearer ${session.get() ?? ""}` },
        body: file,
      });
      const body = (await response.json()) as Answer & { errors?: { message: string }[] };
      const problems = (body.errors ?? []).map(({ message }) => ({ code: "INVALID", message }));
      setState({ busy: false, problems });
      return response.ok ? body : null;
    } catch {
      setState({ busy: false, problems: [unreachable] });
      return null;
    }
  }

  return { run, ...state };
}
