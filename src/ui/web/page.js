// Joins the controls to the graph, the strip and the table.

const MAX_THREADS = 1000;

/** @type {Record<string, (sum: Sum) => number>} */
const WIDTHS = { both: sum => sum.value + sum.old, new: sum => sum.value, old: sum => sum.old };

/**
 * The test for a name that a search stands for.
 * @param {string} query
 */
function matcherOf(query) {
	const inner = query.slice(1, -1), lower = query.toLowerCase();

	if (/^".+"$/s.test(query)) return (/** @type {string} */ text) => text == inner;
	if (!/^\/.+\/$/s.test(query))
		return (/** @type {string} */ text) => text.toLowerCase().includes(lower);
	const pattern = new RegExp(inner);
	return (/** @type {string} */ text) => pattern.test(text);
}

class Page {
	events = element("event", HTMLSelectElement);
	threads = element("thread", HTMLSelectElement);
	widths = element("widths", HTMLSelectElement);
	search = element("search", HTMLInputElement);
	help = element("help", HTMLDialogElement);
	flames = new Flames();
	strip = new Strip(() => this.cutSlice(true));
	table = new Table(name => this.pick(name));
	inverted = false;
	/**
	 * The tracks of each choice of thread, after the first.
	 * @type {number[][]}
	 */
	choices = [];

	/** @param {{title: string, graphs: GraphData[]}} data */
	constructor({ title, graphs }) {
		const dark = matchMedia("(prefers-color-scheme: dark)");

		this.graphs = graphs;
		document.title = part("title").textContent = title;
		this.events.append(...graphs.map(({ label }) => new Option(label)));
		this.events.selectedIndex = Math.max(graphs.findIndex(({ cellCount }) => cellCount), 0);
		this.events.hidden = graphs.length < 2;
		this.widths.hidden = part("changes").hidden = !graphs[0].compares;
		part("kinds").hidden = !this.widths.hidden;
		this.setDark(dark.matches);
		this.graph = this.openGraph();
		this.slice = this.cutSlice(false);

		dark.onchange = () => this.setDark(dark.matches);
		this.listen();
	}

	listen() {
		this.events.onchange = () => this.changeEvent(this.events.selectedIndex);
		this.threads.onchange = () => this.cutSlice(true);
		this.widths.onchange = () => this.showFlames(true);
		this.search.oninput = () => this.showMatches();
		this.help.onclick = () => this.help.close();
		part("plain").onclick = () => this.invert(false);
		part("inverted").onclick = () => this.invert(true);
		part("unzoom").onclick = () => this.flames.zoomTo(this.flames.shown?.root);
		part("theme").onclick = () => this.setDark();
		part("keys").onclick = () => this.help.showModal();
		document.onkeydown = event => {
			if (event.ctrlKey || event.metaKey || event.altKey || this.help.open) return;
			if (this.press(event.key, document.activeElement)) event.preventDefault();
		};
	}

	/**
	 * Whether the key was ours.
	 * @param {string} key @param {Element | null} focus
	 */
	press(key, focus) {
		const { flames } = this;
		/** @type {Record<string, () => unknown>} */
		const actions = {
			"/": () => this.search.select(),
			"?": () => this.help.showModal(),
			"0": () => part("unzoom").click(),
			e: () => this.changeEvent((this.events.selectedIndex + 1) % this.graphs.length),
			i: () => this.invert(!this.inverted),
			t: () => this.setDark(),
			Enter: () => focus instanceof HTMLTableRowElement ? focus.click() :
				flames.zoomTo(flames.shown?.selected),
			Escape: () => flames.zoomOut() || this.find(""),
		};

		if (focus == this.search) {
			if (key != "Enter" && key != "Escape") return false;
			if (key == "Escape") this.find("");
			flames.pane.focus();
		} else if (focus instanceof HTMLSelectElement ||
			focus instanceof HTMLButtonElement && key == "Enter") {
			return false;
		} else if (key.startsWith("Arrow")) {
			flames.pane.focus();
			flames.move(key);
		} else {
			actions[key]?.();
			return key in actions;
		}
		return true;
	}

