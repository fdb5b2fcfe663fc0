// JupyterLite needs a web server, so a copy of the book that is opened from disk says how to get one.
if (location.protocol === "file:") {
  for (const link of document.querySelectorAll(".launch .run")) {
    const note = document.createElement("span");
    note.textContent = "To run this in your browser, open the book with “make serve”.";
    link.replaceWith(note);
  }
  document.querySelectorAll(".launch .size").forEach((size) => size.remove());

  // From disk, a browser would show a notebook as text. A script beside it has the same content.
  for (const link of document.querySelectorAll("a[download$='.ipynb']")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
    });
  }
}

function saveDownload(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

// Whatever scrolls sideways must be within reach of the keyboard.
function markScrollingParts() {
  const parts = "div.math, .output.text_html, .highlight, .highlight pre, .pst-scrollable-table-container, dt.sig";
  for (const part of document.querySelectorAll(parts)) {
    if (part.scrollWidth > part.clientWidth) part.tabIndex = 0;
  }
}

window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  new ResizeObserver(markScrollingParts).observe(document.body);
});

// The bibliography is marked as a list, but holds other things than list items.
document.querySelector(".citation-list")?.removeAttribute("role");
