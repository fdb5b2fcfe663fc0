// CodeMirror, which tools/site/live_editor.py puts beside this file. It is loaded on first use.

import { closeBrackets, closeBracketsKeymap } from "./codemirror/codemirror-autocomplete.js";
import { defaultKeymap, history, historyKeymap } from "./codemirror/codemirror-commands.js";
import { python } from "./codemirror/codemirror-lang-python.js";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "./codemirror/codemirror-language.js";
import { EditorView, keymap, lineNumbers } from "./codemirror/codemirror-view.js";
import { classHighlighter } from "./codemirror/lezer-highlight.js";

// Tab is left to the browser, so that the keyboard is never trapped.
export function openEditor(parent, { code, label, onChange, onRun }) {
  const run = () => {
    onRun();
    return true;
  };
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }]),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      history(),
      lineNumbers(),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      closeBrackets(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(update.state.doc.toString())),
    ],
  });
  return {
    focus: () => view.focus(),
    set(insert) {
      const { doc } = view.state;
      if (insert !== doc.toString()) view.dispatch({ changes: { from: 0, to: doc.length, insert } });
    },
  };
}
