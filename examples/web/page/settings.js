// The controls whose values survive a reload, and which way the board faces.

import { byId } from "./dom.js";
import { keep, recall } from "./storage.js";

const MENUS = ["side", "level", "evaluator", "nodes"];
const LEVELS = { 0: "0, beginner", 20: "20, full strength" };

export const view = { isFlipped: false };

export function restoreSettings() {
  for (let level = 0; level <= 20; level++) {
    byId("level").add(new Option(LEVELS[level] ?? level, level, false, level === 5));
  }
  const stored = recall("settings") ?? {};
  for (const id of MENUS) {
    if ([...byId(id).options].some(({ value }) => value === stored[id])) byId(id).value = stored[id];
  }
  byId("with-review").checked = stored.withReview !== false;
  view.isFlipped = stored.isFlipped === true;
  document.addEventListener("change", keepSettings);
}

export function keepSettings() {
  const menus = Object.fromEntries(MENUS.map((id) => [id, byId(id).value]));
  keep("settings", { ...menus, withReview: byId("with-review").checked, isFlipped: view.isFlipped });
}
