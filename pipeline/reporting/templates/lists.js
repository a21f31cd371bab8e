// A list to search and filter. Text reaches the page as text nodes only, so it stays text.
const FIRST = 10, MORE = 30;
const fold = (text) => text.normalize("NFKC").toLowerCase();
const count = (number) => number.toLocaleString("en");

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// Words of the corpus or of a system, with their control characters spelt out.
function said(text) {
  const spelt = (sign) => `\\x${sign.charCodeAt(0).toString(16).padStart(2, "0")}`;
  const element = make("bdi", "", text.replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, spelt));
  element.lang = document.querySelector(".listing").dataset.language;
  return element;
}

// What is inside is drawn when it is first opened.
function unfolding(summary, drawInside) {
  const element = make("details", "", make("summary", "", ...summary));
  element.addEventListener("toggle", () => element.append(...drawInside()), { once: true });
  return element;
}

// An id is its dialogue's, a colon and the reply's place there.
function sceneOf(id, dialogues) {
  const [, name, place] = id.match(/^(.*):(\d+)$/s);
  const { profiles, turns } = dialogues[name];
  const [robot, gold] = turns[place];
  const history = turns.slice(0, place).map(([who, text]) => [who === robot ? "robot" : "user", text]);
  const facts = { robot: profiles[robot], user: profiles[1 - robot] };
  const words = fold([id, gold, ...profiles.flat(), ...history.map(([, text]) => text)].join("\n"));
  return { id, facts, history, gold, words, question: history.at(-1)[1] };
}

// `marks` has the place of a fact for each speaker, and that of a turn.
function drawScene({ id, facts, history }, endings, marks = {}) {
  const marked = (text, isMarked) => (isMarked ? make("mark", "", said(text)) : said(text));
  const profiles = Object.entries(facts).map(([role, own]) => {
    const items = own.map((fact, place) => make("li", "", marked(fact, place === marks[role])));
    const list = items.length ? make("ul", "", ...items) : make("small", "", "None given");
    return make("div", `profile ${role}`, make("h4", "", `The ${role}'s profile`), list);
  });
  const turn = (style, label, text) => make("p", style, make("small", "", label), text);
  const turns = [
    ...history.map(([role, text], place) => turn(role, role, marked(text, place === marks.turn))),
    ...endings.map(([style, label, text]) => turn(`robot ${style}`, label, said(text))),
  ];
  const left = make("div", "", ...profiles, make("small", "id", said(id)));
  return make("div", "scene", left, make("div", "turns", ...turns));
}

function startList(name, textsOf, draw) {
  const list = document.getElementById(`${name}-list`);
  const [form, output, holder, more, script] =
    ["form", "output", ".entries", "button", "script"].map((part) => list.querySelector(part));
  const content = JSON.parse(script.textContent);
  const scenes = new Map();
  const entries = content.entries.map((values, place) => {
    const entry = Object.fromEntries(content.fields.map((field, at) => [field, values[at]]));
    if (!scenes.has(entry.id)) scenes.set(entry.id, sceneOf(entry.id, content.dialogues));
    return { ...entry, place, scene: scenes.get(entry.id), words: fold(textsOf(entry).join("\n")) };
  });

  // The controls and the list's length live in the history, so that Back returns to both.
  let { limit, controls } = history.state?.[name] ?? { limit: FIRST, controls: {} };
  for (const control of form.elements) control.value = controls[control.name] ?? "";
  const remember = () => history.replaceState({ ...history.state, [name]: { limit, controls } }, "");

  function update() {
    controls = Object.fromEntries(new FormData(form));
    const { search, ...choices } = controls;
    const terms = fold(search).split(/\s+/);
    const chosen = Object.entries(choices).filter(([, value]) => value);
    const found = entries.filter((entry) =>
      chosen.every(([field, value]) => [entry[field]].flat().some((own) => `${own}` === value))
      && terms.every((term) => entry.words.includes(term) || entry.scene.words.includes(term)));
    const shown = found.slice(0, limit).map((entry) => (entry.element ??= draw(entry, content)));
    holder.replaceChildren(...shown);
    more.hidden = found.length <= limit;
    output.textContent = `${count(found.length)} of ${count(entries.length)} match`
      + (more.hidden ? "" : `; the first ${count(limit)} are shown`);
    remember();
  }

  form.addEventListener("input", () => { limit = FIRST; update(); });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", remember);
  more.addEventListener("click", () => {
    const firstNew = limit;
    limit += MORE;
    update();
    holder.children[firstNew].querySelector("summary").focus();
  });
  update();
}
