// A board of 64 buttons. A move is two clicks, taps or presses of Enter, or one drag.

const SVG = "http://www.w3.org/2000/svg";
const KINDS = { P: "pawn", N: "knight", B: "bishop", R: "rook", Q: "queen", K: "king" };
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const nameOf = (index) => "abcdefgh"[index % 8] + (1 + (index >> 3));
const sideOf = (piece) => (piece in KINDS ? "white" : "black");

function picture(piece) {
  const [svg, use] = ["svg", "use"].map((name) => document.createElementNS(SVG, name));
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("class", sideOf(piece));
  use.setAttribute("href", `pieces.svg#${piece.toUpperCase()}`);
  svg.append(use);
  return svg;
}

export class Board {
  #buttons;
  #onMove;
  #view;
  #selected = null;

  // `onMove` gets two squares, such as "e2e4".
  constructor(element, onMove) {
    this.#onMove = onMove;
    this.#buttons = Array.from({ length: 64 }, () => document.createElement("button"));
    this.#buttons.forEach((button, place) => {
      button.tabIndex = place === 52 ? 0 : -1;
      button.onclick = () => this.#choose(button.id);
      button.onkeydown = (event) => this.#step(place, event);
      button.onpointerdown = (event) => button.setPointerCapture(event.pointerId);
      button.onpointerup = (event) => this.#drop(button.id, event);
    });
    element.append(...this.#buttons);
  }

  // `view` has the pieces from a1 to h8, the moves to offer, the last move and whether Black is below.
  show(view) {
    this.#view = view;
    this.#selected = null;
    this.#draw();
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
    const { pieces, lastMove, isFlipped } = this.#view;
    this.#buttons.forEach((button, place) => {
      const index = place ^ (isFlipped ? 7 : 56);
      const [square, piece] = [nameOf(index), pieces[index]];
      button.id = square;
      button.ariaLabel = piece ? `${square}, ${sideOf(piece)} ${KINDS[piece.toUpperCase()]}` : square;
      button.ariaPressed = square === this.#selected;
      button.classList.toggle("dark", (index + (index >> 3)) % 2 === 0);
      button.classList.toggle("moved", lastMove.includes(square));
      button.classList.toggle("movable", this.#offers(square));
      button.classList.toggle("target", this.#selected !== null && this.#offers(this.#selected + square));
      if (button.dataset.piece !== (piece ?? "")) button.replaceChildren(...(piece ? [picture(piece)] : []));
      button.dataset.piece = piece ?? "";
    });
  }
}
