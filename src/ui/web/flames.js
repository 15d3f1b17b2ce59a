// The flame graph. Only the boxes that are wide enough to see are laid out, and only the rows on
// the screen are painted.

const ROW = 20, INSET = 4, THINNEST = 1, MIN_LABEL = 3;
/** How many standard errors a change must be, to get a colour. */
const NOISE = 3;

/** @typedef {{box: Box | null, x: number, width: number}} Placed No box: a run of thin ones. */

/**
 * From -1, vanished, to 1, new; zero within the noise of sampling.
 * @param {Sum} sum
 */
function changeOf({ value, old, samples, oldSamples }) {
	const variance = value ** 2 / (samples || 1) + old ** 2 / (oldSamples || 1);
	return (value - old) ** 2 > NOISE ** 2 * variance ? (value - old) / Math.max(value, old) : 0;
}

/**
 * A function has the same shade wherever it is.
 * @param {string} text
 */
function hashOf(text) {
	let hash = 0;
	for (let i = 0; i < Math.min(text.length, 64); i++) hash = hash * 31 + text.charCodeAt(i) | 0;
	return hash >>> 0;
}

class Flames {
	pane = part("flames");
	canvas = element("boxes", HTMLCanvasElement);
	/**
	 * By depth, from the left.
	 * @type {Placed[][]}
	 */
	rows = [];
	/**
	 * By name.
	 * @type {boolean[] | null}
	 */
	marked = null;
	/**
	 * The box that takes the whole width, and those that did before it.
	 * @type {Box[]}
	 */
	zooms = [];
	/** @type {{slice: Slice, root: Box, selected: Box, weigh: (sum: Sum) => number} | null} */
	shown = null;

	constructor() {
		this.pane.onscroll = () => this.paint();
		this.canvas.onmousemove = event => this.showTip(event);
		this.canvas.onmouseleave = () => part("tip").hidden = true;
		this.canvas.onclick = event => {
			const box = this.boxAt(event);
			if (box) this.zoomTo(box);
		};
		new ResizeObserver(() => this.layOut()).observe(this.pane);
	}

	/**
	 * With `keepPlace`, the zoom and the selection stay on their functions.
	 * @param {Slice} slice @param {Box} root @param {(sum: Sum) => number} weigh
	 * @param {boolean} keepPlace
	 */
	show(slice, root, weigh, keepPlace) {
		const selected = keepPlace && this.shown ? root.follow(this.shown.selected) : root;
		this.zooms = keepPlace ? this.zooms.map(box => root.follow(box)).filter(box => box.depth) : [];
		this.shown = { slice, root, selected, weigh };
		this.layOut();
		this.select(selected);
	}

	layOut() {
		if (!this.shown) return;
		const { root, weigh } = this.shown, zoom = this.zooms.at(-1) ?? root;
		const width = this.pane.clientWidth, scale = width / (weigh(zoom.sum) || 1);

		this.rows = zoom.lineage().map(box => [{ box, x: 0, width }]);
		for (let row = this.rows[zoom.depth]; row.length; this.rows.push(row)) {
			/** @type {Placed[]} */
			const next = [];
			for (let { box, x } of row) {
				for (const child of box?.children ?? []) {
					const width = weigh(child.sum) * scale, last = next.at(-1);
					if (width >= THINNEST) next.push({ box: child, x, width });
					else if (last && !last.box && x - last.x - last.width < 1e-6) last.width += width;
					else next.push({ box: null, x, width });
					x += width;
				}
			}
			row = next;
		}
		part("extent").style.height = `${this.rows.length * ROW}px`;
		part("unzoom").hidden = zoom == root;
		part("tip").hidden = true;
		this.canvas.style.height = `${this.pane.clientHeight}px`;
		this.paint();
	}

	paint() {
		if (!this.shown) return;
		const context = freshContext(this.canvas), top = this.pane.scrollTop;
		const colours = Object.fromEntries(
			[...KINDS, "match", "dust", "label", "ink", "grew", "steady", "shrank"]
				.map(name => [name, styleOf(name).split(" ")]));
		const end = Math.min(this.rows.length, (top + this.pane.clientHeight) / ROW);

		context.font = `11.5px ${styleOf("mono")}`;
		const glyph = context.measureText("m").width;
		for (let depth = Math.floor(top / ROW); depth < end; depth++)
			for (const placed of this.rows[depth])
				this.paintBox(context, placed, depth * ROW - top, colours, glyph);
	}

