// Ranks the places of the book for a query, by BM25 with extra weight for headings and phrases.
const MOST_WORDS = 20;
const MOST_RESULTS = 30;
const WEIGHTS = { heading: 1.5, title: 0.3, explained: 2, synonym: 0.9, pair: 0.5 };
const KINDS = { section: 1, term: 0.6, exercise: 0.6, api: 0.45, aside: 0.45 };

const places = BOOK.pages.flatMap((page) =>
  page.places.map((place) => {
    const passages = place.passages.map(([anchor, text]) => ({ anchor, text, forms: formsOf(text) }));
    const isAside = /^(Exercises|Summary|Further reading)$/.test(place.heading);
    return {
      ...place,
      page,
      passages,
      kind: isAside ? "aside" : place.kind,
      body: passages.flatMap(({ forms }) => forms),
      headings: (place.names.length ? place.names : [place.heading]).map(formsOf),
      explains: (place.explains ?? []).map(formsOf),
      title: formsOf(page.title),
    };
  }),
);
const usualLength = places.reduce((sum, { body }) => sum + body.length, 0) / places.length;
const vocabulary = new Vocabulary(places.flatMap(({ body, headings, explains }) => [body, ...headings, ...explains].flat()));
const synonyms = BOOK.synonyms.flatMap(([typed, meant]) => typed.map((words) => ({ typed: formsOf(words), meant })));
const typedWords = new Vocabulary(synonyms.flatMap(({ typed }) => typed));

const loosely = (form) => vocabulary.relatives(form);
const exactly = (form) => new Map([[form, 1]]);

// One or more words in a row. Each is a map from the forms that match it to how well they do.
class Phrase {
  constructor(words, weight = 1) {
    this.words = words;
    const found = places.map((place) => ({
      body: this.count(place.body),
      heading: this.shareOf(place.headings),
      explained: this.shareOf(place.explains),
      title: this.shareOf([place.title]),
    }));
    const holders = found.filter(({ body, heading }) => body + heading >= 0.9).length;
    this.rarity = Math.log(1 + (places.length - holders + 0.5) / (holders + 1.5));
    this.scores = found.map(({ body, heading, explained, title }, i) => {
      const inBody = (2.2 * body) / (body + 1.2 * (0.5 + (0.5 * places[i].body.length) / usualLength));
      const named = Math.max(WEIGHTS.heading * heading, WEIGHTS.explained * explained);
      return inBody + named ? weight * this.rarity * (inBody + named + WEIGHTS.title * title) : 0;
    });
  }

  matchAt(forms, start) {
    return this.words.reduce((match, word, i) => match && match * (word.get(forms[start + i]) ?? 0), 1);
  }

  count(forms) {
    return forms.reduce((sum, _, start) => sum + this.matchAt(forms, start), 0);
  }

  // To be the whole of a heading is more than to be a part of it.
  shareOf(headings) {
    const share = (forms) => Math.min(1, this.count(forms)) * (0.5 + (0.5 * this.words.length) / (forms.length || 1));
    return Math.max(0, ...headings.map(share));
  }
}

// The query's forms, with slips mended, and the guesses that this took.
function understood(query) {
  const typed = (query.match(WORD) ?? []).filter(formOf).slice(0, MOST_WORDS);
  const isKnown = (form) => vocabulary.knows(form) || typedWords.knows(form);
  const forms = [];
  const guesses = [];
  for (let i = 0; i < typed.length; i++) {
    const form = formOf(typed[i]);
    let joined = typed[i + 1] && formOf(typed[i] + typed[i + 1]);
    if (joined?.length > 8 && !isKnown(form)) [joined] = vocabulary.near(joined, 1);
    if (joined && vocabulary.counts.get(joined) > (vocabulary.counts.get(form) ?? 0)) {
      forms.push(joined); // "eigen value"
      i++;
    } else if (isKnown(form)) {
      forms.push(form);
    } else {
      const guess = [vocabulary.guess(form), typedWords.guess(form)].find((each) => each.length);
      if (guess) guesses.push([typed[i], guess.join(" ")]);
      forms.push(...(guess ?? [form]));
    }
  }
  return { forms, guesses };
}

