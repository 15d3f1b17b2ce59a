// What page_data.c wrote, and the sums that are taken of it. Nothing here touches the page.

/**
 * @typedef {object} GraphData One event, or one comparison.
 * @property {string} label
 * @property {"ns" | "events" | "samples"} unit
 * @property {number} perSecond
 * @property {number} compares
 * @property {number} significant Whether the total changed by more than noise.
 * @property {number} lost
 * @property {[text: string, binary: string, kind: number][]} names
 * @property {number} boxCount
 * @property {string} boxes Depth first: a name, and how far back the parent is.
 * @property {[start: number, end: number][]} columns
 * @property {number} cellCount
 * @property {string} cells
 * @property {[comm: string, tid: number, old: number, scale: number][]} tracks
 * @property {number[]} [totals] If stacks were cut: for each name its exact total, new and old.
 *
 * @typedef {[first: number, last: number]} Columns
 * @typedef {{value: number, old: number, samples: number, oldSamples: number}} Sum
 * @typedef {{name: number, self: Sum, total: Sum}} FunctionRow
 */

const KINDS = ["command", "user", "inlined", "kernel", "unknown"];
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGITS = Uint8Array.from({ length: 128 }, (_, code) =>
	ALPHABET.indexOf(String.fromCharCode(code)));

/**
 * Gives the next number at each call.
 * @param {string} text
 */
function numbersIn(text) {
	let at = 0;
	return () => {
		for (let value = 0, unit = 1; ; unit *= 32) {
			const digit = DIGITS[text.charCodeAt(at++)];
			value += (digit % 32) * unit;
			if (!(digit >= 32)) return value;
		}
	};
}

/** @returns {Sum} */
const emptySum = () => ({ value: 0, old: 0, samples: 0, oldSamples: 0 });
const hasSamples = (/** @type {Sum} */ sum) => sum.samples + sum.oldSamples > 0;

/** @param {Sum} sum @param {Sum} more */
function addSum(sum, more) {
	sum.value += more.value;
	sum.old += more.old;
	sum.samples += more.samples;
	sum.oldSamples += more.oldSamples;
}

/** The merged stacks are nodes, and their samples are in cells. */
class Graph {
	/** @param {GraphData} data */
	constructor(data) {
		this.data = data;
		this.names = data.names.map(([text, binary, kind]) =>
			({ text, binary, kind: KINDS[kind] }));
		/** The name that stands for the frames that the page does not hold. */
		this.cutName = this.names.push({ text: "[…]", binary: "", kind: "unknown" }) - 1;
		this.nodeName = new Int32Array(data.boxCount);
		this.nodeParent = new Int32Array(data.boxCount);
		/** The first node that is not in it. */
		this.nodeEnd = new Int32Array(data.boxCount);
		this.cellNode = new Int32Array(data.cellCount);
		/** The function that a cut stack ends in; otherwise zero. */
		this.cellLeaf = new Int32Array(data.cellCount);
		this.cellTrack = new Int32Array(data.cellCount);
		/** -1 for samples without a time. */
		this.cellColumn = new Int32Array(data.cellCount);
		this.cellSamples = new Float64Array(data.cellCount);
		this.cellValue = new Float64Array(data.cellCount);
		this.readNodes();
		this.readCells();
	}

	readNodes() {
		const next = numbersIn(this.data.boxes), { nodeParent, nodeEnd } = this;
		for (let node = 0; node < nodeEnd.length; node++) {
			this.nodeName[node] = next();
			nodeParent[node] = node - next();
			nodeEnd[node] = node + 1;
		}
		for (let node = nodeEnd.length - 1; node > 0; node--)
			nodeEnd[nodeParent[node]] = Math.max(nodeEnd[nodeParent[node]], nodeEnd[node]);
	}

	readCells() {
		const next = numbersIn(this.data.cells);
		for (let cell = 0, perSample = 0; cell < this.data.cellCount;) {
			for (let node = next(), left = next(); left > 0; left--, cell++) {
				this.cellNode[cell] = node;
				this.cellLeaf[cell] = next();
				const track = this.cellTrack[cell] = next();
				this.cellColumn[cell] = next() - 1;
				const word = next(), samples = this.cellSamples[cell] = Math.floor(word / 2);
				const period = word % 2 ? samples * perSample : next();
				if (word % 2 == 0) perSample = Math.floor(period / Math.max(samples, 1));
				this.cellValue[cell] = period * this.data.tracks[track][3];
			}
		}
	}

