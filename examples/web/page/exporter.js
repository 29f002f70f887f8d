// Taking text away, by the clipboard or as a file.

import { byId, element, notify } from "./dom.js";

const MOST_NAME_LETTERS = 80;

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    notify(`The ${what} is copied.`);
  } catch {
    // A page that is served by plain HTTP has no clipboard, and a browser may refuse it.
    byId("copied").value = text;
    byId("copier").showModal();
    byId("copied").select();
  }
}

export function save(text, title, extension) {
  const name = (title.match(/[\p{L}\p{N}]+/gu) ?? ["game"]).join("-").slice(0, MOST_NAME_LETTERS);
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: `${name}.${extension}` }).click();
  // A browser may read it only after asking where to put it.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
