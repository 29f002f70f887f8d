// Works off the page's thread. Each task gives any number of reports, and then one result or error.

import init, { Engine, read_games, review } from "./tabia.js";

const engines = {};

// Most of the download is the network, so it is fetched when first needed. Gives nothing if it cannot be.
async function fetchNetwork() {
  try {
    const response = await fetch("network.bin");
    return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
  } catch {
    return undefined;
  }
}

// Runs `work` with the engine for this evaluator, or with the machine if the network is out of reach.
async function search(evaluator, work) {
  if (evaluator === "network" && !engines.network) {
    const network = await fetchNetwork();
    if (network) engines.network = new Engine(network);
  }
  const engine = engines[evaluator] ?? (engines.machine ??= new Engine());
  const parse = (report) => ({ ...JSON.parse(report), lacksNetwork: engine !== engines[evaluator] });
  return parse(work(engine, (report) => postMessage({ report: parse(report) })));
}

const TASKS = {
  analyse: ({ evaluator, game, limits }) =>
    search(evaluator, (engine, show) => engine.analyse(JSON.stringify(game), JSON.stringify(limits), show)),

  play: ({ evaluator, game, level, seed }) =>
    search(evaluator, (engine, show) => engine.play(JSON.stringify(game), level, seed, show)),

  async review({ pgn, limits }) {
    const network = await fetchNetwork();
    const show = (done, total) => postMessage({ report: { done, total } });
    return { json: review(pgn, network, JSON.stringify(limits), show), lacksNetwork: !network };
  },

  read: async ({ file }) => JSON.parse(read_games(new Uint8Array(await file.arrayBuffer()))),
};

onmessage = async ({ data: { module, task, request } }) => {
  try {
    await init({ module_or_path: module });
    postMessage({ result: await TASKS[task](request) });
  } catch (error) {
    postMessage({ error: error.message });
  }
};
