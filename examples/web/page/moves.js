// The game's names, and its moves with their comments and variations.

import { byId, element } from "./dom.js";

const GLYPHS = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: " =", 13: " ∞",
  14: " ⩲", 15: " ⩱", 16: " ±", 17: " ∓", 18: " +−", 19: " −+",
};
// The glyphs from 1 to this judge a move.
const LAST_JUDGEMENT = 6;
// Such as [%clk 0:03:00]. These are for programs, so they are kept but not shown.
const COMMANDS = /\[%[^[\]]*\]/g;

export const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

export const numbered = ({ number, side, san }) => `${number}${side === "white" ? "." : "…"} ${san}`;

// The players, and what else is known of a game, from its pairs of tag and value.
export function titleOf(tags, result) {
  const known = (name) => tags.find(([other, value]) => other === name && /[^?.\s]/.test(value))?.[1];
  const details = [known("Event"), known("Date")?.replaceAll(".??", ""), result === "*" ? "" : result];
  return {
    players: `${known("White") ?? "White"} – ${known("Black") ?? "Black"}`,
    details: details.filter(Boolean).join(", "),
  };
}

function moveButton(node, followsMove) {
  const glyphs = node.notes.flatMap(({ glyph }) => glyph || []);
  const mark = node.verdict?.mark;
  const symbols = glyphs.map((glyph) => GLYPHS[glyph] ?? ` $${glyph}`);
  if (mark && !glyphs.some((glyph) => glyph <= LAST_JUDGEMENT)) symbols.unshift(MARKS[mark]);
  const text = followsMove && node.side === "black" ? node.san : numbered(node);
  // The arrow keys reach every move, so none is a stop for the Tab key.
  return element("button", { className: mark ?? "", tabIndex: -1 }, text + symbols.join(""));
}

export class MoveList {
  #list = byId("moves");
  #buttons = new Map();
  #drawn = {};
  #onChoose;

  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  show(game) {
    if (this.#drawn.game !== game || this.#drawn.revision !== game.revision) this.#draw(game);
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const button = this.#buttons.get(game.current);
    button?.setAttribute("aria-current", "step");
    // `scrollIntoView` would move the whole page, and take the board out of a phone's view.
    this.#list.scrollTop = button ? button.offsetTop - this.#list.clientHeight / 2 : 0;
  }

  #draw(game) {
    this.#drawn = { game, revision: game.revision };
    this.#buttons.clear();
    const { players, details } = titleOf(game.tags, game.result);
    Object.assign(byId("players"), { textContent: players, title: players });
    Object.assign(byId("details"), { textContent: details, title: details });

    // A variation of the main line is a paragraph of its own, and deeper ones are in parentheses.
    const list = document.createDocumentFragment();
    const newParagraph = (className) => list.appendChild(element("p", { className }));
    let [paragraph, depth, followsMove] = [newParagraph("main"), 0, false];
    for (const each of game.elements()) {
      const comment = each.comment?.replace(COMMANDS, "").trim();
      if (each === "start_variation") {
        if (++depth === 1) paragraph = newParagraph("variation");
        else paragraph.append("(");
      } else if (each === "end_variation") {
        if (--depth === 0) paragraph = newParagraph("main");
        else paragraph.append(") ");
      } else if (each.node) {
        const button = moveButton(each.node, followsMove);
        button.onclick = () => this.#onChoose(each.node);
        this.#buttons.set(each.node, button);
        paragraph.append(button, " ");
      } else if (comment) {
        paragraph.append(element("bdi", { className: "comment" }, comment), " ");
      } else {
        continue;
      }
      followsMove = each.node !== undefined;
    }
    if (game.result !== "*") paragraph.append(element("span", { className: "result" }, game.result));
    this.#list.replaceChildren(list);
  }
}
