// The circuit viewer. Nodes are buttons in rows that wrap, so their labels keep their size at any
// width, and the edges are lines between wherever they land. All text goes in as text nodes.
{
  const LISTED = 12; // edges

  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };

  function start(root) {
    const data = JSON.parse(root.querySelector("script").textContent);
    const [slider, list, about, label, graph, lines, rows] = [
      "input", "select", ".about", ".size", ".graph", "svg", ".rows",
    ].map((part) => root.querySelector(part));
    const size = () => data.sizes[slider.value];
    let shown = [], buttons = new Map();

    function nodeButton(node) {
      const button = element("button", data.nodes[node]);
      button.onclick = () => {
        show(list.value === String(node) ? "" : String(node));
        buttons.get(node)?.focus();
      };
      return button;
    }

    // A layer's heads share a row, and its MLP has the next.
    function layOut(nodes, picked) {
      buttons = new Map(nodes.map((node) => [node, nodeButton(node)]));
      const byRow = new Map();
      for (const [node, button] of buttons) {
        button.ariaPressed = node === picked;
        const row = data.nodes[node].split(".")[0];
        byRow.set(row, [...(byRow.get(row) ?? []), button]);
      }
      rows.replaceChildren(...[...byRow.values()].reverse().map((row, place) => {
        const made = element("div", ...row);
        // Lone nodes take turns across the width, or their edges would all lie on one line.
        if (row.length === 1) made.style.justifyContent = ["center", "start", "end"][place % 3];
        return made;
      }));
    }

    function drawEdges() {
      const frame = graph.getBoundingClientRect(), strongest = Math.abs(size().edges[0]?.[3]) || 1;
      lines.replaceChildren(...shown.map(([from, to, , score]) => {
        const [a, b] = [from, to].map((node) => buttons.get(node).getBoundingClientRect());
        const line = document.createElementNS(lines.namespaceURI, "line");
        const look = {
          x1: a.x + a.width / 2 - frame.x, y1: a.top - frame.y,
          x2: b.x + b.width / 2 - frame.x, y2: b.bottom - frame.y,
          "stroke-width": 0.4 + 4 * Math.sqrt(Math.abs(score) / strongest),
          class: score < 0 ? "opposes" : "supports",
        };
        for (const [name, value] of Object.entries(look)) line.setAttribute(name, value);
        return line;
      }));
    }

    function connections(title, found, end) {
      const items = found.slice(0, LISTED).map(
        (edge) => element("li", nodeButton(edge[end]), ` ${edge[2] && `(${edge[2]}) `}${edge[3]}`));
      return found.length ? [element("h5", `${title} (${found.length})`), element("ul", ...items)] : [];
    }

    const endsOf = (edges) => [...new Set(edges.flatMap((edge) => edge.slice(0, 2)))].sort((a, b) => a - b);

    function show(picked) {
      list.value = picked;
      const all = size().edges, node = list.value ? Number(list.value) : null;
      const into = all.filter((edge) => edge[1] === node), out = all.filter((edge) => edge[0] === node);
      shown = node === null ? all.slice(0, data.overview) : [...into, ...out];
      layOut(endsOf(shown), node);
      drawEdges();
      root.dataset.drawn = shown.length;
      if (node === null) {
        list.value = "";
        const held = all.length < size().total ? `, among the strongest ${all.length}` : "";
        about.replaceChildren(`The ${shown.length} strongest edges are drawn. Pick a node for its own${held}.`);
        return;
      }
      const facts = (data.about[data.nodes[node]] ?? []).flatMap(
        ([title, text]) => [element("h5", title), element("p", text)]);
      about.replaceChildren(...facts, ...connections("Edges in", into, 0), ...connections("Edges out", out, 1));
    }

    function resize() {
      const picked = list.value;
      label.textContent = slider.ariaValueText = size().label;
      list.replaceChildren(new Option("All", ""), ...endsOf(size().edges).map((id) => new Option(data.nodes[id], id)));
      show(picked);
    }

    slider.value = Math.max(0, data.sizes.findIndex((one) => one.first));
    slider.oninput = resize;
    list.onchange = () => show(list.value);
    resize();
    new ResizeObserver(drawEdges).observe(graph); // which also fires when a folded part is opened
  }

  document.querySelectorAll(".viewer").forEach(start);
}
