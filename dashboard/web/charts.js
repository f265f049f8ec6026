// The learning curves, drawn by uPlot. A series has a pattern of dashes as well as a colour.

const dark = matchMedia('(prefers-color-scheme: dark)');
const COLOURS = [
  ['#3451d1', '#8ea3ff'], ['#c2570c', '#ffa65c'], ['#0b8457', '#4fd6a0'], ['#c01f6b', '#ff8ac0'],
  ['#7a35c9', '#c7a1ff'], ['#00798c', '#4fd2e6'], ['#7c6a00', '#dcc84a'],
];
const DASHES = [[], [9, 4], [2, 3], [12, 3, 2, 3], [5, 5]];
const colourOf = i => COLOURS[i % COLOURS.length][Number(dark.matches)];
const charts = {box: null, plots: [], series: [], hidden: new Set()};

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const SVG = 'http://www.w3.org/2000/svg';

function addShape(parent, tag, attributes) {
  const shape = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

// showValues fills the legend with each series' values at an epoch, or with its last.
function showValues(epoch = Infinity) {
  all('.legend small', charts.box).forEach((small, i) => {
    const [loss, dev] = ['loss', 'dev'].map(field => charts.series[i][field]?.findLast(point => point[0] <= epoch)?.[1]);
    small.textContent = `loss ${loss?.toPrecision(3) ?? '–'} · dev ${dev?.toFixed(1) ?? '–'}`;
  });
}

function addPlot(field, title, y) {
  const holder = add(charts.box, 'div', {className: 'plot', role: 'img', ariaLabel: `${title} by epoch; the legend has the latest values`});
  const [stroke, grid] = dark.matches ? ['#9aa3b2', '#272c37'] : ['#5f6672', '#eceef2'];
  const axis = {stroke, grid: {stroke: grid, width: 1}, ticks: {show: false}, font: '11px system-ui, sans-serif'};
  const plot = new uPlot({
    title, width: 300, height: 280, legend: {show: false},
    scales: {x: {time: false}, y},
    axes: [{...axis, size: 30}, {...axis, size: 48, values: (_, ticks) => ticks.map(tick => tick === null ? null : String(+tick.toPrecision(3)))}],
    cursor: {y: false, points: {show: false}},
    hooks: {setCursor: [self => showValues(self.cursor.left >= 0 ? self.posToVal(self.cursor.left, 'x') : Infinity)]},
    series: [{}, ...charts.series.map(({name}, i) => ({
      show: !charts.hidden.has(name), stroke: colourOf(i), width: 1.75, spanGaps: true,
      dash: DASHES[i % DASHES.length].map(length => length * devicePixelRatio), points: {show: field === 'dev', size: 4, fill: colourOf(i)},
    }))],
  }, [[], ...charts.series.map(() => [])], holder);
  charts.plots.push({plot, field, holder});
}

function addLegend() {
  const legend = add(charts.box, 'div', {className: 'legend'});
  charts.series.forEach(({name}, i) => {
    const button = add(legend, 'button', {ariaPressed: String(!charts.hidden.has(name))});
    addShape(addShape(button, 'svg', {width: 30, height: 8, 'aria-hidden': true}), 'path', {
      d: 'M0 4h30', stroke: colourOf(i), 'stroke-width': 2.5, 'stroke-dasharray': DASHES[i % DASHES.length].join(' '),
    });
    add(button, 'span', {textContent: name});
    add(button, 'small');
    button.addEventListener('click', () => {
      const show = charts.hidden.delete(name) || !charts.hidden.add(name);
      button.ariaPressed = String(show);
      for (const {plot} of charts.plots) plot.setSeries(i + 1, {show});
    });
  });
}

function fitCharts() {
  for (const {plot, holder} of charts.plots) plot.setSize({width: holder.clientWidth, height: 280});
}

function drawCharts(series, anew) {
  const box = document.getElementById('charts');
  if (!box) return;
  const names = list => list.map(one => one.name).join();
  anew ||= box !== charts.box || box.childElementCount === 0 || names(series) !== names(charts.series);
  Object.assign(charts, {box, series});
  if (anew) {
    for (const {plot} of charts.plots.splice(0)) plot.destroy();
    box.replaceChildren();
    addPlot('loss', 'Loss', {distr: 3, range: (_, low, high) => low > 0 ? [low / 1.2, high * 1.2] : [0.1, 10]});
    addPlot('dev', 'Dev score', {range: [0, 100]});
    addLegend();
    fitCharts();
  }
  for (const {plot, field} of series.length > 0 ? charts.plots : []) {
    // A logarithmic axis has no place for a loss of 0.
    const points = series.map(one => (one[field] ?? []).filter(point => field === 'dev' || point[1] > 0));
    plot.setData(uPlot.join(points.map(own => [own.map(point => point[0]), own.map(point => point[1])])));
  }
  box.dataset.points = series.reduce((sum, one) => sum + (one.loss?.length ?? 0), 0);
  showValues();
}

addEventListener('resize', fitCharts);
dark.addEventListener('change', () => drawCharts(charts.series, true));
const given = document.getElementById('charts')?.dataset.curves;
if (given) drawCharts(JSON.parse(given));
