// uPlot behind an element, with a legend that shows the values under the pointer.
import uPlot from '../lib/uplot/dist/uPlot.esm.js';
import { html, render } from './view.js';
import { language } from './words.js';

const HEIGHT = 210;
const COLOURS = {
  taobao: '#f08a24', pdd: '#d6456b', jd: '#7a5fd3', native: '#2a9d9f',
  local: '#2f9e6b', redis: '#3d7fd9', mysql: '#f08a24', bloom: '#7a5fd3', main: '#e0482b',
};
const FURTHER_COLOURS = ['#3d7fd9', '#8a9a2b', '#b565a7', '#8c6d4f'];
const colourOf = ({ name }, index) => COLOURS[name] ?? FURTHER_COLOURS[index % FURTHER_COLOURS.length];

/**
 * `spec` has `x`, `xText(x)`, `tick(x)`, `steps` between ticks, and `series` of
 * `{name, label, values, text(index)}`. `bars` stacks the series. `span` fixes the width in x.
 */
export const chart = (spec) => html`<rebate-chart .spec=${spec}></rebate-chart>`;

class Chart extends HTMLElement {
  #spec;
  #plot;
  #shape;
  #legend = document.createElement('div');
  #resizing = new ResizeObserver(() => this.#draw());

  set spec(spec) {
    this.#spec = spec;
    this.#draw();
  }

  connectedCallback() {
    this.prepend(this.#legend);
    this.#resizing.observe(this);
  }

  disconnectedCallback() {
    this.#resizing.disconnect();
    this.#plot?.destroy();
    this.#plot = this.#shape = null;
  }

  #draw() {
    if (!this.clientWidth) return;
    const { x, series, bars } = this.#spec;
    const shape = [this.clientWidth, language, ...series.map(({ name }) => name)].join();
    const data = [x, ...(bars ? stacked(series).reverse() : series.map(({ values }) => values))];
    if (shape === this.#shape) {
      this.#plot.setData(data);
    } else {
      this.#shape = shape;
      this.#plot?.destroy();
      this.#plot = new uPlot(this.#options(), data, this);
    }
    this.#describe();
  }

  #describe() {
    const { x, xText, series } = this.#spec;
    const index = Math.min(this.#plot?.cursor.idx ?? Infinity, x.length - 1);
    render(html`<div class="legend">${index < 0 ? '' : html`${series.map((one, i) => html`<span>
      <svg viewBox="0 0 8 8"><circle cx="4" cy="4" r="4" fill=${colourOf(one, i)} /></svg>
      ${one.label} <b>${one.values[index] == null ? '—' : one.text(index)}</b></span>`)}
      <time>${xText(x[index])}</time>`}</div>`, this.#legend);
  }

  #options() {
    const { series, bars, span, steps } = this.#spec;
    const style = getComputedStyle(this);
    const axis = { stroke: style.color, font: `11px ${style.fontFamily}`, ticks: { show: false } };
    const compact = new Intl.NumberFormat(language, { notation: 'compact', maximumSignificantDigits: 3 });
    const drawn = series.map((one, i) => {
      const colour = colourOf(one, i);
      return bars
        ? { fill: colour, width: 0, paths: uPlot.paths.bars({ size: [0.66, 36] }), points: { show: false } }
        : { stroke: colour, width: 1.75, fill: series.length === 1 ? `${colour}1c` : null, points: { show: false } };
    });
    return {
      width: this.clientWidth,
      height: HEIGHT,
      padding: [18, 26, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      scales: {
        x: { time: false, range: () => this.#range(span) },
        y: { range: (plot, least, most) => [0, Math.max(1, most * 1.15)] },
      },
      axes: [
        { ...axis, size: 26, space: 64, incrs: steps, grid: { show: false }, values: (plot, ticks) => ticks.map(this.#spec.tick) },
        { ...axis, size: 46, grid: { stroke: '#88888822', width: 1 }, values: (plot, ticks) => ticks.map(compact.format) },
      ],
      series: [{}, ...(bars ? drawn.reverse() : drawn)],
      hooks: { setCursor: [() => this.#describe()] },
    };
  }

  /** A live chart starts at a minute wide, and grows to its span. */
  #range(span) {
    const { x } = this.#spec;
    const last = x.at(-1) ?? Date.now() / 1000;
    return span ? [Math.max(last - span, Math.min(x[0] ?? last, last - 60)), last] : [x[0] - 0.5, last + 0.5];
  }
}

/** Running sums. Drawn from the last to the first, they look stacked. */
function stacked(series) {
  let below = [];
  return series.map(({ values }) => (below = values.map((value, i) => value + (below[i] ?? 0))));
}

customElements.define('rebate-chart', Chart);
