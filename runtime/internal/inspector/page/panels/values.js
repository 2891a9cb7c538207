import { get } from "../api.js";
import { byId } from "../dom.js";
import { cardList } from "../fields.js";
import { whileVisible } from "../session.js";
import { settingList } from "../settings.js";

export function startValues() {
  const prefix = "params.";
  const showParams = settingList(byId("params"), prefix);
  const showEdited = settingList(byId("edited-settings"), "");
  const showResources = cardList(byId("resources"), (resource) => ({ resource }));
  whileVisible("values", 250, async () => {
    const [{ settings }, { resources }] = await Promise.all([get("settings"), get("resources")]);
    const edited = settings.filter(({ key, edited }) => edited && !key.startsWith(prefix));
    showParams(settings.filter(({ key }) => key.startsWith(prefix)));
    showEdited(edited);
    byId("edited").hidden = edited.length === 0;
    showResources(resources);
  });
}
