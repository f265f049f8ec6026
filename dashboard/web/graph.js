// Joins each step to those that need it. An edge that a longer path implies is left out.

function drawEdges() {
  const svg = document.getElementById('edges');
  if (!svg) return;
  const origin = svg.getBoundingClientRect();
  const steps = new Map(all('.step').map(step => [step.dataset.key, {
    box: step.getBoundingClientRect(), needs: step.dataset.needs.split(' '), state: step.dataset.state,
  }]));
  svg.replaceChildren();
  for (const to of steps.values()) {
    const implied = new Set(to.needs.flatMap(name => steps.get(name)?.needs ?? []));
    for (const from of to.needs.filter(name => steps.has(name) && !implied.has(name)).map(name => steps.get(name))) {
      const [x0, x1] = [from.box.right - origin.left, to.box.left - origin.left];
      const [y0, y1] = [from.box, to.box].map(box => box.top + box.height / 2 - origin.top);
      addShape(svg, 'path', {d: `M${x0} ${y0}C${(x0 + x1) / 2} ${y0} ${(x0 + x1) / 2} ${y1} ${x1} ${y1}`, 'data-state': from.state});
    }
  }
}

addEventListener('resize', drawEdges);
drawEdges();
