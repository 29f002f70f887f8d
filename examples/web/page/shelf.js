// The games that the page holds: the one on the board, the one before it, and those of the last file.

import { notify } from "./dom.js";
import { Game } from "./game.js";
import { keep, recall } from "./storage.js";

// Browsers store about five million letters for a site, and the game on the board needs its share.
const MOST_FILE_LETTERS = 1_500_000;

export class Shelf {
  game = null;
  // The `games` and `faults` of the last file that had more than one game, or any fault.
  file = recall("file");
  // Each is a record as `Game` takes it, and may be one of the file's games.
  #record = null;
  #previous = null;
  #hasWarned = false;

  // Opens the game of the last visit, if there is one.
  constructor() {
    try {
      const stored = recall("game");
      if (stored) this.open(this.#find(stored));
      const previous = recall("previous game");
      this.#previous = previous && this.#find(previous);
    } catch (error) {
      notify(`The game of your last visit could not be opened: ${error.message}`, { isError: true });
    }
  }

  get hasPrevious() {
    return Boolean(this.#previous);
  }

  // The game that is put away keeps its variations and its review.
  open(record) {
    if (record === this.#record) return;
    const game = new Game(record);
    const isWorthKeeping = this.game?.root.children.length > 0 || record === this.#previous;
    if (this.game && isWorthKeeping) this.#previous = Object.assign(this.#record, this.game.record());
    [this.game, this.#record] = [game, record];
    if (isWorthKeeping) this.#keepOthers();
  }

  openPrevious() {
    this.open(this.#previous);
  }

  setFile(file) {
    this.file = file;
    this.#keepOthers();
    this.keepGame();
  }

  keepGame() {
    const stored = this.#stored(Object.assign(this.#record, this.game.record()));
    if (keep("game", stored)) return;
    for (const name of ["file", "previous game"]) keep(name, null);
    if (keep("game", stored) || this.#hasWarned) return;
    this.#hasWarned = true;
    notify("This browser will not store the game, so a reload loses it. Save it as PGN to keep it.", { isError: true });
  }

  #keepOthers() {
    const letters = this.file?.games.reduce((sum, { pgn }) => sum + pgn.length, 0);
    if (!(letters <= MOST_FILE_LETTERS && keep("file", this.file))) keep("file", null);
    if (!keep("previous game", this.#previous && this.#stored(this.#previous))) keep("previous game", null);
  }

  // Another tab may have stored another file since, so the place in the file is not enough.
  #find({ record, index }) {
    const listed = this.file?.games[index];
    return listed && String(listed.tags) === String(record.tags) ? Object.assign(listed, record) : record;
  }

  #stored(record) {
    return { record, index: this.file?.games.indexOf(record) };
  }
}
