document.addEventListener('DOMContentLoaded', () => {
  'use strict';
  const $ = (id) => document.getElementById(id);
  const make = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
  const say = (text, failed) => Object.assign($('status'), { textContent: text, className: failed ? 'failed' : '' });
  let running;

  async function call(path, options) {
    const token = $('token').value.trim();
    const answer = await fetch(path, { ...options, headers: token ? { Authorization: 'Bearer ' + token } : {} });
    if (answer.status === 401) {
      $('asking').hidden = false;
      throw new Error(token ? 'That token is wrong.' : 'This server needs its token.');
    }
    const body = await answer.json().catch(() => ({ error: 'The server answered ' + answer.status + '.' }));
    if (!answer.ok) throw new Error(body.error);
    return body;
  }

  async function describe() {
    const { model, types } = await call('v1/schema');
    $('model').textContent = `${model.location} on ${model.device}, in ${model.precision}`;
    $('types').replaceChildren(...types.flatMap((t) => [make('dt', t.name), make('dd', t.roles.join(', ') || 'no roles')]));
    $('schema').hidden = false;
  }

  async function extract() {
    running?.abort();
    running = new AbortController();
    say('Extracting…');
    $('result').replaceChildren();
    $('raw').hidden = true;
    const body = JSON.stringify({ text: $('text').value, minConfidence: $('least').value === '' ? null : $('least').valueAsNumber });
    const found = await call('v1/extract', { method: 'POST', body, signal: running.signal });
    eventsmith.draw($('result').appendChild(document.createElement('figure')), found);
    $('json').textContent = JSON.stringify(found, null, 2);
    $('raw').hidden = false;
    say(found.events.length === 1 ? '1 event' : `${found.events.length} events`);
    if ($('schema').hidden) await describe();
  }

  const report = (error) => error.name === 'AbortError' || say(error.message, true);
  $('form').addEventListener('submit', (event) => {
    event.preventDefault();
    extract().catch(report);
  });
  $('text').addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) $('form').requestSubmit();
  });
  describe().catch(report);
});
