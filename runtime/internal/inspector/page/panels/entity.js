import { get, Refusal } from "../api.js";
import { textBox, wholeNumber } from "../box.js";
import { byId, element, setText, typed } from "../dom.js";
import { cardList } from "../fields.js";
import { refuse, select, selectPrevious, session, whileVisible } from "../session.js";

const back = typed("entity-back", HTMLButtonElement);
/** The entity that the editors belong to, which may lag behind the selection. */
let shown = 0;
const showCards = cardList(byId("components"), (component) => ({ entity: shown, component }));

const showId = textBox(typed("entity-id", HTMLInputElement), (text) => {
  const id = text.trim() ? wholeNumber(text) : 0;
  refuse(id === null ? `An entity's id is a whole number, not "${text}".` : "");
  if (id !== null) select(id);
  return id !== null;
});

/** @param {number} id @param {Entity | null} entity @param {string} note */
function show(id, entity, note) {
  if (id !== shown) showCards([]);
  shown = id;
  showId(id ? String(id) : "");
  showCards(entity?.components ?? []);
  setText(byId("entity-note"), note);
  byId("entity-arenas").replaceChildren(...(entity?.arenas ?? []).map((name) => element("span", "badge serial", `in ${name}`)));
}

async function update() {
  const { selected: id, visited } = session;
  Object.assign(back, { disabled: visited.length === 0, title: visited.length ? `Back to entity ${visited.at(-1)}` : "Back" });
  if (!id) return show(0, null, "Click an entity in the picture, or a row under Data.");
  try {
    show(id, await get("entity", [["id", id]]), "");
  } catch (error) {
    if (!(error instanceof Refusal && error.status < 500) || error.status === 401) throw error;
    show(id, null, error.message);
  }
}

export function startEntity() {
  back.addEventListener("click", selectPrevious);
  whileVisible("entity", 150, update);
}
