// Joins each box of steps to those that it needs in the column before. A box may be taller than the
// window, so edges meet it near its top.

const ANCHOR = 26;

function drawEdges() {
  const svg = document.getElementById('edges');
  if (!svg) return;
  const origin = svg.getBoundingClientRect();
  const sides = box => {
    const {left, right, top, height} = box.getBoundingClientRect();
    return {left: left - origin.left, right: right - origin.left, y: top + Math.min(height / 2, ANCHOR) - origin.top};
  };
  const edges = all('.box').flatMap(box => (box.dataset.needs.match(/\d+/g) ?? []).map(row => {
    const need = box.parentElement.previousElementSibling.children[row];
    const [from, to] = [need, box].map(sides);
    const middle = (from.right + to.left) / 2;
    const across = box.childElementCount > 0 ? '' : `H${to.right}`;
    return {d: `M${from.right} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${to.left} ${to.y}${across}`, 'data-state': need.dataset.state};
  }));
  svg.replaceChildren();
  for (const edge of edges) addShape(svg, 'path', edge);
}

addEventListener('resize', drawEdges);
drawEdges();