	/** @param {Sum} sum @param {number} cell */
	addCell(sum, cell) {
		if (this.data.tracks[this.cellTrack[cell]][2]) {
			sum.old += this.cellValue[cell];
			sum.oldSamples += this.cellSamples[cell];
		} else {
			sum.value += this.cellValue[cell];
			sum.samples += this.cellSamples[cell];
		}
	}

	/** The commands, and their threads if they have several, heaviest first. */
	threads() {
		const sums = this.data.tracks.map(emptySum);
		this.cellTrack.forEach((track, cell) => this.addCell(sums[track], cell));

		/** @type {Map<string, {label: string, tracks: number[], sum: Sum}>} */
		const groups = new Map();
		const join = (/** @type {string} */ label, /** @type {number} */ track) => {
			const group = groups.get(label) ?? { label, tracks: [], sum: emptySum() };
			group.tracks.push(track);
			addSum(group.sum, sums[track]);
			groups.set(label, group);
		};
		this.data.tracks.forEach(([comm], track) => join(comm, track));
		this.data.tracks.forEach(([comm, tid], track) => {
			if (tid && groups.get(comm)?.tracks.length != 1) join(`${comm} · ${tid}`, track);
		});
		return [...groups.values()].sort((a, b) =>
			b.sum.value + b.sum.old - a.sum.value - a.sum.old);
	}
}

/** The samples of some threads, in some stretch of time. */
class Slice {
	/** @param {Graph} graph @param {number[] | null} tracks @param {Columns | null} range */
	constructor(graph, tracks, range) {
		const chosen = new Uint8Array(graph.data.tracks.length).fill(tracks ? 0 : 1);
		tracks?.forEach(track => chosen[track] = 1);

		this.graph = graph;
		this.whole = !tracks && !range;
		/** @type {number[]} */
		this.cells = [];
		/** By column, also outside the range. */
		this.timeline = new Float64Array(graph.data.columns.length);
		/** By node: all that is in it; and the part of that whose stacks are cut there. */
		this.sums = Array.from(graph.nodeName, emptySum);
		/** @type {Sum[]} */
		this.cuts = new Array(graph.nodeName.length);
		this.cut = emptySum();
		graph.cellNode.forEach((node, cell) => {
			const column = graph.cellColumn[cell];
			if (!chosen[graph.cellTrack[cell]]) return;
			if (column >= 0) this.timeline[column] += graph.cellValue[cell];
			if (range && (column < range[0] || column > range[1])) return;
			this.cells.push(cell);
			graph.addCell(this.sums[node], cell);
			if (graph.cellLeaf[cell]) graph.addCell(this.cuts[node] ??= emptySum(), cell);
		});
		for (let node = this.sums.length - 1; node > 0; node--)
			addSum(this.sums[graph.nodeParent[node]], this.sums[node]);
		this.cuts.forEach(sum => addSum(this.cut, sum));
		this.total = this.sums[0];
		/** Otherwise a function's total is a lower bound. */
		this.exactTotals = this.whole || !hasSamples(this.cut);
		this.functions = this.sumFunctions();
	}

	/** By name. A sample counts once in a total, however deep the recursion. */
	sumFunctions() {
		const { graph } = this, { totals } = graph.data;
		const rows = graph.names.map((_, name) => ({ name, self: emptySum(), total: emptySum() }));
		const openUntil = new Int32Array(rows.length);

		for (const cell of this.cells) {
			const name = graph.cellLeaf[cell] || graph.nodeName[graph.cellNode[cell]];
			graph.addCell(rows[name].self, cell);
		}
		graph.nodeName.forEach((name, node) => {
			if (node < openUntil[name]) return;
			addSum(rows[name].total, this.sums[node]);
			openUntil[name] = graph.nodeEnd[node];
		});
		for (const { name, self, total } of rows) {
			const known = totals && this.whole && name != graph.cutName;
			total.value = known ? totals[2 * name] : Math.max(total.value, self.value);
			total.old = known ? totals[2 * name + 1] : Math.max(total.old, self.old);
		}
		return rows;
	}

