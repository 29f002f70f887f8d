// The page's side of the worker.

export class Searcher {
  #module;
  #worker = null;
  isBusy = false;

  // `module` is the compiled engine, so that a new worker starts at once.
  constructor(module) {
    this.#module = module;
  }

  // Ends any search, and begins this one. A search that is stopped calls nothing more.
  start(request, { onReport, onResult, onError }) {
    this.stop();
    this.isBusy = true;
    this.#worker ??= new Worker("worker.js", { type: "module" });
    this.#worker.onmessage = ({ data: { report, result, error } }) => {
      if (report) return onReport(report);
      this.isBusy = false;
      return result ? onResult(result) : onError(error);
    };
    this.#worker.onerror = () => {
      this.stop();
      onError("the engine could not be started");
    };
    this.#worker.postMessage({ module: this.#module, ...request });
  }

  // A searching worker hears no message, and shared memory needs headers that a static host may not send.
  stop() {
    if (!this.isBusy) return;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = null;
    this.isBusy = false;
  }
}
