import { html, svg } from './view.js';

const PATHS = {
  overview: 'M3 12h4l3-8 4 16 3-8h4',
  lookup: 'M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l5 5',
  withdrawals: 'M3 6h18v13H3zM3 10h18M7 15h4',
  rulebook: 'M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0 2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0 2 2 0 1 0-4 0',
  letters: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5',
  reports: 'M5 20v-8M12 20V4M19 20V9',
  jobs: 'M4 4h16v6H4zM4 14h16v6H4zM8 7h.01M8 17h.01',
  reference: 'M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14',
  globe: 'M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18',
  leave: 'M10 4H5v16h5M15 8l4 4-4 4M19 12H9',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  alert: 'M12 4l9.5 16h-19zM12 10v4M12 17h.01',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  outside: 'M14 4h6v6M20 4l-9 9M18 14v6H4V6h6',
  next: 'M9 6l6 6-6 6',
  up: 'M6 15l6-6 6 6',
  down: 'M6 9l6 6 6-6',
  remove: 'M6 6l12 12M18 6L6 18',
  add: 'M12 5v14M5 12h14',
};

export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">${svg`<path d=${PATHS[name]} />`}</svg>`;
