// The game, and the controls that change it.

import { Board } from "./board.js";
import { byId, showExplanation, showLines } from "./panels.js";
import { Searcher } from "./searcher.js";
import init, { describe, explain, start_game } from "./tabia.js";

const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const LEVELS = { 0: "0, beginner", 20: "20, full strength" };

const download = fetch("tabia_bg.wasm").then((response) => response.arrayBuffer());
const module = await download.then(WebAssembly.compile).catch((error) => {
  byId("status").textContent = `The engine could not be loaded: ${error.message}`;
  throw error;
});
await init({ module_or_path: module });

const searcher = new Searcher(module);
const board = new Board(byId("board"), move);
let game, position, seed;
let isFlipped = false;

const isEnginesTurn = () => !position.outcome && position.turn === byId("side").value;

function startGame(fen) {
  game = JSON.parse(start_game(fen));
  seed = crypto.getRandomValues(new Uint32Array(1))[0];
}

// Shows the game as it now is, and lets the engine move if it is its turn.
function update(report = null) {
  searcher.stop();
  position = JSON.parse(describe(JSON.stringify(game)));
  byId("fen").value = position.fen;
  byId("played").textContent = position.played;
  byId("error").textContent = "";
  showLines(report);
  showExplanation(JSON.parse(explain(position.fen)));
  if (isEnginesTurn()) {
    search({ level: Number(byId("level").value), seed }, (result) => play(result.move, result));
  }
  showBoard();
  showStatus();
}

function showBoard() {
  const moves = isEnginesTurn() ? [] : position.moves;
  board.show({ pieces: position.pieces, moves, lastMove: game.moves.at(-1) ?? "", isFlipped });
}

function showStatus() {
  const turn = `${position.turn === "white" ? "White" : "Black"} to move.`;
  byId("status").textContent = position.outcome ?? (searcher.isBusy ? `${turn} Tabia is thinking…` : turn);
  byId("stop").disabled = !searcher.isBusy || isEnginesTurn();
  byId("analyse").disabled = searcher.isBusy || position.outcome !== null;
}

function search(request, onResult) {
  const onError = (message) => {
    byId("side").value = "";
    update();
    byId("error").textContent = message;
  };
  searcher.start({ game, evaluator: byId("evaluator").value, ...request }, { onReport: showLines, onResult, onError });
}

function analyse() {
  search({ limits: { multi_pv: 3 } }, (result) => {
    showLines(result);
    showStatus();
  });
  showStatus();
}

function play(uci, report) {
  game.moves.push(uci);
  update(report);
}

function move(squares) {
  if (position.moves.includes(squares)) return play(squares);
  const dialog = byId("promotion");
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue && play(squares + dialog.returnValue);
  dialog.showModal();
}

byId("position").onsubmit = (event) => {
  event.preventDefault();
  try {
    startGame(byId("fen").value);
  } catch (error) {
    byId("error").textContent = `That FEN was refused: ${error.message}`;
    return;
  }
  // A position is pasted to be looked at, so nobody moves in it yet.
  byId("side").value = "";
  update();
  if (!position.outcome) analyse();
};
byId("new").onclick = () => {
  startGame(START);
  byId("side").value ||= isFlipped ? "white" : "black";
  update();
};
byId("undo").onclick = () => {
  const engineHasAnswered = byId("side").value !== "" && position.turn !== byId("side").value;
  game.moves.splice(engineHasAnswered ? -2 : -1);
  update();
};
byId("flip").onclick = () => {
  isFlipped = !isFlipped;
  showBoard();
};
byId("side").onchange = ({ target }) => {
  if (target.value) isFlipped = target.value === "white";
  update();
};
byId("evaluator").onchange = () => update();
byId("analyse").onclick = analyse;
byId("stop").onclick = () => {
  searcher.stop();
  showStatus();
};

for (let level = 0; level <= 20; level++) byId("level").add(new Option(LEVELS[level] ?? level, level, false, level === 5));
startGame(START);
update();
