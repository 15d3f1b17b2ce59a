// Numbers as people read them, and the little that all parts need of the page. Names come from
// profiled programs, so they are only ever put in as text.

/**
 * @template {HTMLElement} T
 * @param {string} id @param {new () => T} type
 */
function element(id, type) {
	const found = document.getElementById(id);
	if (!(found instanceof type)) throw new Error(`no element ${id}`);
	return found;
}

const part = (/** @type {string} */ id) => element(id, HTMLElement);

/** @param {string} tag @param {(string | Node)[]} children */
function make(tag, ...children) {
	const made = document.createElement(tag);
	made.append(...children);
	return made;
}

/**
 * The value of a variable of page.css.
 * @param {string} name
 */
const styleOf = name =>
	getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/**
 * Clears a canvas, and gives it a pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 */
function freshContext(canvas) {
	canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
	canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
	const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
	context.scale(devicePixelRatio, devicePixelRatio);
	context.textBaseline = "middle";
	return context;
}

/** @type {[size: number, name: string][]} */
const TIME_UNITS = [[1e9, " s"], [1e6, " ms"], [1e3, " µs"], [1, " ns"]];
/** @type {[size: number, name: string][]} */
const COUNT_UNITS = [[1e12, " T"], [1e9, " G"], [1e6, " M"], [1e3, " k"], [1, ""]];

/** @param {number} value @param {Pick<GraphData, "unit" | "perSecond">} data */
function amount(value, { unit, perSecond }) {
	if (!value) return "0";
	const units = unit == "ns" ? TIME_UNITS : COUNT_UNITS;
	const [size, name] = units.find(([each]) => Math.abs(value) >= each) ?? units[units.length - 1];
	return `${+(value / size).toPrecision(4)}${name}${perSecond ? "/s" : ""}`;
}

const seconds = (/** @type {number} */ time) => `${+(time / 1e9).toFixed(2)} s`;
const signed = (/** @type {string} */ text) => /^(-|0$)/.test(text) ? text : `+${text}`;
const share = (/** @type {number} */ value, /** @type {number} */ whole) =>
	`${(whole ? 100 * value / whole : 0).toFixed(2)}%`;
const counted = (/** @type {number} */ count, /** @type {string} */ noun) =>
	`${count.toLocaleString("en")} ${noun}${count == 1 ? "" : "s"}`;

/** @param {Sum} sum @param {GraphData} data */
function describeCost(sum, data) {
	if (data.compares) {
		const change = !sum.old && !sum.value ? "none" : !sum.old ? "new" : !sum.value ? "vanished" :
			signed(share(sum.value - sum.old, sum.old));
		return `${amount(sum.old, data)} → ${amount(sum.value, data)} (${change})`;
	}
	const samples = counted(sum.samples, "sample");
	return data.unit == "samples" ? samples : `${amount(sum.value, data)} · ${samples}`;
}

/**
 * The lines that follow a box's name.
 * @param {Box} box @param {Slice} slice
 */
function describeBox(box, { graph, total }) {
	const { binary, kind } = graph.names[box.name], cost = describeCost(box.sum, graph.data);
	const lines = [graph.data.compares ? cost : `${share(box.sum.value, total.value)} · ${cost}`];

	if (box.name == graph.cutName) lines.push("frames too thin for this page to hold");
	if (binary) lines.push(`${kind == "inlined" ? "inlined in" : "in"} ${binary}`);
	return lines;
}
