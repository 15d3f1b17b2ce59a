// A headless Chromium with one page, driven through its DevTools pipe by real mouse and key events.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
	"--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe",
	"--host-resolver-rules=MAP * ~NOTFOUND", "--hide-scrollbars"];
const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, ArrowUp: 38, ArrowDown: 40 };
const SHIFT = 8, ROW = 20;

export class Browser {
	/** Exceptions, errors on the console, and requests for anything but the page. */
	faults = [];
	#waiting = new Map();
	#count = 0;

	static async start(width = 1280, height = 720) {
		const browser = new Browser();
		const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });

		browser.session = (await browser.send("Target.attachToTarget", { targetId, flatten: true }))
			.sessionId;
		for (const domain of ["Page", "Runtime", "Log", "Network"])
			await browser.send(`${domain}.enable`);
		await browser.send("Emulation.setFocusEmulationEnabled", { enabled: true });
		await browser.resize(width, height);
		return browser;
	}

	constructor() {
		const sandbox = process.getuid() === 0 ? ["--no-sandbox"] : [];
		let rest = "";

		this.child = spawn(process.env.CHROMIUM ?? "chromium-headless-shell",
			[...FLAGS, ...sandbox, `--user-data-dir=${mkdtempSync("chromium.")}`],
			{ stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
		this.child.stdio[4].setEncoding("utf8").on("data", data => {
			const messages = (rest + data).split("\0");
			rest = messages.pop();
			messages.forEach(message => this.#receive(JSON.parse(message)));
		});
	}

	#receive({ id, method, params, error, result }) {
		this.#waiting.get(id ?? method)?.(error, result);
		if (method == "Runtime.exceptionThrown" ||
			method == "Log.entryAdded" && params.entry.level == "error" ||
			method == "Network.requestWillBeSent" && params.type != "Document")
			this.faults.push(JSON.stringify(params));
	}

	#answer(key) {
		return new Promise((done, fail) => this.#waiting.set(key, (error, result) =>
			error ? fail(new Error(error.message)) : done(result)));
	}

	send(method, params = {}) {
		const id = ++this.#count;
		this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.session })}\0`);
		return this.#answer(id);
	}

	async stop() {
		this.session = undefined;
		this.send("Browser.close");
		await once(this.child, "exit");
	}

	resize(width, height) {
		return this.send("Emulation.setDeviceMetricsOverride",
			{ width, height, deviceScaleFactor: 1, mobile: false });
	}

	async open(path, scheme = "light") {
		const loaded = this.#answer("Page.loadEventFired");

		await this.send("Emulation.setEmulatedMedia",
			{ features: [{ name: "prefers-color-scheme", value: scheme }] });
		await this.send("Page.navigate", { url: pathToFileURL(resolve(path)).href });
		await loaded;
		await this.settle();
	}

	/** Runs a function in the page. */
	async run(code, ...values) {
		const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
			expression: `(${code})(...${JSON.stringify(values)})`, returnByValue: true, awaitPromise: true });
		if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
		return result.value;
	}

	/** Waits until all that has happened is painted. */
	settle() {
		return this.run(() => new Promise(done =>
			requestAnimationFrame(() => requestAnimationFrame(done))));
	}

	/** What a user sees of an element: nothing, if it is hidden. */
	text(selector) {
		return this.run(selector => {
			const found = document.querySelector(selector);
			return found.checkVisibility() ? found.innerText ?? found.textContent : null;
		}, selector);
	}

	/** The rows of the table, without binaries, as lines of cells joined by |. */
	rows() {
		return this.run(() => [...document.querySelectorAll("tbody tr")].map(row =>
			[...row.cells].map(cell => cell.firstChild.textContent).join("|")));
	}

	/** A point of an element: a fraction of its width, and pixels from its top, or its middle. */
	point(selector, across = 0.5, down = null) {
		return this.run((selector, across, down) => {
			const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
			return { x: x + width * across, y: y + (down ?? height / 2) };
		}, selector, across, down);
	}

	box(depth, across) {
		return this.point("#boxes", across, (depth + 0.5) * ROW);
	}

	async #mouse(type, point, button = "left") {
		await this.send("Input.dispatchMouseEvent", { type, ...point, button, clickCount: 1 });
	}

	/** The tooltip of the box at a place. */
	async tip(depth, across) {
		await this.#mouse("mouseMoved", await this.box(depth, across), "none");
		return this.text("#tip");
	}

	async drag(from, to) {
		await this.#mouse("mousePressed", from);
		if (from != to) await this.#mouse("mouseMoved", to);
		await this.#mouse("mouseReleased", to);
		await this.settle();
	}

	/** On a selector, or a point. */
	async click(target) {
		const point = typeof target == "string" ? await this.point(target) : await target;
		await this.drag(point, point);
	}

	/** Keys by name, such as "a", "Enter" or "Shift+ArrowLeft". */
	async press(...names) {
		for (const name of names) {
			const key = name.replace("Shift+", ""), text = key.length == 1 ? key : undefined;
			for (const type of ["keyDown", "keyUp"])
				await this.send("Input.dispatchKeyEvent", { type, key, text,
					windowsVirtualKeyCode: KEY_CODES[key], modifiers: key == name ? 0 : SHIFT });
		}
		await this.settle();
	}

	/** Goes down a menu by so many entries. */
	async choose(selector, steps) {
		await this.run(selector => document.querySelector(selector).focus(), selector);
		await this.press(...Array(steps).fill("ArrowDown"));
		await this.run(() => document.activeElement.blur());
	}

	/** Red, green and blue, near the top of the box at a place, clear of its name. */
	colour(depth, across) {
		return this.run((y, across) => {
			const canvas = document.querySelector("#boxes");
			return [...canvas.getContext("2d").getImageData(canvas.width * across, y, 1, 1).data]
				.slice(0, 3);
		}, depth * ROW + 3, across);
	}

	async screenshot(path) {
		writeFileSync(path, (await this.send("Page.captureScreenshot")).data, "base64");
	}
}
