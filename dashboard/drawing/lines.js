// Finds where the browser breaks a text into lines. Positions here count UTF-16 units, as the DOM does.

function make(tag, className, text) {
  const element = document.createElement(tag);
  element.className = className;
  if (text !== undefined) element.textContent = text;
  return element;
}

// Measuring costs more the longer a text node is, so a long paragraph is measured in blocks.
const BLOCK = 3000;

function* blocksOf(text) {
  for (const paragraph of text.matchAll(/([^\r\n]*)(\r\n|\r|\n|$)/g)) {
    let start = paragraph.index;
    const end = start + paragraph[1].length;
    if (start === text.length && start > 0) return;
    while (end - start > BLOCK) {
      const head = text.slice(start, start + BLOCK);
      const pause = Math.max(head.lastIndexOf('. ') + 2, head.lastIndexOf('。') + 1);
      const size = pause > 1 ? pause : head.lastIndexOf(' ') + 1 || BLOCK - /[\ud800-\udbff]$/.test(head);
      yield {start, end: start + size};
      start += size;
    }
    yield {start, end};
  }
}

const range = document.createRange();

function rectsOf(node, start, end) {
  range.setStart(node, start);
  range.setEnd(node, end);
  return [...range.getClientRects()];
}

function* breakBlock(block) {
  const node = block.probe.firstChild;
  let start = 0;
  while (node && start < node.length) {
    const bottom = rectsOf(node, start, start + 1).at(-1)?.bottom ?? Infinity;
    let low = start + 1;
    let high = node.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const rect = rectsOf(node, middle, middle + 1).at(-1);
      if (rect && rect.top + rect.height / 2 > bottom) high = middle;
      else low = middle + 1;
    }
    yield {start: block.start + start, end: block.start + low};
    start = low;
  }
  if (!node) yield {start: block.start, end: block.end};
}

// linesOf gives the {start, end, direction} of each line, at the container's width.
function linesOf(container, text) {
  const blocks = [...blocksOf(text)];
  for (const block of blocks) {
    block.probe = container.appendChild(make('div', 'plain', text.slice(block.start, block.end)));
    block.probe.dir = 'auto';
  }
  const lines = blocks.flatMap(block => {
    const {direction} = getComputedStyle(block.probe);
    return [...breakBlock(block)].map(line => ({...line, direction}));
  });
  container.replaceChildren();
  return lines;
}

// unitsOf gives a function from an offset in code points to one in UTF-16 units.
function unitsOf(text) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return offset => offsets[offset] ?? text.length;
}

// linesUnder gives the lines that a span touches.
function linesUnder(lines, {start, end}) {
  let low = 0;
  for (let high = lines.length; low < high;) {
    const middle = (low + high) >> 1;
    if (lines[middle].end > start) high = middle;
    else low = middle + 1;
  }
  const under = [];
  for (; low < lines.length && lines[low].start < end; low++) {
    if (lines[low].end > lines[low].start) under.push(lines[low]);
  }
  return under;
}
