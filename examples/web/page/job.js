// The page's side of a worker, which does one task at a time.

export class Job {
  #module;
  #worker = null;
  isBusy = false;

  // `module` is the compiled engine, so that a new worker starts at once.
  constructor(module) {
    this.#module = module;
  }

  // Ends any task, and begins this one. A task that is stopped calls nothing more.
  start(task, request, { onReport, onResult, onError }) {
    this.stop();
    this.isBusy = true;
    this.#worker ??= new Worker("worker.js", { type: "module" });
    this.#worker.onmessage = ({ data: { report, result, error } }) => {
      if (report) return onReport(report);
      if (result) {
        this.isBusy = false;
        return onResult(result);
      }
      this.stop();
      onError(error);
    };
    this.#worker.onerror = () => {
      this.stop();
      onError("the engine could not be started");
    };
    this.#worker.postMessage({ module: this.#module, task, request });
  }

  // A busy worker hears no message, and shared memory needs headers that a static host may not send.
  stop() {
    if (this.isBusy) this.close();
  }

  // Also gives back an idle worker's memory.
  close() {
    if (this.#worker) {
      this.#worker.onmessage = this.#worker.onerror = null;
      this.#worker.terminate();
    }
    this.#worker = null;
    this.isBusy = false;
  }
}
