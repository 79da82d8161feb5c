import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import {
  bracketMatching,
  foldGutter,
  HighlightStyle,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import * as view from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { diffLines } from "diff";
import type { Diagnostic } from "timeline-web";

import type { Span } from "./outline.js";

const { Decoration, EditorView } = view;

const THEME = EditorView.theme(
  {
    "&": { height: "100%" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
    ".cm-content": { padding: "8px 0 40px", caretColor: "var(--accent)" },
    ".cm-gutters": { background: "var(--panel)", color: "#6b7389", border: "none" },
    ".cm-lineNumbers .cm-gutterElement": { paddingLeft: "12px" },
    ".cm-gutters:not(:hover) .cm-foldGutter span[title='Fold line']": { opacity: 0 },
    ".cm-activeLine": { background: "transparent" },
    "&.cm-focused .cm-activeLine": { background: "#ffffff08" },
    ".cm-line.marked": {
      backgroundImage: "linear-gradient(#ffb5471a, #ffb5471a)",
      boxShadow: "inset 2px 0 var(--accent)",
    },
    ".cm-tooltip": {
      background: "var(--raised)",
      border: "1px solid #3a4055",
      borderRadius: "6px",
      maxWidth: "min(34em, 94vw)",
    },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 10px" },
    ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "#ffb54733", color: "#fff" },
    ".cm-completionMatchedText": { textDecoration: "none", color: "var(--accent)" },
    ".cm-completionDetail": { fontStyle: "normal", color: "var(--dim)", marginLeft: "1.2em" },
    ".cm-completionInfo": { whiteSpace: "normal", width: "max-content" },
    ".cm-tooltip-hover .help": { padding: "6px 10px" },
    ".number": { color: "#f5c78a" },
    ".cm-lintRange-error": { backgroundColor: "#ff555530" },
  },
  { dark: true },
);

const COLOURS = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: "#8cc2ff" },
  { tag: tags.string, color: "#a5dda0" },
  { tag: tags.comment, color: "#8189a0", fontStyle: "italic" },
  { tag: [tags.separator, tags.punctuation, tags.squareBracket, tags.brace], color: "#8189a0" },
  { tag: [tags.labelName, tags.typeName], color: "#c9a6ff" },
]);

