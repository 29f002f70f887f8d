// A board of 64 buttons. A move is two clicks, taps or presses of Enter, or one drag.

import { element, svgElement } from "./dom.js";

const KINDS = { P: "pawn", N: "knight", B: "bishop", R: "rook", Q: "queen", K: "king" };
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const nameOf = (index) => "abcdefgh"[index % 8] + (1 + (index >> 3));
const sideOf = (piece) => (piece in KINDS ? "white" : "black");

function picture(piece) {
  const svg = svgElement("svg", { viewBox: "0 0 100 100", class: sideOf(piece) });
  svg.append(svgElement("use", { href: `pieces.svg#${piece.toUpperCase()}` }));
  return svg;
}

// The outline of an arrow between two places on the screen, with a square's side as the unit.
function arrow(from, to) {
  const [x, y, across, down] = [from % 8, from >> 3, (to % 8) - (from % 8), (to >> 3) - (from >> 3)];
  const [length, degrees] = [Math.hypot(across, down), (Math.atan2(down, across) * 180) / Math.PI];
  return svgElement("path", {
    d: `M0.2 -0.08H${length - 0.4}V-0.24L${length} 0L${length - 0.4} 0.24V0.08H0.2Z`,
    transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${degrees})`,
  });
}

export class Board {
  #buttons;
  #files = element("div", { id: "files", ariaHidden: true });
  #ranks = element("div", { id: "ranks", ariaHidden: true });
  #arrows = svgElement("svg", { id: "arrows", viewBox: "0 0 8 8", "aria-hidden": true });
  #onMove;
  #view;
  #selected = null;

  // `onMove` gets two squares, such as "e2e4".
  constructor(container, onMove) {
    this.#onMove = onMove;
    this.#buttons = Array.from({ length: 64 }, () => document.createElement("button"));
    this.#buttons.forEach((button, place) => {
      button.tabIndex = place === 52 ? 0 : -1;
      button.onclick = () => this.#choose(button.id);
      button.onkeydown = (event) => this.#step(place, event);
      button.onpointerdown = (event) => button.setPointerCapture(event.pointerId);
      button.onpointerup = (event) => this.#drop(button.id, event);
    });
    // A click leaves nothing in focus, so that the arrow keys go on stepping through the game.
    container.onmousedown = (event) => {
      event.preventDefault();
      document.activeElement.blur();
    };
    container.append(...this.#buttons, this.#files, this.#ranks, this.#arrows);
  }

  // `view` has the pieces from a1 to h8, the moves to offer, the last move, a better one, the square of a king in
  // check, and whether Black is below.
  show(view) {
    this.#view = view;
    this.#selected = null;
    this.#draw();
    const inOrder = (signs) => (view.isFlipped ? [...signs].reverse() : [...signs]);
    const labels = (signs) => inOrder(signs).map((sign) => element("span", {}, sign));
    this.#files.replaceChildren(...labels("abcdefgh"));
    this.#ranks.replaceChildren(...labels("87654321"));
    const placeAt = (start) => this.#buttons.findIndex(({ id }) => id === view.betterMove.slice(start, start + 2));
    this.#arrows.replaceChildren(...(view.betterMove ? [arrow(placeAt(0), placeAt(2))] : []));
  }

  #offers(start) {
    return this.#view.moves.some((move) => move.startsWith(start));
  }

  #choose(square) {
    if (this.#selected && this.#offers(this.#selected + square)) return this.#onMove(this.#selected + square);
    this.#selected = square !== this.#selected && this.#offers(square) ? square : null;
    this.#draw();
  }

  #drop(from, { clientX, clientY }) {
    const to = document.elementFromPoint(clientX, clientY);
    if (this.#buttons.includes(to) && this.#offers(from + to.id)) this.#onMove(from + to.id);
  }

  #step(place, event) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [down, right] = ARROWS[event.key];
    const within = (line) => Math.min(7, Math.max(0, line));
    const next = this.#buttons[8 * within((place >> 3) + down) + within((place % 8) + right)];
    this.#buttons.forEach((button) => (button.tabIndex = button === next ? 0 : -1));
    next.focus();
  }

  #draw() {
    const { pieces, lastMove, check, isFlipped } = this.#view;
    this.#buttons.forEach((button, place) => {
      const index = place ^ (isFlipped ? 7 : 56);
      const [square, piece] = [nameOf(index), pieces[index]];
      button.id = square;
      const occupant = piece && `${sideOf(piece)} ${KINDS[piece.toUpperCase()]}`;
      button.ariaLabel = [square, occupant, square === check && "in check"].filter(Boolean).join(", ");
      button.ariaPressed = square === this.#selected;
      button.classList.toggle("dark", (index + (index >> 3)) % 2 === 0);
      button.classList.toggle("moved", lastMove.includes(square));
      button.classList.toggle("check", square === check);
      button.classList.toggle("movable", this.#offers(square));
      button.classList.toggle("target", this.#selected !== null && this.#offers(this.#selected + square));
      if (button.dataset.piece !== (piece ?? "")) button.replaceChildren(...(piece ? [picture(piece)] : []));
      button.dataset.piece = piece ?? "";
    });
  }
}
