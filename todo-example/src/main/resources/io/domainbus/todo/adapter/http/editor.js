// A text that is edited in place. Only Enter or Save saves an edit, and only Escape or Cancel drops it: it outlasts a loss
// of focus, news from the server, and a save that fails.
import {el, refreshSoon, setText} from './ui.js';

export class Editor {
  #saved = '';
  #editable = false;
  #text;

  /** `save` sends a text and returns it as the server has stored it, or nothing after a failure. */
  constructor(label, save) {
    const submit = async () => {
      const draft = this.#text.textContent;
      const stored = this.isOpen ? await save(draft) : this.#saved;
      if (stored === undefined) return;
      this.#saved = stored;
      if (this.#text.textContent === draft) this.#close();
    };
    this.#text = el('span.text', {
      ariaLabel: label,
      dir: 'auto',
      spellcheck: false,
      oninput: () => this.element.classList.add('editing'),
      onkeydown: event => {
        if (event.key !== 'Enter' || event.isComposing) return;
        event.preventDefault();
        submit();
      },
    });
    this.element = el('span.editor', {onkeydown: ({key, isComposing}) => void (key === 'Escape' && !isComposing && this.#close())},
      this.#text,
      el('span.choices', {},
        el('button.save', {onclick: submit}, 'Save'), el('button.cancel', {onclick: () => this.#close()}, 'Cancel')));
  }

  get isOpen() {
    return this.element.classList.contains('editing');
  }

  /** Takes what the server has, and shows it unless an edit is open. */
  show(text, editable) {
    this.#saved = text;
    this.#editable = editable;
    if (this.isOpen) return;
    setText(this.#text, text);
    Object.assign(this.#text, {contentEditable: editable ? 'plaintext-only' : 'false', role: editable ? 'textbox' : null});
  }

  #close() {
    this.element.classList.remove('editing');
    this.show(this.#saved, this.#editable);
    refreshSoon();
  }
}