/** YAML's grammar does not tell numbers from other plain values. */
const numbers = new view.MatchDecorator({
  regexp: /(?<![\w./"])-?\d*\.?\d+(?:ms|s|f|dB)?(?![\w/"])/g,
  decoration: Decoration.mark({ class: "number" }),
});
const NUMBERS = view.ViewPlugin.define(
  (editor) => ({
    marks: numbers.createDeco(editor),
    update(update: view.ViewUpdate): void {
      this.marks = numbers.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

/** Marks the lines that start at these places, in place of any others. */
const markLines = StateEffect.define<number[]>();
const MARKED = StateField.define<view.DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) => {
    const starts = effects.find((effect) => effect.is(markLines))?.value;
    const line = Decoration.line({ class: "marked" });
    return starts ? Decoration.set(starts.map((start) => line.range(start))) : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** A long line wraps to under its own first word, so that the nesting still shows on a narrow screen. */
const hanging = new view.MatchDecorator({
  regexp: /^( *(?:- )?)\S/g,
  decorate: (add, from, _, [, start]) => {
    const indent = `${Math.min(start.length, 16) + 2}ch`;
    add(
      from,
      from,
      Decoration.line({
        attributes: { style: `padding-left: calc(${indent} + 6px); text-indent: -${indent}` },
      }),
    );
  },
});
const HANGING = view.ViewPlugin.define(
  (editor) => ({
    marks: hanging.createDeco(editor),
    update({ docChanged, viewportChanged }: view.ViewUpdate): void {
      if (docChanged || viewportChanged) this.marks = hanging.createDeco(editor);
    },
  }),
  { decorations: ({ marks }) => marks },
);

/** The text of one file at a time. Each keeps its own history of edits. */
export class Editor {
  path = "";
  readonly #view: view.EditorView;
  readonly #extensions: Extension;
  readonly #states = new Map<string, EditorState>();

  constructor(
    parent: HTMLElement,
    completion: Extension,
    onEdit: (path: string, text: string) => void,
  ) {
    this.#extensions = [
      [
        yaml(),
        syntaxHighlighting(COLOURS),
        THEME,
        NUMBERS,
        MARKED,
        HANGING,
        EditorView.lineWrapping,
      ],
      [view.lineNumbers(), foldGutter(), view.highlightActiveLine(), view.highlightSpecialChars()],
      [history(), bracketMatching(), closeBrackets(), completion],
      view.keymap.of([
        { key: "Tab", run: acceptCompletion },
        indentWithTab,
        ...closeBracketsKeymap,
      ]),
      view.keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "The sequence, in YAML" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit(this.path, this.text)),
    ];
    this.#view = new EditorView({
      parent,
      state: EditorState.create({ extensions: [THEME, EditorView.editable.of(false)] }),
    });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Forgets every file, and their histories. */
  close(): void {
    this.#states.clear();
    this.path = "";
  }

  /** Turns to a file. `text` is used only if it has not been open since `close`. */
  open(path: string, text: string): void {
    if (this.path) this.#states.set(this.path, this.#view.state);
    this.path = path;
    this.#view.setState(
      this.#states.get(path) ?? EditorState.create({ doc: text, extensions: this.#extensions }),
    );
    this.#view.dispatch({
      effects: EditorView.scrollIntoView(this.#view.state.selection.main.head, { y: "center" }),
    });
  }

  /** Makes an edit that can be undone, and shows where. */
  change(change: Span & { insert: string }): void {
    this.#view.dispatch({ changes: change });
    const blank = change.insert.length - change.insert.trimStart().length;
    this.reveal({ from: change.from + blank, to: change.from + change.insert.length });
  }

  /** Scrolls to some text, and marks its lines. */
  reveal({ from, to }: Span, { focus = false } = {}): void {
    const { doc } = this.#view.state;
    const [first, last] = [
      doc.lineAt(from).number,
      doc.lineAt(Math.max(from, from + doc.sliceString(from, to).trimEnd().length)).number,
    ];
    this.#mark(
      Array.from({ length: last - first + 1 }, (_, index) => first + index),
      from,
    );
    if (focus) this.#view.focus();
  }

  /** Marks the lines that have been added to `previous` or changed. */
  revealNew(previous: string): void {
    const added: number[] = [];
    let line = 1;
    for (const part of diffLines(previous, this.text)) {
      const lines = part.removed ? [] : Array.from({ length: part.count }, () => line++);
      if (part.added)
        added.push(...lines.filter((number) => this.#view.state.doc.line(number).text.trim()));
    }
    if (added.length > 0) this.#mark(added, this.#view.state.doc.line(added[0]).from);
  }

  /** Underlines those of `diagnostics` that are in the open file. */
  showDiagnostics(diagnostics: readonly Diagnostic[]): void {
    const marks = diagnostics
      .filter(({ file }) => file === this.path)
      .map(({ severity, message, hint, ...place }): Mark => {
        return {
          ...spanOf(this.#view.state.doc, place),
          severity,
          message: hint ? `${message}\n${hint}` : message,
        };
      });
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  revealDiagnostic(diagnostic: Diagnostic): void {
    this.reveal(spanOf(this.#view.state.doc, diagnostic), { focus: true });
  }

  #mark(lines: number[], anchor: number): void {
    const starts = lines.map((line) => this.#view.state.doc.line(line).from);
    const scroll = EditorView.scrollIntoView(anchor, {
      y: "start",
      yMargin: this.#view.dom.clientHeight / 4,
    });
    this.#view.dispatch({ selection: { anchor }, effects: [markLines.of(starts), scroll] });
  }
}

/** The engine counts code points, and the editor UTF-16 units. */
function spanOf(
  doc: Text,
  { line, column, length }: Pick<Diagnostic, "line" | "column" | "length">,
): Span {
  const { from, text } = doc.line(Math.min(line ?? 1, doc.lines));
  const offset = (count: number): number => from + Array.from(text).slice(0, count).join("").length;
  const start = (column ?? 1) - 1;
  return { from: offset(start), to: offset(start + (length ?? text.length)) };
}
