// JupyterLite needs a web server, so a copy of the book that is opened from disk says how to get one.
if (location.protocol === "file:") {
  for (const link of document.querySelectorAll(".launch .run")) {
    const note = document.createElement("span");
    note.textContent = "To run this in your browser, open the book with “make serve”.";
    link.replaceWith(note);
  }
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