// For each word of the query, the phrases that satisfy it: itself, and the book's words for it.
function wantedBy(forms) {
  const wanted = forms.map((form) => [new Phrase([loosely(form)])]);
  const alsoSought = new Set();
  for (const { typed, meant } of synonyms) {
    const start = forms.findIndex((_, at) => typed.every((form, i) => forms[at + i] && verbOf(forms[at + i]) === verbOf(form)));
    if (start < 0) continue;
    const phrases = meant.map((words) => new Phrase(formsOf(words).map(exactly), WEIGHTS.synonym));
    typed.forEach((_, i) => wanted[start + i].push(...phrases));
    meant.forEach((words) => alsoSought.add(words));
  }
  return { wanted, alsoSought: [...alsoSought] };
}

const spelt = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

function bestPassage(place, wanted, pairs) {
  const worth = ({ forms }) =>
    total([...wanted, ...pairs.map((pair) => [pair])].map((phrases) => Math.max(...phrases.map((phrase) => phrase.rarity * Math.min(1, phrase.count(forms))))));
  const worths = place.passages.map(worth);
  return place.passages[worths.indexOf(Math.max(...worths))];
}

// Places that lack some of the words are kept, and fall by the share that they lack.
function search(query) {
  const { forms, guesses } = understood(query);
  const { wanted, alsoSought } = wantedBy(forms);
  const pairs = forms.slice(1).map((form, i) => new Phrase([forms[i], form].map(loosely), WEIGHTS.pair));
  const stakes = wanted.map(([own]) => own.rarity);
  // An exercise may be asked for by its title, and it or a function by a name such as houses-three or pcafa.kmo.
  const name = query.trim();
  const isNamed = ({ kind, anchor, names }) =>
    (kind === "exercise" && forms.length > 1 && spelt(names[0]) === spelt(name)) ||
    (kind !== "section" && /[-_.]/.test(name) && [name, `pcafa.${name}`].includes(anchor));
  const ranked = places.flatMap((place, i) => {
    const scores = wanted.map((phrases) => Math.max(...phrases.map((phrase) => phrase.scores[i])));
    if (!total(scores)) return [];
    const covered = total(stakes.filter((_, word) => scores[word])) / total(stakes);
    const score = KINDS[place.kind] * covered * (total(scores) + total(pairs.map((pair) => pair.scores[i])));
    return [{ place, score: isNamed(place) ? Infinity : score, isWhole: scores.every(Boolean) }];
  });
  ranked.sort((a, b) => b.score - a.score);
  const results = ranked.slice(0, MOST_RESULTS).map(({ place, isWhole }) => {
    const passage = bestPassage(place, wanted, pairs);
    const isHeaded = wanted.every((phrases) => phrases.some((phrase) => phrase.shareOf(place.headings)));
    const anchor = isHeaded || isNamed(place) || !passage || place.kind === "term" ? place.anchor : passage.anchor;
    return { place, anchor, text: passage?.text ?? "", isWhole };
  });
  return { results, guesses, alsoSought, phrases: wanted.flat() };
}

// "Exercise 3.2", "eq. (A.1)" or "fig 11.1". A bare "3.2" is any of them.
function numbered(query) {
  const found = query.trim().match(/^([a-z]{2,})?\.?\s*\(?((?:\d+|[a-z])\.\d+|\d+)\)?$/i);
  if (!found) return [];
  const [, kind = "", number] = found.map((part) => part?.toLowerCase());
  return BOOK.pages.flatMap((page) =>
    Object.entries(page.numbered)
      .filter(([name]) => name.toLowerCase().startsWith(kind.replace("eqn", "eq")) && name.toLowerCase().endsWith(` ${number}`))
      .map(([heading, [anchor, text]]) => ({ place: { page, heading }, anchor, text, isWhole: true })),
  );
}
