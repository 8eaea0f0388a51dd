// The one way in which the console changes money: say what will happen, and wait for a yes.
import { failure, submitted } from './parts.js';
import { html, nothing, render } from './view.js';
import { t } from './words.js';

const TOAST_MS = 5000;

export function closeDialog() {
  document.querySelector('dialog')?.close();
}

export function toast(text) {
  document.querySelector('.toast')?.remove();
  const element = Object.assign(document.createElement('div'), { className: 'toast', role: 'status', textContent: text });
  document.body.prepend(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/**
 * `run(fields, step)` does the work. With a `preview(fields, step)`, that comes first and its
 * result is shown; any edit takes the dialog back to it. `step.show` reports progress, and
 * `step.signal` tells that the dialog was closed.
 */
export function ask({ title, body, confirm, danger, preview, run }) {
  if (document.querySelector('dialog[open]')) return;
  const dialog = document.createElement('dialog');
  const closing = new AbortController();
  const state = { busy: false, ready: !preview, shown: nothing, error: null };
  const update = (change) => render(view(Object.assign(state, change)), dialog);
  const step = { signal: closing.signal, show: (shown) => update({ shown }) };

  async function submit(fields) {
    if (state.busy) return;
    update({ busy: true, error: null });
    try {
      if (state.ready) {
        await run(fields, step);
        dialog.close();
      } else {
        update({ shown: await preview(fields, step), ready: true, busy: false });
        // Enter, held down or pressed twice, must not confirm what has not been read.
        dialog.querySelector('.outcome').focus();
      }
    } catch (error) {
      update({ busy: false, error });
    }
  }

  // The preview has a button of its own, so that the second click of a double click confirms nothing.
  const view = ({ busy, ready, shown, error }) => html`
    <form @submit=${submitted(submit)} @input=${() => preview && update({ ready: false, shown: nothing })}>
      <h2 id="dialog-title">${title}</h2>
      <fieldset ?disabled=${busy}>${body}</fieldset>
      <div class="outcome" tabindex="-1">${shown}</div>
      ${failure(error)}
      <footer aria-busy=${busy}>
        <button type="button" ?disabled=${busy && ready} @click=${() => dialog.close()}>${t('common.cancel')}</button>
        ${preview ? html`<button id="preview" type=${ready ? 'button' : 'submit'} ?disabled=${busy || ready}>
          ${t('common.dryRun')}</button>` : nothing}
        <button id="confirm" class=${danger ? 'danger' : 'primary'} ?disabled=${busy || !ready}>${confirm}</button>
      </footer>
    </form>`;

  dialog.setAttribute('aria-labelledby', 'dialog-title');
  dialog.addEventListener('cancel', (event) => state.busy && state.ready && event.preventDefault());
  dialog.addEventListener('close', () => {
    closing.abort();
    dialog.remove();
  });
  update({});
  document.body.prepend(dialog);
  dialog.showModal();
}
