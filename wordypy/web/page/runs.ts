// The buttons that run Python, and what is shown of its answers.

import type { Editor } from "./editor.ts";
import { element, pressOnEnter, say, showTab } from "./elements.ts";
import type { Done, Facts, News, Task } from "./messages.ts";
import { Python } from "./python.ts";

const BUTTONS = ["check", "grade", "replay", "guess", "new-game"];
const DOING = { check: "Checking…", grade: "Grading…", replay: "Replaying…", play: "" };

export class Runs {
  private python: Python;
  private task?: Task;
  private lastGrade = "";
  private game?: { seed: number; guesses: string[]; isOver: boolean };
  private bar = element<HTMLProgressElement>("progress");
  private report = element<HTMLElement>("report");
  private target = element<HTMLInputElement>("target");
  private typed = element<HTMLInputElement>("typed");
  private hasStarted = false;
  private failure = ""; // Why Python could not start.

  constructor(private facts: Facts, private editor: Editor) {
    this.python = new Python(facts, (news) => this.hear(news));
    element("check").onclick = () => this.run({ kind: "check", code: editor.code });
    element("grade").onclick = () =>
      this.run({ kind: "grade", code: editor.code, lastGrade: this.lastGrade });
    element("replay").onclick = () =>
      this.run({ kind: "replay", code: editor.code, target: this.target.value.trim() });
    element("stop").onclick = () => this.stop();
    element("guess").onclick = () => this.play([this.typed.value.trim()]);
    element("new-game").onclick = () => this.play([]);
    element("play-tab").addEventListener("click", () => this.game || this.task || this.play([]));
    pressOnEnter(this.target, element("replay"));
    pressOnEnter(this.typed, element("guess"));
    this.show();
  }

  start(): void {
    this.python.start();
  }

  /** With no guess, or after the end, a new game begins. */
  private play(guesses: string[]): void {
    if (this.task) return this.refuse();
    if (!this.game || this.game.isOver || !guesses.length) {
      this.game = { seed: Math.floor(Math.random() * 2 ** 31), guesses: [], isOver: false };
    }
    this.run({ kind: "play", seed: this.game.seed, guesses: [...this.game.guesses, ...guesses] });
  }

  private run(task: Task): void {
    if (this.task || this.failure) return this.refuse();
    this.task = task;
    if (task.kind !== "play") {
      this.editor.beginRun();
      this.report.textContent = DOING[task.kind];
      showTab("report-tab");
    }
    this.python.ask(task);
    say(this.python.isReady ? DOING[task.kind] : "Waiting for Python to start…");
    this.show();
  }

  private refuse(): void {
    say(this.failure || "Python is busy. Wait, or press Stop.");
  }

  private stop(): void {
    if (!this.task) return;
    const hasFindings = this.report.childElementCount > 0;
    if (this.task.kind !== "play" && !hasFindings) this.report.textContent = "Stopped.";
    this.task = undefined;
    this.python.stop();
    say("Stopped. If your bot is stuck in a loop, press Replay and wait: it names the line.");
    this.show();
  }

  private hear(news: News): void {
    if (news.kind === "starting" || news.kind === "progress") return this.show(news.share);
    if (news.kind === "soFar") return this.draw(news.html);
    if (news.kind === "ready") this.greet();
    else if (news.kind === "failed") this.fail(news.reason);
    else this.finish(news);
    this.show();
  }

  private greet(): void {
    if (this.task) say(DOING[this.task.kind]);
    else if (!this.hasStarted) say("Python is ready.");
    this.hasStarted = true;
  }

  private finish(done: Done): void {
    if (this.task?.kind === "play" && this.game) {
      if ((done.guesses?.length ?? 0) === this.task.guesses.length) this.typed.value = "";
      this.game = { seed: this.game.seed, guesses: done.guesses ?? [], isOver: !!done.isOver };
      element("board").innerHTML = done.html;
    } else {
      this.draw(done.html);
      this.lastGrade = done.lastGrade ?? this.lastGrade;
      this.target.value = done.target ?? this.target.value;
      say(this.report.querySelector("h2, p")?.textContent ?? "");
      this.python.start(); // So that nothing which this bot changed is there for the next.
    }
    this.task = undefined;
  }

  private fail(reason: string): void {
    const told = document.createElement("pre");
    told.textContent = reason;
    this.task = undefined;
    if (this.python.isReady) {
      this.report.replaceChildren("Python broke off, and is starting again. It said:", told);
      this.python.start();
      say("Python broke off. Your code is still here.");
    } else {
      this.failure = "Python could not start. Try a recent Chrome, Edge or Firefox.";
      this.report.replaceChildren(this.failure, told);
      say(this.failure);
    }
    showTab("report-tab");
  }

  /** The report was escaped by `as_html`. Each line of the bot that it names becomes a link. */
  private draw(html: string): void {
    this.report.innerHTML = html;
    const selector = `[data-line][data-file="${this.facts.botFile}"]`;
    const named = [...this.report.querySelectorAll<HTMLElement>(selector)];
    for (const place of named) {
      place.tabIndex = 0;
      place.role = "link";
      place.title = `Go to line ${place.dataset.line}`;
      place.onclick = () => this.editor.goTo(Number(place.dataset.line));
      place.onkeydown = (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault(); // Or the editor would get it too.
        place.click();
      };
    }
    // A cause is a <div>. A note names a line too, but that need not be a mistake.
    const inSight = named.filter((place) => !place.closest("details"));
    const first = inSight.find((place) => place.matches("div")) ?? inSight[0];
    this.editor.mark(first ? Number(first.dataset.line) : null);
  }

  /** The buttons keep the focus while they are of no use, which `disabled` would take away. */
  private show(share?: number): void {
    for (const id of BUTTONS) element(id).ariaDisabled = String(Boolean(this.task));
    element("stop").ariaDisabled = String(!this.task);
    this.report.ariaBusy = String(Boolean(this.task));
    // Beside a finished report, a bar for the next Python would look like games still to be played.
    this.bar.hidden = Boolean(this.failure) || (this.hasStarted && !this.task);
    this.bar.ariaLabel = this.python.isReady ? "Games played" : "Starting Python";
    if (share) this.bar.value = share;
    else this.bar.removeAttribute("value");
  }
}
