// Stepping through a game, by buttons and keys.

import { byId } from "./dom.js";

// The move that is played in place of this one, `offset` places on among its variations.
function alternative(node, offset) {
  const siblings = node.parent?.children ?? [];
  return siblings.length > 1 ? siblings.at((siblings.indexOf(node) + offset) % siblings.length) : null;
}

function endOfLine(node) {
  while (node.children.length > 0) [node] = node.children;
  return node;
}

// Where each key leads in a game, if anywhere.
const KEYS = {
  Home: ({ root }) => root,
  End: ({ current }) => endOfLine(current),
  ArrowLeft: ({ current }) => current.parent,
  ArrowRight: ({ current }) => current.children[0],
  ArrowUp: ({ current }) => alternative(current, -1),
  ArrowDown: ({ current }) => alternative(current, 1),
};
const BUTTONS = { first: KEYS.Home, back: KEYS.ArrowLeft, next: KEYS.ArrowRight, last: KEYS.End };

// `goTo` gets a node of the shelf's game.
export function listenForSteps(shelf, goTo) {
  for (const [id, step] of Object.entries(BUTTONS)) byId(id).onclick = () => goTo(step(shelf.game));
  document.onkeydown = (event) => {
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    if (isTaken || event.target.matches("#fen, select") || document.querySelector("dialog[open]")) return;
    const node = KEYS[event.key]?.(shelf.game);
    if (!node) return;
    event.preventDefault();
    goTo(node);
  };
}
