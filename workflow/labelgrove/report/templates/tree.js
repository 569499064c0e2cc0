const NAMES_SHOWN = 5;
const MOST_MATCHES = 200; // opening the paths to more would make typing slow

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
  let tree, marks, current, total;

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
      const leaf = element("div", found.has(label) ? "leaf found" : "leaf", `${labels.names[label]} `);
      if (found.has(label)) marks.push({ leaf, label });
      leaf.append(element("span", "teaser", counted(labels.rows[label], "row")));
      parent.append(leaf);
    }
  }

  function draw() {
    const query = search.value.trim().toLowerCase();
    const name = (label) => labels.names[label].toLowerCase();
    const matches = query ? tree.byFrequency.filter((label) => name(label).includes(query)) : [];
    matches.sort((a, b) => (name(b) === query) - (name(a) === query));
    const found = new Set(matches.slice(0, MOST_MATCHES));
    const path = new Set();
    for (const label of found) {
      for (let at = tree.homes.get(label); at; at = at.parent) path.add(at);
    }
    [marks, total] = [[], matches.length];
    view.replaceChildren();
    fill(view, tree.above, path, found);
    status.textContent = query ? "0 labels found" : "";
    goTo(marks.findIndex((mark) => mark.label === matches[0]));
  }

  // Scrolls to one of the marked labels, which are listed in the order of the page.
  function goTo(place) {
    if (!marks.length) return;
    view.querySelector(".current")?.classList.remove("current");
    current = (place + marks.length) % marks.length;
    const { leaf } = marks[current];
    leaf.classList.add("current");
    const cut = total > marks.length ? `, the ${marks.length} most frequent marked` : "";
    const steps = marks.length > 1 ? `. This is ${current + 1} of ${marks.length}; Enter goes to the next.` : "";
    status.textContent = `${counted(total, "label")} found${cut}${steps}`;
    view.scrollTop += leaf.getBoundingClientRect().top - view.getBoundingClientRect().top - view.clientHeight / 2;
    leaf.scrollIntoView({ block: "nearest" });
  }

  function load() {
    tree = link(JSON.parse(box.querySelectorAll(".shape")[select.selectedIndex].textContent), labels);
    draw();
  }

  select.addEventListener("change", load);
  search.addEventListener("input", draw);
  search.addEventListener("keydown", (event) => event.key === "Enter" && goTo(current + (event.shiftKey ? -1 : 1)));
  load();
}

document.querySelectorAll(".tree").forEach(browse);
