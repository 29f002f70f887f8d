// A game as a tree of moves, with the visitor's place in it and its review.
//
// A node is the root or a move, and its first child goes on with its line. Comments and glyphs stay where the PGN has
// them: in a node's `lead` at the start of a variation, its `notes` after the move, or its `trail` after the
// variations that replace it.

import { annotate, describe_review, parse_game, write_game } from "./tabia.js";

const UNFINISHED = "*";
// No rule looks further back than seventy-five moves.
const MOST_HISTORY = 150;

function addNode(parent, fields) {
  const node = { parent, children: [], lead: [], notes: [], trail: [], ...fields };
  parent?.children.push(node);
  return node;
}

function grow(start, elements) {
  const root = addNode(null, { fen: start });
  const interrupted = [];
  let [last, comments, lead] = [root, root.notes, []];
  for (const element of elements) {
    if (element === "start_variation") {
      interrupted.push(last);
      [last, comments] = [last.parent, lead];
    } else if (element === "end_variation") {
      last = interrupted.pop();
      comments = last.trail;
      comments.push(...lead.splice(0));
    } else if (element.move) {
      last = addNode(last, { ...element.move, lead: lead.splice(0) });
      comments = last.notes;
    } else {
      comments.push(element);
    }
  }
  return root;
}

// The elements of the line that begins with `first`, in the order of PGN. A move is `{ node }`.
function* lineElements(first) {
  for (let node = first; node; node = node.children[0]) {
    yield* [...node.lead, { node }, ...node.notes];
    const [main, ...others] = node.parent.children;
    for (const other of node === main ? others : []) {
      yield "start_variation";
      yield* lineElements(other);
      yield "end_variation";
    }
    yield* node.trail;
  }
}

export class Game {
  root;
  tags;
  result;
  // The node whose position is on the board.
  current;
  // As `describe_review` gives it, with the `node` of each move. That node's `verdict` is the same entry.
  review = null;
  // Grows with each change that the list of moves shows.
  revision = 0;
  #storedReview = null;
  #written = null;

  // Takes what `record` gives. Only `pgn` is needed.
  constructor({ pgn, place = -1, played = [], review = null }) {
    const { start, tags, result, elements } = JSON.parse(parse_game(pgn));
    Object.assign(this, { root: grow(start, elements), tags, result });
    const nodes = this.#nodes();
    this.current = nodes[place] ?? this.root;
    for (const index of played) nodes[index].isPlayed = true;
    if (review) this.setReview(review);
  }

  // All that is needed to make this game again.
  record() {
    const nodes = this.#nodes();
    const played = nodes.flatMap((node, index) => (node.isPlayed ? [index] : []));
    return { pgn: this.pgn(), place: nodes.indexOf(this.current), played, review: this.#storedReview };
  }

  elements() {
    return [...this.root.notes, ...lineElements(this.root.children[0])];
  }

  pgn() {
    if (this.#written?.revision !== this.revision) {
      const elements = this.elements().map((each) => (each.node ? { move: { uci: each.node.uci } } : each));
      const text = write_game(JSON.stringify({ start: this.root.fen, tags: this.tags, result: this.result, elements }));
      this.#written = { revision: this.revision, text };
    }
    return this.#written.text;
  }

  reviewedPgn() {
    return this.review ? annotate(this.pgn(), this.#storedReview.json) : this.pgn();
  }

  setTag(name, value) {
    this.tags = [...this.tags.filter(([other]) => other !== name), [name, value]];
    this.revision++;
  }

  mainLine() {
    const nodes = [];
    for (let node = this.root.children[0]; node; node = node.children[0]) nodes.push(node);
    return nodes;
  }

  // In a variation, the move of the main line that it replaces. Otherwise the current node.
  mainLineNode() {
    let found = this.current;
    for (let node = found; node.parent; node = node.parent) {
      if (node !== node.parent.children[0]) found = node.parent.children[0];
    }
    return found;
  }

  isAtEnd() {
    return this.current.children.length === 0 && this.mainLineNode() === this.current;
  }

  isOver() {
    return this.result !== UNFINISHED && this.isAtEnd();
  }

  // The current position with the moves that led to it since any null move, in the form that the engine takes.
  history() {
    const moves = [];
    let node = this.current;
    for (; node.uci && moves.length < MOST_HISTORY; node = node.parent) moves.unshift(node.uci);
    return { start: node.fen, moves };
  }

  // Goes to this move, and adds it if it is new.
  play(move) {
    if (this.isOver() && this.current.parent) this.#repeatLastMove();
    this.current = this.current.children.find(({ san }) => san === move.san) ?? this.#add(this.current, move);
  }

  // Gives the game a result, if its main line has just been played to an end.
  finish(result) {
    if (result === UNFINISHED || this.result !== UNFINISHED || !this.current.isPlayed || !this.isAtEnd()) return;
    this.result = result;
    this.revision++;
  }

  // Withdraws the result that `finish` gave, before its move is taken back.
  reopen(result) {
    if (this.isAtEnd() && this.result === result) this.result = UNFINISHED;
  }

  // Only a move that was played on the page can go, and only if nothing follows it.
  canTakeBack() {
    return this.current.isPlayed === true && this.current.children.length === 0;
  }

  takeBack() {
    const node = this.current;
    if (node.verdict) this.#dropReview();
    node.parent.children = node.parent.children.filter((child) => child !== node);
    this.current = node.parent;
    this.revision++;
  }

  // Takes a worker's review, if the main line still begins with its moves, and says whether it did.
  setReview(stored) {
    const [review, line] = [JSON.parse(describe_review(stored.json)), this.mainLine()];
    if (!review.moves.every(({ ply, san }) => line[ply]?.san === san)) return false;
    for (const verdict of review.moves) [verdict.node, line[verdict.ply].verdict] = [line[verdict.ply], verdict];
    [this.review, this.#storedReview] = [{ ...review, lacksNetwork: stored.lacksNetwork }, stored];
    this.revision++;
    return true;
  }

  #dropReview() {
    for (const { node } of this.review.moves) delete node.verdict;
    this.review = this.#storedReview = null;
  }

  // What is tried after a resignation is no part of the game. PGN has it as a variation that repeats the last move.
  #repeatLastMove() {
    const { parent, number, side, san, uci, fen } = this.current;
    const repeated = parent.children.slice(1).find((node) => node.san === san);
    this.current = repeated ?? this.#add(parent, { number, side, san, uci, fen });
  }

  #add(parent, move) {
    this.revision++;
    return addNode(parent, { ...move, isPlayed: true });
  }

  #nodes() {
    return this.elements().flatMap(({ node }) => node ?? []);
  }
}
