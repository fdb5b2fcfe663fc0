// Shows the results of search-ranking.js.
const EXCERPT = 240;

const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
const quoted = (words) => `“${words}”`;

function wordsToMark(text, phrases) {
  const words = [...text.matchAll(WORD)].filter(([word]) => formOf(word));
  const forms = words.map(([word]) => formOf(word));
  const marked = new Set();
  for (const phrase of phrases) {
    forms.forEach((_, start) => phrase.matchAt(forms, start) && phrase.words.forEach((_, i) => marked.add(start + i)));
  }
  return words.filter((_, i) => marked.has(i));
}

// The stretch of the text that holds the most different words of the query.
function excerpt(text, phrases) {
  const marks = wordsToMark(text, phrases);
  const variety = ({ index: from }) =>
    new Set(marks.filter(({ index }) => index >= from && index < from + EXCERPT - 80).map(([word]) => formOf(word))).size;
  const first = marks.reduce((best, mark) => (variety(mark) > variety(best) ? mark : best), marks[0]);
  const paragraph = made("p");
  let done = text.lastIndexOf(" ", Math.min((first?.index ?? 0) - 80, text.length - EXCERPT)) + 1;
  const end = (text + " ").indexOf(" ", Math.min(done + EXCERPT, text.length));
  if (done) paragraph.append("… ");
  for (const { index, 0: word } of marks) {
    if (index < done || index >= end) continue;
    paragraph.append(text.slice(done, index), made("mark", { textContent: word }));
    done = index + word.length;
  }
  paragraph.append(text.slice(done, end), end < text.length ? " …" : "");
  return paragraph;
}

function summary(query, { results, guesses, alsoSought }) {
  if (!results.length) return `Nothing in the book matches ${quoted(query)}.`;
  const sentences = guesses.map(([typed, guess]) => `${quoted(typed)} was read as ${quoted(guess)}.`);
  if (results.some(({ isWhole }) => isWhole)) sentences.push(`The best matches for ${quoted(query)}.`);
  else sentences.push(`No section has every word of ${quoted(query)}. These come closest.`);
  if (alsoSought.length) sentences.push(`Also searched for ${alsoSought.map(quoted).join(", ")}.`);
  return sentences.join(" ");
}

function show(query) {
  const byNumber = numbered(query);
  const found = byNumber.length ? { results: byNumber, guesses: [], alsoSought: [], phrases: [] } : search(query);
  const list = made("ol");
  for (const { place: { page, heading }, anchor, text } of found.results) {
    const textContent = heading === page.title ? heading : `${page.title} › ${heading}`;
    list.appendChild(made("li")).append(made("a", { href: `${page.name}.html#${anchor}`, textContent }), excerpt(text, found.phrases));
  }
  document.querySelector("#passages").replaceChildren(made("p", { textContent: summary(query, found) }), list);
}

const query = new URLSearchParams(location.search).get("q") ?? "";
document.querySelector(".bd-search-container input").value = query;
if (query.trim()) show(query);
