// Draws a document. Whatever comes from it reaches the page through textContent alone.

const SIGNS = {
  right: '✓', missed: '−', spurious: '+', boundary: '↔', 'wrong type': '≠', 'wrong role': '⇄', 'wrong trigger': '↯',
};
const HUES = [255, 150, 25, 310, 195, 70, 350, 120];

function hueOf(type) {
  return HUES[[...type].reduce((sum, character) => (sum * 31 + character.codePointAt(0)) % 65521, 0) % HUES.length];
}

// nameOf gives an event's type with its attributes, such as "Binding [Negation, Certainty=low]".
function nameOf({type, attributes}) {
  const said = Object.entries(attributes ?? {}).map(([name, value]) => value === 'true' ? name : `${name}=${value}`);
  return said.length > 0 ? `${type} [${said.join(', ')}]` : type;
}

// eventsOf numbers one side's events in the order of the text. The first part of each is the event itself.
function eventsOf(sources, side, letter, units) {
  const at = source => (source.trigger ?? source.arguments?.[0])?.start ?? 0;
  const events = (sources ?? []).toSorted((a, b) => at(a) - at(b)).map((source, i) => ({source, side, tag: letter + (i + 1)}));
  const tags = new Map(events.filter(event => event.source.id).map(event => [event.source.id, event.tag]));
  for (const event of events) {
    const part = (of, span, name) => ({
      event, name, kind: of.kind, verdict: of.verdict, chosen: of.chosen, confidence: of.confidence, inner: tags.get(of.event),
      head: of === event.source, start: span && units(span.start), end: span && units(span.end), elements: [],
    });
    const {source} = event;
    event.parts = [part(source, source.trigger, nameOf(source)), ...(source.arguments ?? []).map(a => part(a, a, a.role))];
  }
  return events;
}

function describe(part, text) {
  const notes = [part.kind, part.confidence && `confidence ${part.confidence.toFixed(2)}`].filter(Boolean);
  return [
    part.name, part.end > part.start && `“${text.slice(part.start, part.end)}”`,
    part.inner && `= event ${part.inner}`, notes.length > 0 && `(${notes.join(', ')})`,
  ].filter(Boolean).join(' ');
}

// piece makes an element that belongs to a part, takes its colour and lights up with it.
function piece(className, part) {
  const element = make('span', className);
  element.part = part;
  element.classList.toggle('head', part.head);
  if (part.kind) {
    element.dataset.kind = part.kind;
    element.classList.toggle('chosen', Boolean(part.chosen));
  } else {
    element.style.setProperty('--hue', hueOf(part.event.source.type));
  }
  part.elements.push(element);
  return element;
}

function labelOf(part, tagged, text) {
  const label = piece('label', part);
  label.title = describe(part, text);
  if (tagged) label.append(make('b', 'tag', part.event.tag));
  if (part.kind) label.append(make('b', 'sign', SIGNS[part.kind]));
  label.append(make('bdi', '', part.name));
  if (part.inner) label.append(make('b', 'tag', '→' + part.inner));
  if (part.chosen) label.append(make('i', 'kind', part.kind));
  return label;
}

function place(element, left, right, lane) {
  element.style.left = left + 'px';
  if (right !== undefined) element.style.width = right - left + 'px';
  if (lane !== undefined) element.style.setProperty('--lane', lane);
  return element;
}

// buildLine makes a line's elements. Away from its trigger, an event's first label says whose it is.
function buildLine(line, text, names) {
  line.element = make('div', 'line');
  line.words = make('div', 'words', text.slice(line.start, line.end));
  line.words.dir = line.direction;
  const tagged = new Set();
  line.bands = ['above', 'below'].map(side => {
    const element = make('div', 'band ' + side);
    const marks = line.parts.filter(part => part.event.side === side).map(part => {
      const label = element.appendChild(labelOf(part, !tagged.has(part.event), text));
      tagged.add(part.event);
      return {part, label};
    });
    if (names) element.dataset.name = names[side];
    return {element, marks};
  });
  const [above, below] = line.bands.map(band => band.marks.length > 0 ? [band.element] : []);
  line.element.append(...above, line.words, ...below);
  line.element.classList.toggle('marked', line.parts.length > 0);
}

