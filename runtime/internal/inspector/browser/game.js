// A run of the real ncsrun binary, which `npm test` builds first, and a client of its JSON API.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const binary = fileURLToPath(new URL("../node_modules/.cache/ncsrun", import.meta.url));

export const script = readFileSync(new URL("../testdata/game.lua", import.meta.url), "utf8");

/** The first entity of a world. */
export const hero = 134217728;

/** Ends a test that hangs. It is no measure of speed. */
export const patience = Number(process.env.PATIENCE ?? 90_000);

/** Tries a check until it no longer throws, so that no test depends on the machine's speed. */
export async function eventually(check) {
  for (const began = Date.now(); ; await sleep(40)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - began > patience) throw error;
    }
  }
}

export class Game {
  /** Runs a script in a folder of its own until the test ends, and pauses it at tick 0. */
  static async start(t, { source = script, files = {}, flags = [] } = {}) {
    const game = Object.assign(new Game(), { folder: mkdtempSync(join(tmpdir(), "ncsrun-")) });
    t.after(async () => {
      await game.stop("SIGKILL");
      rmSync(game.folder, { recursive: true });
    });
    for (const [name, text] of Object.entries({ ...files, "game.lua": source })) game.save(text, name);
    await game.launch("--ui", ...flags);
    await game.post("time", { paused: true });
    await game.post("rewind", { tick: 0 });
    return game;
  }

  async launch(...flags) {
    this.process = spawn(binary, ["game.lua", ...flags], { cwd: this.folder, stdio: ["ignore", "ignore", "pipe"] });
    this.exited = once(this.process, "exit");
    let messages = "";
    this.process.stderr.on("data", (text) => {
      messages += text;
    });
    this.url = new URL(await eventually(() => /(http:\S+)\s/.exec(messages)?.[1] ?? assert.fail(`no address in: ${messages}`)));
  }

  async stop(signal = "SIGINT") {
    this.process?.kill(signal);
    await this.exited;
  }

  save(text, name = "game.lua") {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  /** What --png draws after so many ticks of a run of its own. */
  png(ticks) {
    execFileSync(binary, ["game.lua", "--quiet", "--ticks", `${ticks}`, "--png", "game.png"], { cwd: this.folder });
    return readFileSync(join(this.folder, "game.png"));
  }

  async get(name, options = {}) {
    const headers = { Authorization: `Bearer ${this.url.searchParams.get("token")}` };
    const response = await fetch(`${this.url.origin}/api/${name}`, { ...options, headers });
    const answer = await response.json();
    assert.ok(response.ok, `${name}: ${answer.error}`);
    return answer;
  }

  post(name, body = {}) {
    return this.get(name, { method: "POST", body: JSON.stringify(body) });
  }

  async lua(code) {
    return (await this.post("console", { code })).results.join(" ");
  }

  /** Waits for a result, and calls advance before each try. */
  evaluates(code, want, advance = () => {}) {
    return eventually(async () => {
      await advance();
      assert.equal(await this.lua(code), want);
    });
  }

  /** Waits until the JSON of a route holds a piece of text. */
  answers(name, piece) {
    return eventually(async () => {
      const text = JSON.stringify(await this.get(name));
      assert.ok(text.includes(piece), `${name} lacks ${piece}: ${text.slice(0, 1000)}`);
    });
  }
}
