// One todo. Its elements last as long as it is listed, so no news takes away the focus or an open edit.
import {Editor} from './editor.js';
import {command, read} from './server.js';
import {el, setText} from './ui.js';

export class Row {
  #todo;
  #readOnly;
  #tick = el('button.tick', {onclick: () => this.#change('complete', 'COMPLETED')});
  #archive = el('button.archive', {onclick: () => this.#change('archive', 'ARCHIVED')}, 'Archive');
  #status = el('span.status');
  #version = el('code');
  #title = new Editor('Title', async title => this.show(await command('PATCH', this.#path, {title}))?.title);
  element = el('li', {}, this.#tick, this.#title.element, this.#version, this.#archive, this.#status);

  constructor(todo, readOnly) {
    this.#readOnly = readOnly;
    this.show(todo);
  }

  get isBeingEdited() {
    return this.#title.isOpen;
  }

  /** Shows the todo, if there is one, and returns it. */
  show(todo) {
    if (!todo) return todo;
    const {title, status, version} = this.#todo = todo;
    const changeable = !this.#readOnly && status !== 'ARCHIVED';
    this.element.className = status.toLowerCase();
    Object.assign(this.#tick, {ariaLabel: `Complete ${title}`, disabled: !changeable || status !== 'OPEN'});
    Object.assign(this.#archive, {ariaLabel: `Archive ${title}`, hidden: !changeable});
    Object.assign(this.#status, {textContent: status.toLowerCase(), hidden: changeable});
    setText(this.#version, `v${version}`);
    this.#title.show(title, changeable);
    return todo;
  }

  get #path() {
    return `api/todos/${this.#todo.id}`;
  }

  /** It is no error if an earlier click, or somebody else, has already given the todo the status. */
  async #change(action, status) {
    this.show(await command('POST', `${this.#path}/${action}`, undefined, async refusal => {
      const todo = refusal.status === 409 && await read(this.#path);
      if (todo.status !== status) throw refusal;
      return todo;
    }));
  }
}
