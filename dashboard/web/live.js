// Keeps a page up to date by asking for it again, which needs nothing of proxies and port-forwards and
// recovers by itself. Only what differs is touched, so focus, selection and scrolling stay.

const PAUSE = 400;

function morph(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.hasAttribute('data-own') || old.isEqualNode(fresh)) return;
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const {name, value} of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const keyOf = node => node.dataset?.key;
  const kept = new Set([...fresh.children].map(keyOf));
  for (const child of [...old.children]) if (keyOf(child) && !kept.has(keyOf(child))) child.remove();
  const children = [...fresh.childNodes];
  children.forEach((child, i) => {
    const present = old.childNodes[i];
    if (present && keyOf(present) === keyOf(child)) morph(present, child);
    else old.insertBefore(child, present ?? null);
  });
  while (old.childNodes.length > children.length) old.lastChild.remove();
}

const tags = new Map();

// ask gives a finished request, whose status is 304 if nothing has changed and 0 if nobody answered.
// XMLHttpRequest, unlike fetch, can parse a page under Trusted Types.
function ask(url, responseType) {
  return new Promise(resolve => {
    const request = Object.assign(new XMLHttpRequest(), {responseType, timeout: 40000});
    request.open('GET', url);
    request.overrideMimeType('text/html; charset=utf-8'); // or an empty answer is parsed as faulty XML
    if (tags.get(url)) request.setRequestHeader('If-None-Match', tags.get(url));
    request.onloadend = () => {
      tags.set(url, request.getResponseHeader('ETag'));
      resolve(request);
    };
    request.send();
  });
}

let curvesAreStale = true;

async function refreshPage() {
  const {status, response} = await ask(location.pathname + location.search, 'document');
  const [main, fresh] = [document, response].map(page => page?.querySelector('main'));
  document.getElementById('offline').textContent = fresh || status === 304 ? '' : 'No connection. Trying again…';
  if (!fresh) return;
  if (!fresh.hasAttribute('data-live') || status === 200 && main.querySelector('[data-problem]')) return location.reload();
  const log = document.getElementById('log');
  const following = log && log.scrollTop + log.clientHeight >= log.scrollHeight - 30;
  morph(main, fresh);
  if (following) log.scrollTop = log.scrollHeight;
  curvesAreStale = true;
  applyFind();
  drawEdges();
}

async function refreshCurves() {
  if (!document.getElementById('charts') || !curvesAreStale && !document.querySelector('[data-running]')) return;
  curvesAreStale = false;
  const {status, response} = await ask(location.pathname + '/curves', 'json');
  if (status === 200) drawCharts(response);
  else if (status !== 304) curvesAreStale = true;
}

async function repeat(refresh) {
  try {
    if (!document.hidden) await refresh();
  } finally {
    setTimeout(repeat, PAUSE, refresh);
  }
}

if (document.querySelector('main[data-live]')) {
  document.getElementById('log')?.scrollTo(0, Number.MAX_SAFE_INTEGER);
  setTimeout(repeat, PAUSE, refreshPage);
  repeat(refreshCurves);
}
