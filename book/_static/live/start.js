// A page that is opened from disk can load neither modules nor workers, and stays as it is.
if (location.protocol !== "file:") import("./chapter.js");
