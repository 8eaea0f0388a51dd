// A rulebook as the editor holds it: amounts and shares are the text that was typed.
import { hundredths, parseHundredths, share } from '../../kit/format.js';

export const CONDITIONS = ['network', 'itemId', 'shopId', 'categoryId', 'channelGroup', 'level', 'from', 'until'];
export const LIMITS = ['minWithdrawalFen', 'dailyWithdrawalLimitFen', 'claimsPerDay'];

const asText = (value) => (typeof value === 'bigint' ? hundredths(value) : String(value ?? ''));

/** Text that is no number: `word` says so, at `field` of `owner`. */
class Typo {
  constructor(owner, field, word) {
    Object.assign(this, { owner, field, word });
  }
}

export class Draft {
  edited = false;

  constructor({ rules, channelGroups, risk, version }) {
    this.version = version;
    this.rules = rules.map((rule) => ({
      id: rule.id,
      match: { ...rule.match },
      shareBps: share(rule.shareBps),
      capFen: asText(rule.capFen),
      hold: rule.hold.replace(/^P(\d+)D$/, '$1').replace(/^PT/, '').toLowerCase(),
    }));
    this.groups = Object.entries(channelGroups ?? {}).map(([name, channels]) => ({ name, channels: channels.join('\n') }));
    this.risk = Object.fromEntries(LIMITS.map((name) => [name, asText(risk?.[name])]));
  }

  /** Gives `{rulebook}` as the API takes it, or the first `{fault}`. */
  toRulebook() {
    try {
      const risk = Object.fromEntries(LIMITS.map((name) =>
        [name, name.endsWith('Fen') ? number(this.risk, name) : this.risk[name].trim() || undefined]));
      return { rulebook: { rules: this.rules.map(toRule), channelGroups: this.#channelGroups(), risk } };
    } catch (fault) {
      if (fault instanceof Typo) return { fault };
      throw fault;
    }
  }

  /** Finds what a refusal by the gateway, such as `rules[2].hold: ...`, is about. */
  place(message) {
    const index = /^rules\[(\d+)]/.exec(message)?.[1];
    const text = message.replace(/^rules\[\d+][.:]? ?/, '');
    const field = [...CONDITIONS, ...LIMITS, 'shareBps', 'capFen', 'hold', 'id'].find((name) => RegExp(`\\b${name}\\b`).test(text));
    if (index) return { owner: this.rules[index], field, text };
    return { owner: LIMITS.includes(field) ? this.risk : this.rules.at(-1), field, text };
  }

  #channelGroups() {
    const groups = new Map();
    for (const group of this.groups) {
      if (!group.name || groups.has(group.name)) throw new Typo(group, 'name', 'groupName');
      groups.set(group.name, group.channels.split('\n').map((line) => line.trim()).filter(Boolean));
    }
    return Object.fromEntries(groups);
  }
}

function toRule(rule) {
  const blank = Object.keys(rule.match).find((name) => !rule.match[name]);
  if (blank) throw new Typo(rule, blank, 'blank');
  const shareBps = number(rule, 'shareBps');
  if (shareBps === undefined) throw new Typo(rule, 'shareBps', 'blank');
  // The gateway would say it in basis points.
  if (shareBps < 0n || shareBps > 10_000n) throw new Typo(rule, 'shareBps', 'percent');
  const hold = rule.hold.trim().normalize('NFKC');
  if (!/^(\d+|(\d+(\.\d+)?[hms])+)$/i.test(hold)) throw new Typo(rule, 'hold', 'hold');
  return {
    id: rule.id,
    match: Object.keys(rule.match).length ? { ...rule.match } : undefined,
    shareBps,
    capFen: number(rule, 'capFen'),
    hold: /^\d+$/.test(hold) ? `P${hold}D` : `PT${hold.toUpperCase()}`,
  };
}

/** Yuan to fen, or percent to basis points. */
function number(owner, field) {
  if (!owner[field].trim()) return undefined;
  const value = parseHundredths(owner[field]);
  if (value === null) throw new Typo(owner, field, 'number');
  return value;
}
