// Bringing games to the page, by pasting, choosing or dropping a file, and choosing among them.

import { byId, counted, element, notify } from "./dom.js";
import { titleOf } from "./moves.js";

const MAX_MEGABYTES = 32;
const MOST_LISTED = 200;
const MOST_FAULTS = 20;
const MOST_WARNINGS = 3;

export class Importer {
  #job;
  #shelf;
  #onChoose;

  // A file of several games is put on the shelf. `onChoose` gets the record of the game to open.
  constructor(job, shelf, onChoose) {
    [this.#job, this.#shelf, this.#onChoose] = [job, shelf, onChoose];
    this.#showCount();
    const read = (blob) => this.#read(blob);
    byId("open").onclick = () => this.#ask("");
    byId("bring").onclose = ({ target }) => {
      if (!target.open) job.close();
    };
    byId("load").onclick = () => read(new Blob([byId("pasted").value]));
    byId("file").onchange = ({ target }) => {
      if (target.files[0]) read(target.files[0]);
      // Choosing the same file again is then a change too.
      target.value = "";
    };
    byId("games").onclick = () => this.#list();
    byId("filter").oninput = () => this.#drawList();
    document.onpaste = ({ target, clipboardData }) => {
      if (target.closest?.("input, textarea")) return;
      read(clipboardData.files[0] ?? new Blob([clipboardData.getData("text")]));
    };
    document.ondragover = (event) => {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    };
    document.ondrop = (event) => {
      if (!event.dataTransfer.files[0]) return;
      event.preventDefault();
      read(event.dataTransfer.files[0]);
    };
  }

  #showCount() {
    const { file } = this.#shelf;
    byId("games").hidden = !file;
    byId("games").textContent = file ? counted(file.games.length, "game") : "";
  }

  #ask(message, isError = false) {
    byId("reading").textContent = message;
    byId("reading").classList.toggle("error", isError);
    byId("chooser").close();
    if (!byId("bring").open) byId("bring").showModal();
  }

  #read(blob) {
    const onError = (cause) => this.#ask(`${blob.name ?? "The text"} was refused: ${cause}`, true);
    const onResult = (file) => {
      const { games, faults } = file;
      if (games.length === 0) return onError(faults[0] ?? "it has no game");
      byId("bring").close();
      byId("pasted").value = "";
      if (games.length === 1 && faults.length === 0) return this.#choose(games[0]);
      this.#shelf.setFile(file);
      this.#showCount();
      byId("filter").value = "";
      this.#list();
    };
    this.#job.stop();
    if (blob.size > MAX_MEGABYTES * 1e6) return onError(`it is larger than the page's limit of ${MAX_MEGABYTES} MB`);
    this.#ask("Reading…");
    this.#job.start("read", { file: blob }, { onResult, onError });
  }

  #choose(game) {
    byId("chooser").close();
    this.#onChoose(game);
    const warnings = game.warnings.slice(0, MOST_WARNINGS).join("; ");
    if (warnings) notify(`Part of this game was left out or guessed: ${warnings}`, { isError: true });
  }

  #list() {
    const { faults } = this.#shelf.file;
    const shown = faults.slice(0, MOST_FAULTS).map((fault) => element("li", {}, fault));
    if (faults.length > MOST_FAULTS) shown.push(element("li", {}, `and ${faults.length - MOST_FAULTS} more`));
    byId("faults").hidden = faults.length === 0;
    byId("faults").replaceChildren(`${counted(faults.length, "game")} could not be read:`, element("ul", {}, ...shown));
    this.#drawList();
    byId("chooser").showModal();
  }

  #drawList() {
    const words = byId("filter").value.toLowerCase().split(/\s+/);
    const games = this.#shelf.file.games.map((game, index) => ({ game, number: index + 1 }));
    const matches = games.filter(({ game, number }) => {
      const text = `${number} ${game.tags.map(([, value]) => value).join(" ")} ${game.result}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const item = ({ game, number }) => {
      const { players, details } = titleOf(game.tags, game.result);
      const parts = [element("b", {}, `${number}. ${players}`), element("small", {}, details)];
      return element("li", {}, element("button", { onclick: () => this.#choose(game) }, ...parts));
    };
    const cut = matches.length > MOST_LISTED ? ` The first ${MOST_LISTED} are listed; type to find others.` : "";
    byId("listed").textContent = `${counted(matches.length, "game")}.${cut}`;
    byId("list").replaceChildren(...matches.slice(0, MOST_LISTED).map(item));
  }
}
