import { signIn } from '../kit/api.js';
import { failure, field, submitted } from '../kit/parts.js';
import { Action, html } from '../kit/view.js';
import { t } from '../kit/words.js';

export default function (done) {
  const attempt = new Action();
  const submit = ({ key }) => attempt.run(() => signIn(key).then(done));
  return () => html`
    <form class="card" @submit=${submitted(submit)}>
      <img src="logo.svg" alt="">
      <h1>${t('signIn.title')}</h1>
      <p>${t('signIn.hint')}</p>
      ${field(t('signIn.key'), html`<input name="key" type="password" required autofocus autocomplete="off">`)}
      ${failure(attempt.error)}
      <button class="primary" ?disabled=${attempt.busy}>${t('signIn.submit')}</button>
      <small>${t('signIn.where')}</small>
    </form>`;
}
