// Joins the parts: the controls change the game, and `update` shows it.

import { Board } from "./board.js";
import { byId, capitalized, notify } from "./dom.js";
import { copy, save } from "./exporter.js";
import { Importer } from "./importer.js";
import { Job } from "./job.js";
import { MoveList, titleOf } from "./moves.js";
import { showExplanation, showLines } from "./panels.js";
import { ReviewPanel } from "./review.js";
import { keepSettings, restoreSettings, view } from "./settings.js";
import { Shelf } from "./shelf.js";
import { listenForSteps } from "./steps.js";
import init, { describe, start_game } from "./tabia.js";

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
// Each analysis takes a new worker, so none begins while an arrow key is held down.
const ANALYSIS_DELAY_MS = 150;

const download = fetch("tabia_bg.wasm").then((response) => response.arrayBuffer());
const module = await download.then(WebAssembly.compile).catch((error) => {
  byId("status").textContent = `The engine could not be loaded: ${error.message}`;
  throw error;
});
await init({ module_or_path: module });

const [searcher, reviewer] = [new Job(module), new Job(module)];
const shelf = new Shelf();
const board = new Board(byId("board"), moveBySquares);
const moveList = new MoveList(goTo);
const reviewPanel = new ReviewPanel({ onChoose: goTo, onTry: tryLine });
new Importer(new Job(module), shelf, (record) => study(() => shelf.open(record)));
listenForSteps(shelf, goTo);

let position, analysisTimer;
let seed = newSeed();
let [isAnalysing, isEngineMoving] = [false, false];

function newSeed() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}

const describeCurrent = () => JSON.parse(describe(JSON.stringify(shelf.game.history())));
// People play on past a draw that they could claim, so a position with a next move has no outcome.
const outcome = () => (shelf.game.current.children.length === 0 ? position.outcome : null);

// Shows the game as it now is. The engine takes its turn at the end of a line, or anywhere if it `isInvited`.
function update({ report = null, isInvited = false } = {}) {
  const { game } = shelf;
  searcher.stop();
  clearTimeout(analysisTimer);
  position = describeCurrent();
  game.finish(position.result);
  const isAtOpenEnd = game.current.children.length === 0 && !game.isOver();
  isEngineMoving = position.turn === byId("side").value && !outcome() && (isInvited || isAtOpenEnd);
  byId("fen").value = game.current.fen;
  byId("error").textContent = "";
  showLines(report);
  showExplanation(game.current.fen);
  if (isEngineMoving) search("play", { level: Number(byId("level").value), seed }, playEnginesMove);
  else if (isAnalysing && !outcome()) analysisTimer = setTimeout(analyse, ANALYSIS_DELAY_MS);
  showGame();
}

function showGame() {
  const { game } = shelf;
  showBoard();
  showStatus();
  moveList.show(game);
  reviewPanel.show(game);
  shelf.keepGame();
  keepSettings();
}

function showBoard() {
  const { uci, verdict, parent } = shelf.game.current;
  const movesBefore = () => JSON.parse(describe(JSON.stringify({ start: parent.fen, moves: [] }))).moves;
  board.show({
    pieces: position.pieces,
    moves: isEngineMoving || outcome() ? [] : position.moves.map((move) => move.uci),
    lastMove: uci ?? "",
    betterMove: verdict?.mark && movesBefore().find(({ san }) => san === verdict.better[0])?.uci,
    check: position.check,
    isFlipped: view.isFlipped,
  });
}

function showStatus() {
  const { game } = shelf;
  const turn = `${capitalized(position.turn)} to move${position.check ? ", in check" : ""}.`;
  const news = isEngineMoving ? " Tabia is thinking…" : game.isOver() ? ` The game ended ${game.result}.` : "";
  byId("status").textContent = outcome() ?? turn + news;
  byId("first").disabled = byId("back").disabled = !game.current.parent;
  byId("next").disabled = byId("last").disabled = game.current.children.length === 0;
  byId("undo").disabled = !game.canTakeBack();
  byId("previous").hidden = !shelf.hasPrevious;
  byId("analyse").disabled = isAnalysing || isEngineMoving || outcome() !== null;
  byId("stop").disabled = !isAnalysing;
  byId("review").disabled = reviewer.isBusy || !game.mainLine().some(({ uci }) => uci);
  byId("review-offer").hidden = reviewer.isBusy;
  byId("reviewing").hidden = !reviewer.isBusy;
}

function search(task, request, onResult) {
  const onError = (message) => {
    [byId("side").value, isAnalysing] = ["", false];
    update();
    notify(`The search failed: ${message}`, { isError: true });
  };
  const common = { game: shelf.game.history(), evaluator: byId("evaluator").value };
  searcher.start(task, { ...common, ...request }, { onReport: showLines, onResult, onError });
}

function analyse() {
  search("analyse", { limits: { multi_pv: 3 } }, showLines);
}

