// A figure's download is made from the page's own copy, so that it works when the page is sent on alone.
for (const anchor of document.querySelectorAll("a.svg")) {
  anchor.addEventListener("click", () => {
    const svg = new XMLSerializer().serializeToString(anchor.closest("figure").querySelector("svg"));
    anchor.href = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  });
}

addEventListener("beforeprint", () => document.querySelectorAll(".fold").forEach((fold) => (fold.open = true)));