	/** @param {boolean} [dark] By default, the other. */
	setDark(dark) {
		document.documentElement.classList.toggle("dark", dark);
		for (const item of document.querySelectorAll("li"))
			item.style.setProperty("--swatch", styleOf(item.className).split(" ")[0]);
		this.flames.paint();
		this.strip.paint();
	}

	/** @param {boolean} inverted */
	invert(inverted) {
		this.inverted = inverted;
		part("plain").ariaPressed = String(!inverted);
		part("inverted").ariaPressed = String(inverted);
		this.showFlames(false);
	}

	/**
	 * The events of a profile share their columns, so the range stays.
	 * @param {number} index
	 */
	changeEvent(index) {
		this.events.selectedIndex = index;
		this.graph = this.openGraph();
		this.cutSlice(false);
	}

	/** Decodes the chosen graph, and offers its threads; the chosen one stays, if it is there. */
	openGraph() {
		const graph = new Graph(this.graphs[this.events.selectedIndex]);
		const all = graph.threads(), threads = all.slice(0, MAX_THREADS), chosen = this.threads.value;

		this.choices = threads.map(({ tracks }) => tracks);
		this.threads.replaceChildren(new Option("All threads", ""), ...threads.map(({ label, sum }) =>
			new Option(`${label} (${amount(sum.value, graph.data)})`, label, false, label == chosen)));
		if (all.length > threads.length) {
			const rest = new Option(`${all.length - threads.length} more: export with --tid`);
			rest.disabled = true;
			this.threads.append(rest);
		}
		this.threads.hidden = threads.length < 2;
		return graph;
	}

	/** @param {boolean} keepPlace @returns {Slice} */
	cutSlice(keepPlace) {
		const { data } = this.graph, tracks = this.choices[this.threads.selectedIndex - 1] ?? null;
		const slice = this.slice = new Slice(this.graph, tracks, this.strip.range);
		const words = [describeCost(slice.total, data)], notes = [];

		if (data.label != data.unit || data.compares) words.unshift(data.label);
		if (data.compares && slice.whole)
			words.push(data.significant ? "significant" : "not significant");
		if (!data.cellCount) notes.push("This event has no samples that pass the filters.");
		if (data.lost) notes.push(`${counted(data.lost, "sample")} lost in recording.`);
		if (hasSamples(slice.cut))
			notes.push(`This page holds the ${data.boxCount.toLocaleString("en")} heaviest boxes. ` +
				`${share(WIDTHS.both(slice.cut), WIDTHS.both(slice.total))} of the cost goes on ` +
				"into thinner ones, shown as […], and is still counted. " +
				"To see into them, export with --through, --comms or --time.");
		part("summary").textContent = words.join(" · ");
		part("note").textContent = notes.join(" ");
		part("note").hidden = !notes.length;
		this.strip.show(slice);
		this.showFlames(keepPlace);
		this.showMatches();
		return slice;
	}

	/** @param {boolean} keepPlace */
	showFlames(keepPlace) {
		const { slice } = this;
		this.flames.show(slice, slice.root(this.inverted), WIDTHS[this.widths.value], keepPlace);
	}

	/**
	 * A row of the table marks its function; a second time, it stops.
	 * @param {number} name
	 */
	pick(name) {
		const query = `"${this.graph.names[name].text}"`;
		this.find(this.search.value == query ? "" : query);
	}

	/** @param {string} query */
	find(query) {
		this.search.value = query;
		this.showMatches();
	}

	showMatches() {
		const { slice, graph } = this, query = this.search.value;
		/** @type {boolean[] | null} */
		let marked = null;
		let verdict = "";

		try {
			const matches = matcherOf(query);
			if (query) marked = graph.names.map(({ text }, name) =>
				name > 0 && name != graph.cutName && matches(text));
		} catch {
			verdict = "Not a regular expression";
		}
		if (marked) {
			const { sum, exact } = slice.matching(marked);
			verdict = `Matched ${exact ? "" : "at least "}` + (graph.data.compares ?
				describeCost(sum, graph.data) : share(sum.value, slice.total.value));
		}
		part("matched").textContent = verdict;
		this.flames.marked = marked;
		this.flames.paint();
		this.table.show(slice, query.startsWith('"') ? null : marked);
	}
}

new Page(JSON.parse(part("data").textContent ?? ""));