function measureLine(line) {
  const origin = line.words.getBoundingClientRect();
  line.width = origin.width;
  for (const mark of line.bands.flatMap(band => band.marks)) {
    const {start, end} = mark.part;
    const rects = rectsOf(line.words.firstChild, Math.max(start, line.start) - line.start, Math.min(end, line.end) - line.start);
    mark.left = Math.max(0, Math.min(origin.right, ...rects.map(rect => rect.left)) - origin.left);
    mark.right = Math.min(line.width, Math.max(origin.left, ...rects.map(rect => rect.right)) - origin.left);
    mark.width = mark.label.getBoundingClientRect().width;
  }
}

// washOf tints the words under a part. Parts on the same words share one, or the tints would add up.
function washOf(line, part, left, right) {
  const key = [left, right, part.kind, part.chosen, part.head].join();
  if (line.washes.has(key)) part.elements.push(line.washes.get(key));
  else line.washes.set(key, place(piece('wash', part), left, right));
  return line.washes.get(key);
}

function paintLine(line) {
  line.washes = new Map();
  for (const band of line.bands) {
    const groups = pack(band.marks, line.width);
    band.element.style.setProperty('--lanes', Math.max(0, ...groups.map(group => group.lane + group.rows)));
    for (const group of groups) {
      const {marks, lane, rows} = group;
      const [head] = marks[0].part.event.parts;
      const thread = rows > 1 ? place(piece('thread', head), group.left - 2, group.right + 2, lane) :
        place(piece('thread', head), marks[0].left, Math.max(...marks.map(mark => mark.right)), lane);
      thread.style.setProperty('--rows', rows);
      thread.classList.toggle('tall', rows > 1);
      band.element.prepend(thread);
      for (const {part, label, left, right, labelLeft, row} of marks) {
        const bracket = place(piece('bracket', part), left, right, lane + row);
        bracket.classList.toggle('from-before', part.start < line.start);
        bracket.classList.toggle('goes-on', part.end > line.end);
        place(label, labelLeft, undefined, lane + row);
        band.element.append(bracket);
        line.words.append(washOf(line, part, left, right));
      }
    }
  }
}

// fold hides each long run of lines that hold no part of an event with a chosen mistake.
function fold(lines) {
  let run = [];
  const close = () => {
    if (run.length >= 3) {
      const details = make('details', 'fold');
      run[0].element.before(details);
      details.append(make('summary', '', `${run.length} other lines`));
      for (const line of run) details.append(line.element);
    }
    run = [];
  };
  for (const line of lines) {
    if (line.parts.some(part => part.event.parts.some(other => other.chosen))) close();
    else run.push(line);
  }
  if (run.length < lines.length) close();
}

// spanless gives a row for the events of one side that have no trigger to stand on.
function spanless(events, side, text, names) {
  const heads = events.filter(event => event.side === side && !event.source.trigger).map(event => event.parts[0]);
  const row = make('div', 'band spanless ' + side);
  if (names) row.dataset.name = names[side];
  row.append(...heads.map(head => labelOf(head, true, text)));
  return heads.length > 0 ? [row] : [];
}

function layOut(figure) {
  const {text, events, names} = figure.drawn;
  const body = make('div', 'lines');
  figure.caption = make('figcaption', '');
  figure.caption.ariaLive = 'polite';
  figure.replaceChildren(body, figure.caption);
  figure.drawn.width = figure.clientWidth;
  const lines = linesOf(body, text);
  for (const line of lines) line.parts = [];
  for (const part of events.flatMap(event => event.parts)) {
    part.elements = [];
    if (part.end > part.start) for (const line of linesUnder(lines, part)) line.parts.push(part);
  }
  for (const line of lines) {
    buildLine(line, text, names);
    body.append(line.element);
  }
  // All is read before anything is moved, so that the browser lays the page out once.
  const marked = lines.filter(line => line.parts.length > 0);
  marked.forEach(measureLine);
  marked.forEach(paintLine);
  fold(lines);
  body.prepend(...spanless(events, 'above', text, names));
  body.append(...spanless(events, 'below', text, names));
}

