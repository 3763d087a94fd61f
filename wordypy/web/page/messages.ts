// What the page, its worker and `desk.py` tell one another.

/** What `building.py` writes into the page. */
export interface Facts {
  title: string;
  edition: string;
  starter: string;
  botFile: string;
  megabytes: number;
  worker: string; // Its script, in base 64.
}

/** The worker's first message. Each file is gzipped, and in base 64. */
export interface Start {
  kind: "start";
  files: Record<string, string>;
  megabytes: number;
}

export type Task =
  | { kind: "check"; code: string }
  | { kind: "grade"; code: string; lastGrade: string }
  | { kind: "replay"; code: string; target: string }
  | { kind: "play"; seed: number; guesses: string[] };

export interface Done {
  kind: "done";
  html: string;
  lastGrade?: string; // To give back with the next grade.
  target?: string; // That of a lost game, which is worth a replay.
  guesses?: string[]; // A person's legal ones.
  isOver?: boolean;
}

export type News =
  | { kind: "starting"; share: number }
  | { kind: "ready" }
  | { kind: "progress"; share: number }
  | { kind: "soFar"; html: string }
  | { kind: "failed"; reason: string }
  | Done;