function review() {
  const { game } = shelf;
  const onReport = ({ done, total }) => {
    byId("progress").value = done / total;
    byId("reviewed").textContent = `${done} of ${total}`;
  };
  const onResult = (result) => {
    reviewer.close();
    if (!game.setReview(result)) notify("The game has changed since its review began. Review it again.");
    showGame();
  };
  const onError = (message) => {
    showStatus();
    notify(`The review failed: ${message}`, { isError: true });
  };
  const limits = { nodes: Number(byId("nodes").value) };
  reviewer.start("review", { pgn: game.pgn(), limits }, { onReport, onResult, onError });
  byId("progress").removeAttribute("value");
  byId("reviewed").textContent = "Loading…";
  showStatus();
}

function goTo(node) {
  shelf.game.current = node;
  update();
}

// Adds a line in SAN as a variation, and goes to one of its moves.
function tryLine(start, line, index) {
  const { game } = shelf;
  game.current = start;
  const nodes = line.map((san) => {
    game.play(describeCurrent().moves.find((move) => move.san === san));
    return game.current;
  });
  goTo(nodes[index]);
}

function playEnginesMove(report) {
  const { game } = shelf;
  const { number, side } = position.moves[0];
  const isUnnamed = !game.tags.some(([name, value]) => name === capitalized(side) && value !== "?");
  if (isUnnamed && number === 1 && game.isAtEnd()) game.setTag(capitalized(side), "Tabia");
  game.play(position.moves.find(({ san }) => san === report.move));
  update({ report });
}

function moveBySquares(squares) {
  const play = (uci) => {
    const move = position.moves.find((each) => each.uci === uci);
    if (!move) return;
    shelf.game.play(move);
    update({ isInvited: true });
  };
  if (position.moves.some(({ uci }) => uci === squares)) return play(squares);
  const dialog = byId("promotion");
  dialog.returnValue = "";
  dialog.onclose = () => play(squares + dialog.returnValue);
  dialog.showModal();
}

// `open` puts another game on the board.
function changeGame(open, { side, analyses = false }) {
  open();
  reviewer.stop();
  [byId("side").value, isAnalysing, seed] = [side, analyses, newSeed()];
  update();
}

// A game is brought to be looked at, so the engine plays neither side in it.
function study(open) {
  notify("");
  changeGame(open, { side: "" });
}

function newGame() {
  const open = () => {
    shelf.open({ pgn: start_game(START) });
    const now = new Date();
    const parts = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
    shelf.game.setTag("Date", parts.map((part) => String(part).padStart(2, "0")).join("."));
  };
  changeGame(open, { side: byId("side").value || (view.isFlipped ? "white" : "black") });
}

function takeBack() {
  const { game } = shelf;
  const engineHasAnswered = game.current.side === byId("side").value;
  game.reopen(position.result);
  game.takeBack();
  if (engineHasAnswered && game.canTakeBack()) game.takeBack();
  update();
}

byId("position").onsubmit = (event) => {
  event.preventDefault();
  try {
    const pgn = start_game(byId("fen").value);
    changeGame(() => shelf.open({ pgn }), { side: "", analyses: true });
  } catch (error) {
    byId("error").textContent = `That FEN was refused: ${error.message}`;
  }
};
byId("new").onclick = newGame;
byId("previous").onclick = () => study(() => shelf.openPrevious());
byId("undo").onclick = takeBack;
byId("flip").onclick = () => {
  view.isFlipped = !view.isFlipped;
  showGame();
};
byId("side").onchange = ({ target }) => {
  if (target.value) [view.isFlipped, isAnalysing] = [target.value === "white", false];
  update({ isInvited: true });
};
byId("evaluator").onchange = () => update({ isInvited: isEngineMoving });
byId("maps").ontoggle = () => showExplanation(shelf.game.current.fen);
byId("dismiss").onclick = () => notify("");

byId("analyse").onclick = () => {
  isAnalysing = true;
  analyse();
  showStatus();
};
byId("stop").onclick = () => {
  isAnalysing = false;
  clearTimeout(analysisTimer);
  if (!isEngineMoving) searcher.stop();
  showStatus();
};
byId("review").onclick = review;
byId("stop-review").onclick = () => {
  reviewer.stop();
  showStatus();
};

const pgn = () => (byId("with-review").checked ? shelf.game.reviewedPgn() : shelf.game.pgn());
const players = () => titleOf(shelf.game.tags).players;
byId("copy-pgn").onclick = () => copy(pgn(), "game");
byId("save-pgn").onclick = () => save(pgn(), players(), "pgn");
byId("copy-fen").onclick = () => copy(shelf.game.current.fen, "position");
byId("save-fen").onclick = () => save(`${shelf.game.current.fen}\n`, players(), "fen");

restoreSettings();
if (shelf.game) update();
else newGame();
// Only a page from this machine or by HTTPS may have a service worker. Any other works while its host is in reach.
navigator.serviceWorker?.register("offline.js").catch(() => {});
