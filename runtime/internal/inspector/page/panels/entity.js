import { get, Refusal } from "../api.js";
import { byId, element, setText, typed } from "../dom.js";
import { cardList } from "../fields.js";
import { select, session, whileVisible } from "../session.js";

const idBox = typed("entity-id", HTMLInputElement);
/** The entity that the editors belong to, which may lag behind the selection. */
let shown = 0;
const showCards = cardList(byId("components"), (component) => ({ entity: shown, component }));

/** @param {Entity | null} entity @param {string} note */
function show(entity, note) {
  if (entity?.id !== shown) showCards([]);
  shown = entity?.id ?? 0;
  showCards(entity?.components ?? []);
  setText(byId("entity-note"), note);
  byId("entity-arenas").replaceChildren(...(entity?.arenas ?? []).map((name) => element("span", "badge serial", `in ${name}`)));
}

async function update() {
  if (document.activeElement !== idBox) idBox.value = session.selected ? String(session.selected) : "";
  if (!session.selected) return show(null, "Click an entity in the picture, or a row under Data.");
  try {
    show(await get("entity", [["id", session.selected]]), "");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show(null, error.message);
  }
}

export function startEntity() {
  idBox.addEventListener("change", () => select(Number(idBox.value) || 0));
  whileVisible("entity", 150, update);
}
