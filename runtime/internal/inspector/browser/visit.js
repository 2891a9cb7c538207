// The inspector's page in a headless browser, used as a person would use it.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { eventually, Game, patience } from "./game.js";

function locate(variable, ...names) {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env[variable] ?? paths.find(existsSync) ?? assert.fail(`install ${names[0]}, or give its path in $${variable}`);
}

// Neither browser may look up a host: the page has to work offline.
const launchers = {
  chromium: () => ({
    executablePath: locate("CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
    args: [
      "--disable-gpu",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  }),
  firefox: () => ({
    browser: "firefox",
    executablePath: locate("FIREFOX", "firefox-esr", "firefox"),
    extraPrefsFirefox: { "network.dns.disabled": true },
  }),
};

const browsers = {};
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

/** Declares a test that gets a paused game, and its page. Any error that the page throws fails it. */
export function scenario(name, run, { browser = "chromium", ...options } = {}) {
  test(name, async (t) => {
    browsers[browser] ??= await puppeteer.launch({ ...launchers[browser](), timeout: patience });
    const tab = await browsers[browser].newPage();
    t.after(() => tab.close());
    const game = await Game.start(t, options);
    const errors = [];
    tab.on("pageerror", (error) => errors.push(error));
    tab.setDefaultTimeout(patience);
    await tab.setViewport({ width: 1280, height: 800 });
    await tab.goto(game.url.href);
    const page = new Page(tab);
    await page.shows("#status", "paused");
    await page.shows("#layers", /./);
    await run(page, game);
    assert.deepEqual(errors, []);
  });
}

/** The selector of a field's editor. */
export const field = (name) => `[data-field="${name}"]`;

class Page {
  constructor(tab) {
    Object.assign(this, { tab, keyboard: tab.keyboard, mouse: tab.mouse });
  }

  read(selector, property) {
    return this.tab.$eval(selector, (found, name) => found[name], property);
  }

  /** What can be seen of an element: its value or its text, or "" if it is hidden or missing. */
  text(selector) {
    return this.tab.evaluate((wanted) => {
      const found = document.querySelector(wanted);
      return found?.checkVisibility() ? (found.matches("input, textarea, select") ? found.value : found.textContent) : "";
    }, selector);
  }

  /** Waits for a piece of text, or a pattern. */
  shows(selector, wanted) {
    return eventually(async () => {
      const text = await this.text(selector);
      assert.ok(wanted.test?.(text) ?? text.includes(wanted), `${selector} shows ${JSON.stringify(text)}, not ${wanted}`);
    });
  }

  hides(selector) {
    return this.shows(selector, /^$/);
  }

  click(selector, options) {
    return this.tab.locator(selector).click(options);
  }

  /** Types over what a box holds. */
  async type(selector, text) {
    await this.click(selector);
    await this.tab.$eval(selector, (box) => box.select());
    await (text ? this.keyboard.type(text) : this.keyboard.press("Backspace"));
  }

  async enter(selector, text) {
    await this.type(selector, text);
    await this.keyboard.press("Enter");
  }

  async chord(modifier, key) {
    await this.keyboard.down(modifier);
    await this.keyboard.press(key);
    await this.keyboard.up(modifier);
  }

  /** Shows an entity in its panel. */
  async open(id) {
    await this.click("#tab-entity");
    await this.enter("#entity-id", String(id));
    await this.shows("#components", /./);
  }

  picture() {
    return this.tab.$eval("#picture", (canvas) => canvas.toDataURL());
  }
}
