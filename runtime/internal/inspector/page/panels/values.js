import { get } from "../api.js";
import { byId } from "../dom.js";
import { cardList, settingList } from "../fields.js";
import { whileVisible } from "../session.js";

export function startValues() {
  const prefix = "params.";
  const showParams = settingList(byId("params"), prefix);
  const showResources = cardList(byId("resources"), (resource) => ({ resource }));
  whileVisible("values", 250, async () => {
    const [{ settings }, { resources }] = await Promise.all([get("settings"), get("resources")]);
    showParams(settings.filter(({ key }) => key.startsWith(prefix)).map(({ key, value }) => [key.slice(prefix.length), value]));
    showResources(resources);
  });
}
