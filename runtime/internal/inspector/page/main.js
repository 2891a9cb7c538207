import { byId } from "./dom.js";
import { startFocus } from "./focus.js";
import { startArenas } from "./panels/arenas.js";
import { startConsole } from "./panels/console.js";
import { startData } from "./panels/data.js";
import { startEntity } from "./panels/entity.js";
import { startNotices } from "./panels/notices.js";
import { startPlots } from "./panels/plots.js";
import { startSystems } from "./panels/systems.js";
import { startTime } from "./panels/time.js";
import { startValues } from "./panels/values.js";
import { startWorld } from "./panels/world.js";
import { followState, showTab } from "./session.js";

for (const tab of byId("tabs").children) tab.addEventListener("click", () => showTab(tab.getAttribute("aria-controls") ?? ""));
showTab("systems");

startFocus();
startNotices();
startTime();
startWorld();
startSystems();
startArenas();
startData();
startEntity();
startValues();
startPlots();
startConsole();
followState();
