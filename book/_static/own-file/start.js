// A page that is opened from disk can load neither modules nor workers, and keeps its notice.
if (location.protocol !== "file:" && window.Worker && window.WebAssembly) import("./page.js");
