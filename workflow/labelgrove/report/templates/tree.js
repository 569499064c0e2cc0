const NAMES_SHOWN = 5;

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Links the lists of queries/trees.sql into nodes, each with its size and its most frequent labels.
function link(shape, labels) {
  const node = (rows) => ({ rows, children: [], leaves: [], top: [], size: 0 });
  const nodes = new Map(shape.units.map((unit, i) => [unit, node(shape.rows[i])]));
  const above = node(0);
  shape.units.forEach((unit, i) => {
    const child = nodes.get(unit);
    child.parent = nodes.get(shape.parents[i]) ?? above;
    child.parent.children.push(child);
  });
  const homes = new Map(shape.labels.map((label, i) => [label, nodes.get(shape.homes[i])]));
  const byFrequency = [...homes.keys()].sort((a, b) => labels.rows[b] - labels.rows[a] || a - b);
  for (const label of byFrequency) {
    homes.get(label).leaves.push(label);
    for (let at = homes.get(label); at; at = at.parent) {
      if (at.size++ < NAMES_SHOWN) at.top.push(label);
    }
  }
  return { above, homes, byFrequency };
}

function browse(box) {
  const [select, search, status, view] = box.querySelectorAll("select, input, output, .nodes");
  const labels = JSON.parse(box.querySelector(".labels").textContent);
  const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
  let tree;

  function fill(parent, node, path, found) {
    for (const child of node.children) {
      const details = parent.appendChild(element("details", "", ""));
      const names = child.top.map((label) => labels.names[label]).join(", ");
      const summary = element("summary", "", child.size > NAMES_SHOWN ? `${names}, … ` : `${names} `);
      summary.append(element("span", "teaser", `${counted(child.size, "label")}, ${counted(child.rows, "row")}`));
      details.append(summary);
      details.open = path.has(child) || !node.parent;
      if (details.open) fill(details, child, path, found);
      else details.addEventListener("toggle", () => fill(details, child, path, found), { once: true });
    }
    for (const label of node.leaves) {
      const leaf = element("div", label === found ? "leaf found" : "leaf", `${labels.names[label]} `);
      leaf.append(element("span", "teaser", counted(labels.rows[label], "row")));
      parent.append(leaf);
    }
  }

  function draw() {
    const query = search.value.trim().toLowerCase();
    const name = (label) => labels.names[label].toLowerCase();
    const matches = query ? tree.byFrequency.filter((label) => name(label).includes(query)) : [];
    const found = matches.find((label) => name(label) === query) ?? matches[0];
    const path = new Set();
    for (let at = tree.homes.get(found); at; at = at.parent) path.add(at);
    status.textContent = query ? `${counted(matches.length, "label")} found` : "";
    view.replaceChildren();
    fill(view, tree.above, path, found);
  }

  function load() {
    tree = link(JSON.parse(box.querySelectorAll(".shape")[select.selectedIndex].textContent), labels);
    draw();
  }

  select.addEventListener("change", load);
  search.addEventListener("input", draw);
  load();
}

document.querySelectorAll(".tree").forEach(browse);
