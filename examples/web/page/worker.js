// Searches off the page's thread. Each request gets any number of reports, and then one result or error.

import init, { Engine } from "./tabia.js";

const engines = {};

async function newEngine(evaluator) {
  if (evaluator === "machine") return new Engine();
  // Most of the download is the network, so only a visitor who chooses it gets it.
  const response = await fetch("network.bin");
  if (!response.ok) throw new Error(`network.bin: ${response.status} ${response.statusText}`);
  return new Engine(new Uint8Array(await response.arrayBuffer()));
}

onmessage = async ({ data: { module, evaluator, game, limits, level, seed } }) => {
  try {
    await init({ module_or_path: module });
    const engine = (engines[evaluator] ??= await newEngine(evaluator));
    const show = (report) => postMessage({ report: JSON.parse(report) });
    const result = limits
      ? engine.analyse(JSON.stringify(game), JSON.stringify(limits), show)
      : engine.play(JSON.stringify(game), level, seed, show);
    postMessage({ result: JSON.parse(result) });
  } catch (error) {
    postMessage({ error: error.message });
  }
};