	/**
	 * @param {CanvasRenderingContext2D} context @param {Placed} placed @param {number} y
	 * @param {Record<string, string[]>} colours @param {number} glyph
	 */
	paintBox(context, { box, x, width }, y, colours, glyph) {
		const fill = (/** @type {string} */ colour, /** @type {number} */ alpha) => {
			context.fillStyle = colour;
			context.globalAlpha = alpha;
			if (width < 8) return context.fillRect(x, y, width - Math.min(width / 4, 1), ROW - 1);
			context.beginPath();
			// @ts-ignore: TypeScript 4.8 is older than roundRect.
			context.roundRect(x, y, width - 1, ROW - 1, 2.5);
			context.fill();
		};
		if (!box || !this.shown) return fill(colours.dust[0], 1);

		const { names, data } = this.shown.slice.graph, { text, kind } = names[box.name];
		const alpha = box.depth < (this.zooms.at(-1)?.depth ?? 0) ? 0.5 : 1;
		const marked = this.marked?.[box.name];
		const shades = colours[marked ? "match" : data.compares ? "steady" : kind];
		const change = data.compares && !marked ? changeOf(box.sum) : 0;

		fill(shades[hashOf(text) % shades.length], alpha);
		if (change)
			fill(colours[change > 0 ? "grew" : "shrank"][0], alpha * (0.2 + 0.8 * Math.abs(change)));

		const room = Math.floor((width - 2 * INSET) / glyph);
		context.globalAlpha = 1;
		context.fillStyle = colours.label[0];
		if (room >= MIN_LABEL)
			context.fillText(text.length > room ? `${text.slice(0, room - 1)}…` : text,
				x + INSET, y + ROW / 2, width - 2 * INSET);
		if (box == this.shown.selected && box.depth) {
			context.strokeStyle = colours.ink[0];
			context.lineWidth = 1.5;
			context.strokeRect(x + 0.75, y + 0.75, Math.max(width - 2.5, 0.5), ROW - 2.5);
		}
	}

	/** @param {MouseEvent} event */
	boxAt({ offsetX, offsetY }) {
		return this.rows[Math.floor((offsetY + this.pane.scrollTop) / ROW)]
			?.find(({ x, width }) => offsetX >= x && offsetX < x + width)?.box;
	}

	/** @param {HTMLElement} place @param {Box} box @param {string} between */
	describe(place, box, between) {
		if (!this.shown) return;
		const { slice } = this.shown;
		place.replaceChildren(make("b", slice.graph.names[box.name].text),
			describeBox(box, slice).join(between));
	}

	/** @param {MouseEvent} event */
	showTip(event) {
		const tip = part("tip"), box = this.boxAt(event), { clientX: x, clientY: y } = event;

		tip.hidden = !box;
		if (!box) return;
		this.describe(tip, box, "\n");
		tip.style.left = "0";
		tip.style.left = `${Math.min(x + 14, innerWidth - tip.offsetWidth - 8)}px`;
		tip.style.top = `${y + 18 + tip.offsetHeight < innerHeight ? y + 18 : y - 8 - tip.offsetHeight}px`;
	}

	/** @param {Box | null | undefined} box */
	select(box) {
		if (!box || !this.shown) return;
		const { pane } = this, y = box.depth * ROW;

		this.shown.selected = box;
		this.describe(part("selected"), box, " · ");
		pane.scrollTop = Math.min(y, Math.max(pane.scrollTop, y + ROW - pane.clientHeight));
		this.paint();
	}

	/** @param {Box | undefined} box */
	zoomTo(box) {
		if (!box) return;
		this.zooms = box.depth ? [...this.zooms.filter(each => each.depth < box.depth), box] : [];
		this.layOut();
		this.select(box);
	}

	/** Whether there was a zoom to leave. */
	zoomOut() {
		const left = this.zooms.pop();
		this.layOut();
		this.select(left);
		return Boolean(left);
	}

	/**
	 * Up is the parent, and down the widest child.
	 * @param {string} key
	 */
	move(key) {
		if (!this.shown) return;
		const { selected } = this.shown;

		if (key == "ArrowUp") return this.select(selected.parent);
		if (key == "ArrowDown")
			return this.select(this.rows[selected.depth + 1]
				?.filter(({ box }) => box?.parent == selected)
				.sort((a, b) => b.width - a.width)[0]?.box);

		const row = this.rows[selected.depth]?.flatMap(({ box }) => box ?? []) ?? [];
		this.select(row[row.indexOf(selected) + (key == "ArrowRight" ? 1 : -1)]);
	}
}
