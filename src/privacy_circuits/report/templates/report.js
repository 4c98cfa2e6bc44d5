// Sorts and filters the tables of flows, and unfolds what a link points at.
for (const root of document.querySelectorAll(".flows")) {
  const body = root.querySelector("tbody"), rows = [...body.rows];
  const [search, errorsOnly] = root.querySelectorAll("input");

  root.oninput = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = [...row.cells].map((cell) => cell.textContent.toLowerCase()).join(" ");
      row.hidden = !words.every((word) => text.includes(word)) || (errorsOnly.checked && !row.dataset.error);
    }
    root.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} shown`;
  };

  root.querySelectorAll("th").forEach((header, column, headers) => {
    header.querySelector("button").onclick = () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      headers.forEach((other) => (other.ariaSort = null));
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      const order = (a, b) => a.dataset.value && b.dataset.value
        ? a.dataset.value - b.dataset.value
        : a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
      body.append(...rows.sort((a, b) => sign * order(a.cells[column], b.cells[column])));
    };
  });
}

function unfold(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  const folded = target?.tagName === "DETAILS" ? target : target?.querySelector("details");
  if (folded) folded.open = true;
}
document.querySelectorAll("a[href^='#']").forEach((link) => (link.onclick = () => unfold(link.hash)));
unfold(location.hash);

// Paper cannot be unfolded.
let closed = [];
onbeforeprint = () => (closed = [...document.querySelectorAll("details:not([open])")]).forEach((part) => (part.open = true));
onafterprint = () => closed.forEach((part) => (part.open = false));
