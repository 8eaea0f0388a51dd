// Amounts, times and counts as text, and back. Every time is shown in UTC+8, like the reports' days.
import { language, word } from './words.js';

const CHINA_OFFSET_MS = 8 * 3_600_000;
const DAY_MS = 86_400_000;

export const count = (number) => number.toLocaleString('en-US');

/** 1234n as 12.34, for a field. */
export function hundredths(value) {
  const size = value < 0n ? -value : value;
  return `${value < 0n ? '-' : ''}${size / 100n}.${String(size % 100n).padStart(2, '0')}`;
}

/** 12.34 as 1234n, also as a Chinese keyboard types it. Anything else, 1.234 too, gives null. */
export function parseHundredths(text) {
  const parts = /^([+-]?)(\d+|\d{1,3}(?:,\d{3})+)(?:\.(\d{0,2}))?$/.exec(text.normalize('NFKC').trim());
  return parts && BigInt(parts[1] + parts[2].replaceAll(',', '') + (parts[3] ?? '').padEnd(2, '0'));
}

export function yuan(fen) {
  const digits = hundredths(fen < 0n ? -fen : fen).replace(/\B(?=(\d{3})+\.)/g, ',');
  return `${fen < 0n ? '−' : ''}¥${digits}`;
}

export const signedYuan = (fen) => (fen > 0n ? '+' : '') + yuan(fen);
export const sumFen = (items, field) => items.reduce((sum, item) => sum + item[field], 0n);
export const share = (bps) => hundredths(BigInt(bps)).replace(/\.?0+$/, '');

/** As a datetime-local field takes it. */
export const localTime = (time) => new Date(+new Date(time) + CHINA_OFFSET_MS).toISOString().slice(0, 19);
export const fromLocalTime = (text) => `${text.length === 16 ? `${text}:00` : text}+08:00`;
export const time = (instant) => (instant ? localTime(instant).replace('T', ' ') : '—');
export const today = () => localTime(Date.now()).slice(0, 10);
export const plusDays = (day, days) => new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

export function ago(instant) {
  const seconds = Math.max(0, (Date.now() - Date.parse(instant)) / 1000);
  const units = [['day', 86_400], ['hour', 3600], ['minute', 60], ['second', 1]];
  const [unit, size] = units.find(([, length]) => seconds >= length) ?? units.at(-1);
  return new Intl.RelativeTimeFormat(language).format(-Math.floor(seconds / size), unit);
}

export function duration(iso) {
  const part = (whole, n, unit) => `${word('unit', unit, { n })} `;
  return iso.replace(/[PT]/g, '').replace(/([0-9.]+)([DHMS])/g, part).trim();
}

export function bytes(size) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, size)) / 10));
  return `${(size / 1024 ** power).toFixed(power ? 1 : 0)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}