// light makes the parts that pass the test stand out; without a test, those of the selected event.
function light(figure, test) {
  const {events, selected} = figure.drawn;
  test ??= part => part.event === selected;
  const parts = events.flatMap(event => event.parts);
  const lit = new Set(parts.filter(test).flatMap(part => part.elements));
  for (const part of parts) for (const element of part.elements) element.classList.toggle('lit', lit.has(element));
  figure.classList.toggle('lighting', lit.size > 0);
}

function select(figure, event) {
  figure.drawn.selected = event;
  figure.caption.textContent = event ? `${event.tag}: ${event.parts.map(part => describe(part, figure.drawn.text)).join('; ')}` : '';
  event?.parts[0].elements[0]?.closest('details')?.setAttribute('open', '');
  light(figure);
}

function listen(figure) {
  figure.addEventListener('pointerover', ({target: {part}}) => light(figure, part && (other => other.event === part.event)));
  figure.addEventListener('pointerleave', () => light(figure));
  figure.addEventListener('click', ({target}) => select(figure, target.part?.event));
  figure.addEventListener('blur', () => select(figure));
  figure.addEventListener('keydown', key => {
    const {events, selected} = figure.drawn;
    const step = {ArrowRight: 1, ArrowLeft: -1}[key.key];
    if (key.key === 'Escape') select(figure);
    if (!step || key.altKey || key.metaKey || events.length === 0) return;
    key.preventDefault();
    select(figure, events.at((selected ? events.indexOf(selected) + step : Math.min(step, 0)) % events.length));
  });
  const beside = figure.parentElement;
  beside.addEventListener('pointerover', ({target}) => {
    const verdict = target.closest('[data-verdict]')?.dataset.verdict;
    if (verdict) light(figure, part => part.verdict === Number(verdict));
  });
  beside.addEventListener('pointerout', ({target}) => target.closest('[data-verdict]') && light(figure));
}

const resized = new ResizeObserver(entries => requestAnimationFrame(() => {
  for (const {target} of entries) {
    if (!target.isConnected) resized.unobserve(target);
    else if (target.clientWidth > 0 && target.clientWidth !== target.drawn.width) layOut(target);
  }
}));

function draw(figure, {text, events, predicted}) {
  const units = unitsOf(text);
  if (!figure.drawn) listen(figure);
  figure.drawn = {
    text,
    events: [...eventsOf(events, 'above', predicted ? 'G' : 'E', units), ...eventsOf(predicted, 'below', 'P', units)],
    names: predicted && {above: 'gold', below: 'model'},
  };
  figure.classList.add('drawing');
  figure.classList.toggle('compared', Boolean(predicted));
  figure.tabIndex = 0;
  figure.ariaLabel = `Text with ${figure.drawn.events.length} events. The left and right arrow keys step through them.`;
  layOut(figure);
  resized.observe(figure);
}

function drawFigure(figure) {
  nearing.unobserve(figure);
  if (!figure.drawn && figure.dataset.document) draw(figure, JSON.parse(figure.dataset.document));
}

const nearing = new IntersectionObserver(entries => {
  for (const entry of entries) if (entry.isIntersecting) drawFigure(entry.target);
}, {rootMargin: '100% 0px'});

const figures = () => document.querySelectorAll('.drawing[data-document]');
const watchFigures = () => figures().forEach(figure => nearing.observe(figure));
if (document.readyState === 'loading') addEventListener('DOMContentLoaded', watchFigures);
else watchFigures();
addEventListener('beforeprint', () => figures().forEach(drawFigure));
window.eventsmith = {...window.eventsmith, draw};
