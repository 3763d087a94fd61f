// CodeMirror, with a mark on the line that a report names.

import { indentWithTab, isolateHistory } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { ChangeSet, StateEffect, StateField, Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";

const markAt = StateEffect.define<number | null>();
const MARK = Decoration.line({ class: "named-line" });

const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marked, transaction) {
    for (const effect of transaction.effects) {
      if (effect.is(markAt)) {
        return effect.value === null ? Decoration.none : Decoration.set(MARK.range(effect.value));
      }
    }
    return marked.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

// The colours are in page.css, for light and dark.
const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--keyword)" },
  { tag: [tags.string, tags.number], color: "var(--literal)" },
  { tag: tags.comment, color: "var(--faint)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className], fontWeight: "bold" },
]);

export class Editor {
  private view: EditorView;
  // A report counts the lines of the code as it was run, and the student may have typed since.
  private asRun = Text.empty;
  private typedSince = ChangeSet.empty(0);

  constructor(parent: HTMLElement, code: string, onChange: (code: string) => void) {
    const extensions = [
      basicSetup,
      python(),
      indentUnit.of("    "),
      keymap.of([indentWithTab]),
      syntaxHighlighting(colours),
      marks,
      EditorView.contentAttributes.of({ "aria-label": "Your bot", "aria-describedby": "keys" }),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.typedSince = this.typedSince.compose(update.changes);
        onChange(this.code);
      }),
    ];
    this.view = new EditorView({ parent, doc: code, extensions });
    this.beginRun();
  }

  get code(): string {
    return this.view.state.doc.toString();
  }

  /** One step of the editor's own Undo brings the old code back. */
  replace(code: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert: code };
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
    this.mark(null);
  }

  beginRun(): void {
    this.asRun = this.view.state.doc;
    this.typedSince = ChangeSet.empty(this.asRun.length);
    this.mark(null);
  }

  mark(line: number | null): void {
    const start = line === null ? null : this.startOf(line);
    const scroll = start === null ? [] : [EditorView.scrollIntoView(start, { y: "nearest" })];
    this.view.dispatch({ effects: [markAt.of(start), ...(this.view.hasFocus ? [] : scroll)] });
  }

  goTo(line: number): void {
    const start = this.startOf(line);
    const effects = [markAt.of(start), EditorView.scrollIntoView(start, { y: "center" })];
    const indent = this.view.state.doc.lineAt(start).text.search(/\S|$/);
    this.view.dispatch({ effects, selection: { anchor: start + indent } });
    this.view.focus();
  }

  private startOf(line: number): number {
    const then = this.asRun.line(Math.min(Math.max(line, 1), this.asRun.lines)).from;
    return this.view.state.doc.lineAt(this.typedSince.mapPos(then, 1)).from;
  }
}
