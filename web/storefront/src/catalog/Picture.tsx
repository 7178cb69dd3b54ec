import type { ReactElement } from "react";

/** A square picture, or a blank of the same size. Beside the product's name it needs no text of its own. */
export function Picture({ url, alt = "" }: { url: string | undefined; alt?: string }): ReactElement {
  return url ? <img className="picture" src={url} alt={alt} loading="lazy" /> : <div className="picture" />;
}
