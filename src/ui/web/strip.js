// The time strip: how busy each stretch was, and a range of them to look at.

const AXIS = 15, TICK_SPACING = 110;

class Strip {
	canvas = element("strip", HTMLCanvasElement);
	/** @type {Slice | null} */
	slice = null;
	/** @type {Columns | null} */
	range = null;
	/** The column where a drag began, or -1. */
	anchor = -1;

	/** @param {() => void} changed */
	constructor(changed) {
		const { canvas } = this;

		this.changed = changed;
		canvas.onpointerdown = event => {
			canvas.setPointerCapture(event.pointerId);
			this.anchor = this.columnAt(event);
			this.drag(event);
		};
		canvas.onpointermove = event => this.drag(event);
		canvas.onlostpointercapture = () => {
			this.anchor = -1;
			canvas.blur();
			changed();
		};
		canvas.onkeydown = event => this.press(event);
		part("range").onclick = () => this.choose(null);
		new ResizeObserver(() => this.paint()).observe(canvas);
	}

	get columns() {
		return this.slice?.graph.data.columns ?? [];
	}

	/** @param {Slice} slice */
	show(slice) {
		this.slice = slice;
		this.canvas.hidden = this.columns.length < 2;
		this.paint();
	}

	/** @param {Columns | null} range */
	choose(range) {
		this.range = range;
		this.changed();
	}

	/** @param {number} time */
	place(time) {
		const { columns } = this, start = columns[0][0];
		return (time - start) / (columns[columns.length - 1][1] - start) * this.canvas.clientWidth;
	}

	/** @param {PointerEvent} event */
	columnAt({ offsetX }) {
		const column = this.columns.findIndex(([, end]) => offsetX < this.place(end));
		return column < 0 ? this.columns.length - 1 : column;
	}

	/** @param {PointerEvent} event */
	drag(event) {
		if (this.anchor < 0) return;
		const column = this.columnAt(event);
		this.range = [Math.min(this.anchor, column), Math.max(this.anchor, column)];
		this.paint();
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
		const [first, last] = this.range ?? [0, 0];

		if (event.key == "Escape") this.choose(null);
		else if (!step) return;
		else if (!this.range) this.choose([0, 0]);
		else if (last + step >= 0 && last + step < this.columns.length) {
			const start = event.shiftKey ? Math.min(first, last + step) : Math.max(first + step, 0);
			this.choose([start, last + step]);
		}
		event.stopPropagation();
	}

	paint() {
		const { columns, range, slice } = this;

		part("range").hidden = !range;
		if (!slice || this.canvas.hidden) return;
		const context = freshContext(this.canvas), height = this.canvas.clientHeight - AXIS;
		const rates = columns.map(([start, end], column) => slice.timeline[column] / (end - start));
		const highest = Math.max(...rates) || 1;
		const [inside, outside] = [styleOf("bar"), styleOf("line")];

		if (range) {
			const from = columns[range[0]][0], to = columns[range[1]][1];
			part("range").textContent = `${seconds(from)} to ${seconds(to)} ×`;
			context.fillStyle = styleOf("wash");
			context.fillRect(this.place(from), 0, this.place(to) - this.place(from), height);
		}
		columns.forEach(([start, end], column) => {
			const x = this.place(start), bar = Math.ceil(rates[column] / highest * (height - 3));
			context.fillStyle = !range || column >= range[0] && column <= range[1] ? inside : outside;
			context.fillRect(x, height - bar, Math.max(this.place(end) - x - 1, 1), bar);
		});
		this.paintAxis(context, height);
	}

	/** @param {CanvasRenderingContext2D} context @param {number} y */
	paintAxis(context, y) {
		const least = Math.max(TICK_SPACING / (this.place(1e9) - this.place(0)) * 1e9, 1e7);
		const power = 10 ** Math.floor(Math.log10(least));
		const step = power * ([1, 2, 5].find(each => each * power >= least) ?? 10);

		context.font = "10px system-ui, sans-serif";
		context.fillStyle = styleOf("faint");
		for (let time = Math.ceil(this.columns[0][0] / step) * step;
			this.place(time) < this.canvas.clientWidth - 30; time += step) {
			context.fillRect(this.place(time), y + 1, 1, 4);
			context.fillText(seconds(time), this.place(time) + 4, y + AXIS / 2 + 1);
		}
	}
}
