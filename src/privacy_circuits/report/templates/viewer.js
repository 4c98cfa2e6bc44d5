// The circuit viewer. All text goes in as text nodes, never as markup.
{
  const OVERVIEW = 150, LISTED = 12; // edges

  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };

  // A layer's heads stand in one row, with its MLP to their right and a little above.
  const place = (number, { nodes, heads }) => {
    const layer = Math.floor((number - 1) / (heads + 1)), column = (number - 1) % (heads + 1);
    const isEnd = number === 0 || number === nodes.length - 1;
    return { x: 95 * (isEnd ? heads / 2 : column), y: -36 * layer - (column === heads ? 14 : 0) };
  };

  const drawnEdge = ([from, to, , score], id, strongest) => ({
    id, from, to,
    width: 0.4 + 5 * Math.sqrt(Math.abs(score) / strongest),
    dashes: score < 0,
    color: { color: score < 0 ? "#D55E00" : "#0072B2", opacity: 0.55, inherit: false },
  });

  function start(root) {
    const data = JSON.parse(root.querySelector("script").textContent);
    const [slider, list, about, label] = ["input", "select", ".about", ".size"].map(
      (part) => root.querySelector(part));
    const nodes = new vis.DataSet(), edges = new vis.DataSet();
    const network = new vis.Network(root.querySelector(".graph"), { nodes, edges }, {
      physics: false,
      edges: { smooth: false, chosen: false },
      nodes: {
        shape: "box", fixed: true, font: { size: 17 },
        color: { background: "#fff", border: "#777", highlight: { background: "#ffe08a", border: "#000" } },
      },
      interaction: { keyboard: { enabled: true, bindToWindow: false, autoFocus: false } },
    });
    const size = () => data.sizes[slider.value];

    function connections(title, found, end) {
      const items = found.slice(0, LISTED).map((edge) => {
        const button = element("button", data.nodes[edge[end]]);
        button.onclick = () => { show(String(edge[end])); list.focus(); };
        return element("li", button, ` ${edge[2] && `(${edge[2]}) `}${edge[3]}`);
      });
      return found.length ? [element("h5", `${title} (${found.length})`), element("ul", ...items)] : [];
    }

    function show(picked) {
      list.value = picked;
      const all = size().edges, node = list.value ? Number(list.value) : null;
      const into = all.filter((edge) => edge[1] === node), out = all.filter((edge) => edge[0] === node);
      const shown = node === null ? all.slice(0, OVERVIEW) : [...into, ...out];
      edges.clear();
      edges.add(shown.map((edge, id) => drawnEdge(edge, id, Math.abs(all[0][3]) || 1)));
      network.selectNodes(node === null ? [] : [node], false);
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
      const inside = [...new Set(size().edges.flatMap((edge) => edge.slice(0, 2)))].sort((a, b) => a - b);
      label.textContent = slider.ariaValueText = size().label;
      nodes.clear();
      nodes.add(inside.map((id) => ({ id, label: data.nodes[id], ...place(id, data) })));
      list.replaceChildren(new Option("All", ""), ...inside.map((id) => new Option(data.nodes[id], id)));
      show(picked);
      network.fit();
    }

    slider.value = Math.max(0, data.sizes.findIndex((one) => one.first));
    slider.oninput = resize;
    list.onchange = () => show(list.value);
    network.on("click", (event) => show(String(event.nodes[0] ?? "")));
    network.on("resize", () => network.fit());
    root.network = network;
    resize();
  }

  // A viewer in a folded section has no size until that is opened.
  const watcher = new ResizeObserver((seen) => {
    for (const { target } of seen.filter((one) => one.contentRect.width)) {
      watcher.unobserve(target);
      requestAnimationFrame(() => start(target));
    }
  });
  document.querySelectorAll(".viewer").forEach((root) => watcher.observe(root));
}
