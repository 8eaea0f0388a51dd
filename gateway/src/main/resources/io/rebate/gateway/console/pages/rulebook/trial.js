import { correct, effect } from '../../kit/corrections.js';
import { fromLocalTime, plusDays, today } from '../../kit/format.js';
import { failure, field, submitted } from '../../kit/parts.js';
import { Action, html, nothing, redraw } from '../../kit/view.js';
import { t } from '../../kit/words.js';

/** A dry run of the draft over past orders. */
export class Trial {
  #action = new Action();
  #stop = new AbortController();
  #shown = nothing;

  /** What it found, or is finding, no longer tells of the draft. */
  drop() {
    this.#stop.abort();
    this.#shown = nothing;
  }

  /** Without a sound `rulebook`, it cannot be started. */
  view(rulebook) {
    const { busy, error } = this.#action;
    const start = (days) => this.#action.run(() => this.#run(rulebook, days));
    return html`<form class="padded" @submit=${submitted(start)} @input=${() => { this.drop(); redraw(); }}>
      <p>${t('rules.trialHint')}</p>
      <div class="pair">
        ${field(t('reports.from'), html`<input name="from" type="date" value=${plusDays(today(), -29)} required>`)}
        ${field(t('reports.to'), html`<input name="to" type="date" value=${today()} required>`)}
      </div>
      <button id="try" aria-busy=${busy} ?disabled=${!rulebook || busy}>${t('rules.try')}</button>
      ${failure(error)}<div class="outcome">${this.#shown}</div></form>`;
  }

  async #run(rulebook, { from, to }) {
    const { signal } = (this.#stop = new AbortController());
    const show = (shown) => {
      this.#shown = signal.aborted ? nothing : shown;
      redraw();
    };
    const span = { from: fromLocalTime(`${from}T00:00`), until: fromLocalTime(`${plusDays(to, 1)}T00:00`) };
    show(effect(await correct('reprice', { ...span, rulebook, dryRun: true }, { signal, show })));
  }
}