	/**
	 * The samples whose stacks hold a marked name.
	 * @param {boolean[]} marked
	 */
	matching(marked) {
		const { graph } = this, sum = emptySum();
		const rows = this.functions.filter(row => marked[row.name]);
		if (rows.length < 2) return { sum: rows[0]?.total ?? sum, exact: this.exactTotals };

		const inside = new Uint8Array(graph.nodeName.length);
		let exact = true;
		graph.nodeName.forEach((name, node) =>
			inside[node] = marked[name] ? 1 : inside[graph.nodeParent[node]]);
		for (const cell of this.cells) {
			if (inside[graph.cellNode[cell]] || marked[graph.cellLeaf[cell]])
				graph.addCell(sum, cell);
			else if (graph.cellLeaf[cell])
				exact = false;
		}
		return { sum, exact };
	}

	/** @param {boolean} inverted @returns {Box} */
	root(inverted) {
		if (!inverted) return this.boxOfNode(0, null);

		const { cellLeaf, cellNode } = this.graph;
		const places = this.cells.map(cell => cellLeaf[cell] ? AT_LEAF : cellNode[cell]);
		return new Box(0, null, this.total, box => this.callers(box, this.cells, places));
	}

	/** @param {number} node @param {Box | null} parent @returns {Box} */
	boxOfNode(node, parent) {
		const { nodeName, nodeEnd, cutName } = this.graph;
		return new Box(nodeName[node], parent, this.sums[node], box => {
			const children = [];
			for (let child = node + 1; child < nodeEnd[node]; child = nodeEnd[child])
				if (hasSamples(this.sums[child])) children.push(this.boxOfNode(child, box));
			if (this.cuts[node]) children.push(new Box(cutName, box, this.cuts[node], () => []));
			return children;
		});
	}

	/**
	 * Deals cells out by the next name on their way to the root.
	 * @param {Box} parent @param {number[]} cells @param {number[]} places @returns {Box[]}
	 */
	callers(parent, cells, places) {
		const { graph } = this;
		/** @type {Map<number, {sum: Sum, cells: number[], places: number[]}>} */
		const groups = new Map();

		cells.forEach((cell, i) => {
			const place = places[i];
			if (!place) return;
			const name = place == AT_LEAF ? graph.cellLeaf[cell] :
				place == AT_CUT ? graph.cutName : graph.nodeName[place];
			let group = groups.get(name);
			if (!group) groups.set(name, group = { sum: emptySum(), cells: [], places: [] });
			graph.addCell(group.sum, cell);
			group.cells.push(cell);
			group.places.push(place == AT_LEAF ? AT_CUT :
				place == AT_CUT ? graph.cellNode[cell] : graph.nodeParent[place]);
		});
		return Array.from(groups, ([name, group]) =>
			new Box(name, parent, group.sum, box => this.callers(box, group.cells, group.places)))
			.sort((a, b) => b.sum.value + b.sum.old - a.sum.value - a.sum.old);
	}
}

/** The places of a cut stack that come before its node. */
const AT_LEAF = -2, AT_CUT = -1;

/** Its children are made when they are first looked at, so cost follows what is on the screen. */
class Box {
	/**
	 * @param {number} name @param {Box | null} parent @param {Sum} sum
	 * @param {(box: Box) => Box[]} open
	 */
	constructor(name, parent, sum, open) {
		this.name = name;
		this.parent = parent;
		/** @type {number} */
		this.depth = parent ? parent.depth + 1 : 0;
		this.sum = sum;
		/** @type {Box[] | ((box: Box) => Box[])} */
		this.inside = open;
	}

	/** @returns {Box[]} */
	get children() {
		if (!Array.isArray(this.inside)) this.inside = this.inside(this);
		return this.inside;
	}

	/** From the root to this one. */
	lineage() {
		const boxes = [];
		for (let box = /** @type {Box | null} */ (this); box; box = box.parent) boxes.push(box);
		return boxes.reverse();
	}

	/**
	 * From a root: the box that has the names of `other`, or the nearest.
	 * @param {Box} other
	 */
	follow(other) {
		let box = /** @type {Box} */ (this);
		for (const { name } of other.lineage().slice(1)) {
			const child = box.children.find(each => each.name == name);
			if (!child) break;
			box = child;
		}
		return box;
	}
}
