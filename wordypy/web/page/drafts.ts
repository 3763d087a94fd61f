// Keeps the code in the browser. No draft is ever overwritten by another tab or another visit:
// each begins one of its own, and the older ones stay to be chosen.

const FORMAT = 1;
const MOST_KEPT = 30;

export interface Draft {
  format: number;
  edition: string;
  time: number;
  code: string;
}

export class Drafts {
  private prefix: string;
  private ownKey = "";

  /** Assignments with one title share a list, so a corrected edition hides nobody's work. */
  constructor(title: string, private edition: string) {
    this.prefix = `wordypy/${encodeURIComponent(title)}/`;
    this.beginAnother();
  }

  beginAnother(): void {
    this.ownKey = `${this.prefix}${Date.now()}-${Math.random().toString(36).slice(2)}`;
  }

  /** The code to open the page with. */
  latest(): string | undefined {
    return this.all().find(([, draft]) => draft.edition === this.edition)?.[1].code;
  }

  /** The newest first, without any that repeats this code or a newer draft. */
  otherThan(code: string): Draft[] {
    const seen = new Set([code]);
    const drafts = this.all().map(([, draft]) => draft);
    return drafts.filter((draft) => !seen.has(draft.code) && seen.add(draft.code));
  }

  /** False if the browser refuses. */
  save(code: string): boolean {
    const draft: Draft = { format: FORMAT, edition: this.edition, time: Date.now(), code };
    try {
      const isNew = localStorage.getItem(this.ownKey) === null;
      localStorage.setItem(this.ownKey, JSON.stringify(draft));
      if (isNew) this.dropTheOldest();
      return true;
    } catch {
      return false;
    }
  }

  canSave(): boolean {
    try {
      localStorage.setItem("wordypy-probe", "");
      localStorage.removeItem("wordypy-probe");
      return true;
    } catch {
      return false;
    }
  }

  isOurs(key: string | null): boolean {
    return key !== null && key.startsWith(this.prefix);
  }

  private dropTheOldest(): void {
    const own = this.all().filter(([, draft]) => draft.edition === this.edition);
    for (const [key] of own.slice(MOST_KEPT)) localStorage.removeItem(key);
  }

  private all(): [string, Draft][] {
    if (!this.canRead()) return [];
    const keys = Object.keys(localStorage).filter((key) => this.isOurs(key));
    const drafts = keys.map((key): [string, Draft] => [key, JSON.parse(localStorage[key])]);
    return drafts.sort(([, a], [, b]) => b.time - a.time);
  }

  private canRead(): boolean {
    try {
      return Boolean(localStorage);
    } catch {
      return false;
    }
  }
}
