// A long table is held as JSON, and only one page of it is drawn.
for (const listing of document.querySelectorAll(".listing")) {
  const PAGE = 15;
  const { rows, places } = JSON.parse(listing.querySelector("script").textContent);
  const [search, status, body] = ["input", "output", "tbody"].map((name) => listing.querySelector(name));
  const [back, forward] = listing.querySelectorAll(".controls button");
  const headers = [...listing.querySelectorAll("thead th")];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const words = new Map(rows.map((row) => [row, row.filter((cell) => typeof cell === "string").join("\n").toLowerCase()]));
  let start = 0;

  const cellOf = (value, column) => {
    const cell = document.createElement("td");
    const digits = { minimumFractionDigits: places[column], maximumFractionDigits: places[column] };
    cell.textContent = typeof value === "number" ? value.toLocaleString("en", digits) : (value ?? "–");
    cell.className = places[column] !== null ? "n" : cell.textContent.length > 40 ? "long" : "";
    return cell;
  };

  const draw = (from) => {
    const wanted = search.value.trim().toLowerCase();
    const found = rows.filter((row) => words.get(row).includes(wanted));
    const shown = found.slice((start = from), start + PAGE);
    body.replaceChildren();
    for (const row of shown) body.insertRow().append(...row.map(cellOf));
    const [first, last, total] = [start + 1, start + shown.length, found.length].map((n) => n.toLocaleString("en"));
    status.textContent = found.length ? `${first} to ${last} of ${total}` : "Nothing found";
    back.disabled = start === 0;
    forward.disabled = start + PAGE >= found.length;
  };

  headers.forEach((header, column) =>
    header.querySelector("button").addEventListener("click", () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      headers.forEach((other) => (other.ariaSort = null));
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      const compare = places[column] === null ? collator.compare : (a, b) => a - b;
      // Empty cells come last in either direction.
      rows.sort(({ [column]: a }, { [column]: b }) => (a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b)));
      draw(0);
    }),
  );
  search.addEventListener("input", () => draw(0));
  back.addEventListener("click", () => draw(start - PAGE));
  forward.addEventListener("click", () => draw(start + PAGE));
  draw(0);
}
