// The page's handle on the worker.

import type { Facts, News, Start, Task } from "./messages.ts";

const BLOCKED = "This site does not let the page start Python. Save the page, and open that file.";

export class Python {
  isReady = false;
  private worker?: Worker;
  private waiting?: Task; // Asked for while Python was starting.

  constructor(private facts: Facts, private hear: (news: News) => void) {}

  /** Ends any Python that is running, whatever it is doing, and starts another. */
  start(): void {
    this.worker?.terminate();
    this.isReady = false;
    this.hear({ kind: "starting", share: 0.05 });
    // From a data: URL, the worker runs from file:// too, and cannot reach the site's storage.
    const worker = new Worker(`data:text/javascript;base64,${this.facts.worker}`, {
      type: "module",
    });
    this.worker = worker;
    worker.onerror = (error) => this.receive({ kind: "failed", reason: error.message || BLOCKED });
    worker.onmessage = ({ data }) => worker === this.worker && this.receive(data);
    const start: Start = { kind: "start", files: embeddedFiles(), megabytes: this.facts.megabytes };
    worker.postMessage(start);
  }

  ask(task: Task): void {
    if (this.isReady) this.worker?.postMessage(task);
    else this.waiting = task;
  }

  stop(): void {
    this.waiting = undefined;
    if (this.isReady) this.start();
  }

  private receive(news: News): void {
    if (news.kind === "ready") {
      this.isReady = true;
      if (this.waiting) this.ask(this.waiting);
      this.waiting = undefined;
    }
    this.hear(news);
  }
}

function embeddedFiles(): Record<string, string> {
  const holders = document.querySelectorAll<HTMLScriptElement>("script[data-file]");
  return Object.fromEntries([...holders].map((holder) => [holder.dataset.file, holder.text]));
}
