// A review as the visitor sees it: the verdict on a move, the graph and each side's totals.

import { byId, capitalized, element, svgElement } from "./dom.js";
import { MARKS, numbered } from "./moves.js";

const SIDES = ["white", "black"];
const MOST_BETTER_MOVES = 8;

export class ReviewPanel {
  #game;
  #drawn;
  #onChoose;
  #onTry;

  // `onChoose` gets a node to go to. `onTry` gets a node, a line in SAN from there, and which move of it to go to.
  constructor({ onChoose, onTry }) {
    [this.#onChoose, this.#onTry] = [onChoose, onTry];
    const graph = byId("graph");
    const choose = ({ clientX }) => {
      const { left, width } = graph.getBoundingClientRect();
      const nodes = [this.#game.root, ...this.#game.review.moves.map(({ node }) => node)];
      const node = nodes[Math.round(Math.min(1, Math.max(0, (clientX - left) / width)) * (nodes.length - 1))];
      if (node !== this.#game.current) onChoose(node);
    };
    graph.onclick = choose;
    graph.onpointermove = (event) => {
      if (event.buttons === 1) choose(event);
    };
  }

  show(game) {
    this.#game = game;
    const { review } = game;
    byId("findings").hidden = byId("with-review-label").hidden = !review;
    if (!review) return;
    if (review !== this.#drawn) {
      this.#drawn = review;
      this.#drawGraph(review.moves);
      this.#drawTotals(review);
      byId("reviewer").hidden = !review.lacksNetwork;
    }
    const node = game.mainLineNode();
    const place = node.parent ? review.moves.indexOf(node.verdict) + 1 || review.moves.length : 0;
    byId("graph-cursor").setAttribute("d", `M${place} 0V100`);
    byId("verdict").replaceChildren(...this.#verdict(node));
  }

  #button(text, node) {
    return element("button", { onclick: () => this.#onChoose(node) }, text);
  }

  #verdict(node) {
    const hint = (text) => [element("p", { className: "hint" }, text)];
    if (!node.parent) return hint("Step through the game, or choose a point on the graph.");
    if (!node.verdict) return hint(`${numbered(node)} was not reviewed.`);
    const { mark, score, scoreBefore, reason, better } = node.verdict;
    const move = Object.assign(this.#button(numbered(node) + (MARKS[mark] ?? ""), node), { className: mark ?? "" });
    const heading = element("p", {}, move, ` ${scoreBefore} → ${score}`);
    if (!mark) return [heading];
    const steps = better.slice(0, MOST_BETTER_MOVES).map((san, index) => {
      const ply = index + SIDES.indexOf(node.side);
      const step = { number: node.number + (ply >> 1), side: SIDES[ply % 2], san };
      const text = index > 0 && step.side === "black" ? san : numbered(step);
      return element("button", { onclick: () => this.#onTry(node.parent, better, index) }, text);
    });
    const line = element("p", { id: "better" }, "Better: ", ...steps.flatMap((step) => [step, " "]));
    return [heading, element("p", { id: "reason" }, reason), ...(steps.length > 0 ? [line] : [])];
  }

  // White's winning chances, from 0 at the foot to 100 at the top, at the start and after each move.
  #drawGraph(moves) {
    const chances = [moves[0].chancesBefore, ...moves.map((move) => move.chances)];
    const points = chances.map((chance, place) => `${place} ${100 - chance}`);
    const path = (name, d) => svgElement("path", { class: name, d });
    // A line of no length has round ends, which stay round however the graph is stretched.
    const dots = moves.flatMap(({ mark }, index) => (mark ? path(`dot ${mark}`, `M${points[index + 1]}h0`) : []));
    byId("graph").setAttribute("viewBox", `0 0 ${moves.length} 100`);
    byId("graph").replaceChildren(
      path("area", `M0 100L${points.join("L")}V100Z`),
      path("level", `M0 50H${moves.length}`),
      svgElement("path", { id: "graph-cursor" }),
      ...dots,
    );
  }

  #drawTotals({ accuracy, moves }) {
    const count = (side, mark) => {
      const marked = moves.filter((move) => move.mark === mark && move.node.side === side);
      const goToNext = () => {
        const ply = this.#game.mainLineNode().verdict?.ply ?? -1;
        this.#onChoose((marked.find((move) => move.ply > ply) ?? marked[0]).node);
      };
      const title = `Go to ${capitalized(side)}'s next ${mark}`;
      return marked.length ? element("button", { className: mark, title, onclick: goToNext }, marked.length) : "0";
    };
    const row = (side, index) => {
      const percent = accuracy[index] === null ? "–" : `${accuracy[index].toFixed(1)}%`;
      const cells = [capitalized(side), percent, ...Object.keys(MARKS).map((mark) => count(side, mark))];
      return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
    };
    byId("totals").replaceChildren(...SIDES.map(row));
  }
}
