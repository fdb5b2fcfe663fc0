// From text to the words that the search compares. `Stemmer` is Porter's, from Sphinx's language_data.js.
const WORD = /[\p{L}\p{N}]+(?:['’]\p{L}+)?/gu;
const FILLERS = new Set(
  `a about an and are as at be between but by can cant could did do does doesnt dont for from get has have i if in into
  is it its me my of on or our should so than that the their then there these they this to use using versus vs was we were
  what whats when where which why will with would you your`.split(/\s+/),
);
// The book's spellings and a query's both become American, which is what the stemmer knows.
const SPELLINGS = [
  [/(?<=..[dglmnrst])is(?=e[ds]?$|ing$|ation)/, "iz"],
  [/(?<=anal)ys(?=ed?$|ing$)/, "yz"],
  [/(?<=col|behavi|neighb|fav|lab)our/, "or"],
  [/(?<=cent|met)re(?=s?$)/, "er"],
  [/(?<=cent)r(?=ed$|ing$)/, "er"],
  [/(?<=mode|labe)ll/, "l"],
  [/^artefact/, "artifact"],
];
const PLURALS = { analyses: "analysis", axes: "axis", criteria: "criterion", indices: "index", indexes: "index", matrices: "matrix" };

function remembered(compute) {
  const known = new Map();
  return (word) => known.get(word) ?? known.set(word, compute(word)).get(word);
}

// A word without its case, accents, apostrophe or plural. It is empty for one that says nothing.
const formOf = remembered((word) => {
  let form = word.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s$|['’]/gu, "");
  if (FILLERS.has(form)) return "";
  if (Object.hasOwn(PLURALS, form)) return PLURALS[form];
  for (const [british, american] of SPELLINGS) form = form.replace(british, american);
  return form.replace(/(?<=..)ies$/, "y").replace(/(?<=ss)es$|(?<=..[^isu])s$/, "");
});
const formsOf = (text) => (text.match(WORD) ?? []).map(formOf).filter(Boolean);

const verbOf = (form) => form.replace(/(e|ed|ing)$/, "");

const stemmer = new Stemmer();
const stemOf = remembered((form) => stemmer.stemWord(form));

// The fewest letters to add, drop, change or swap.
function slipsBetween(a, b) {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    rows[i] = [i];
    for (let j = 1; j <= b.length; j++) {
      const change = a[i - 1] === b[j - 1] ? 0 : 1;
      rows[i][j] = Math.min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, rows[i - 1][j - 1] + change);
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      if (isSwap) rows[i][j] = Math.min(rows[i][j], rows[i - 2][j - 2] + 1);
    }
  }
  return rows[a.length][b.length];
}

class Vocabulary {
  constructor(forms) {
    this.counts = new Map();
    for (const form of forms) this.counts.set(form, (this.counts.get(form) ?? 0) + 1);
    this.forms = [...this.counts.keys()];
    this.stems = new Set(this.forms.map(stemOf));
  }

  knows(form) {
    return this.stems.has(stemOf(form));
  }

  // The forms that match this one, and how well. A stem counts for less: "normalise" is not "normal".
  relatives(form) {
    const kin = this.forms.filter((other) => stemOf(other) === stemOf(form));
    const weight = (other) => {
      if (other === form || !this.counts.has(form)) return 1;
      return verbOf(other) === verbOf(form) ? 0.8 : 0.45;
    };
    return new Map(kin.map((other) => [other, weight(other)]));
  }

  // The commonest form that is within so many slips, in a list of one or none.
  near(form, slips) {
    const isNear = (other) => other[0] === form[0] && Math.abs(other.length - form.length) <= slips && slipsBetween(form, other) <= slips;
    return this.commonest(this.forms.filter(isNear));
  }

  commonest(forms) {
    return forms.sort((a, b) => this.counts.get(b) - this.counts.get(a)).slice(0, 1);
  }

  // The forms that an unknown one may have meant: a word begun, a word mistyped, or two run together.
  guess(form) {
    if (form.length < 4 || /\d/.test(form)) return [];
    const guesses = [this.commonest(this.forms.filter((other) => other.startsWith(form)))];
    if (form.length > 4) guesses.push(this.near(form, 1));
    for (let cut = 3; cut <= form.length - 3; cut++) {
      const halves = [form.slice(0, cut), form.slice(cut)];
      if (halves.every((half) => this.counts.has(half))) guesses.push(halves);
    }
    if (form.length > 8) guesses.push(this.near(form, 2));
    return guesses.find((guess) => guess.length) ?? [];
  }
}
